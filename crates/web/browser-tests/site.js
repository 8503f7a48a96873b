/** A real server on an empty folder, and a real browser that looks at it. `.ci/web` names both. */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { By, logging } from 'selenium-webdriver';
import { Driver, Options, ServiceBuilder } from 'selenium-webdriver/chrome.js';

const PATIENCE_MILLISECONDS = 60_000;

/** @param {string} name */
function required(name) {
  const value = process.env[name];
  if (!value) throw new Error(`set ${name} to the program's path, or run .ci/web`);
  return value;
}

export class Site {
  folder = mkdtempSync(join(tmpdir(), 'flipside-browser-'));
  /** @type {import('node:child_process').ChildProcess[]} */
  #children = [];
  #address;

  constructor() {
    const server = this.flipside('serve', '--runs', 'runs', '--port', '0');
    this.#address = once(server.stdout, 'data').then(([line]) => String(line).trim());
    const options = new Options();
    options.setChromeBinaryPath(required('CHROMIUM'));
    // With reduced motion the pages do not wait for discs to turn.
    options.addArguments('--headless', '--window-size=1280,900', '--force-prefers-reduced-motion');
    // Chromium's sandbox refuses to run as root.
    if (process.getuid?.() === 0) options.addArguments('--no-sandbox');
    options.setUserPreferences({ 'download.default_directory': this.folder });
    const logs = new logging.Preferences();
    logs.setLevel(logging.Type.BROWSER, logging.Level.WARNING);
    options.setLoggingPrefs(logs);
    this.browser = Driver.createSession(options, new ServiceBuilder(required('CHROMEDRIVER')).build());
  }

  /** @param {string[]} words */
  flipside(...words) {
    const child = spawn(required('FLIPSIDE'), words, { cwd: this.folder, stdio: ['ignore', 'pipe', 'ignore'] });
    this.#children.push(child);
    return child;
  }

  /** @param {string} path */
  async visit(path) {
    await this.browser.get(new URL(path, await this.#address).href);
  }

  /** @param {string} selector */
  async find(selector) {
    await this.until(selector, async () => (await this.texts(selector)).length > 0);
    return this.browser.findElement(By.css(selector));
  }

  /** @param {string} selector */
  async click(selector) {
    await (await this.find(selector)).click();
  }

  /**
   * The text of each match, or one of its attributes, all read at one instant.
   * @param {string} selector
   * @param {string} [attribute]
   * @returns {Promise<string[]>}
   */
  texts(selector, attribute) {
    const script = `const [selector, attribute] = arguments;
      return [...document.querySelectorAll(selector)]
        .map((match) => (attribute ? match.getAttribute(attribute) : match.textContent));`;
    return this.browser.executeScript(script, selector, attribute);
  }

  /**
   * Waits until an element's text matches, and returns it.
   * @param {string} selector
   * @param {RegExp} pattern
   */
  async shows(selector, pattern) {
    let text = '';
    const matches = async () => pattern.test((text = (await this.texts(selector)).join('\n')));
    await this.until(`${pattern} in ${selector}`, matches);
    return text;
  }

  /**
   * @param {string} what
   * @param {() => Promise<boolean> | boolean} condition
   */
  async until(what, condition) {
    await this.browser.wait(condition, PATIENCE_MILLISECONDS, `waiting for ${what}`, 20);
  }

  /** The console's warnings and errors since the last call. */
  async complaints() {
    return (await this.browser.manage().logs().get(logging.Type.BROWSER)).map(({ message }) => message);
  }

  async close() {
    const running = this.#children.filter((child) => child.kill());
    await Promise.all([this.browser.quit(), ...running.map((child) => once(child, 'exit'))]);
    rmSync(this.folder, { recursive: true });
  }
}
