/**
 * What a person does and sees in one tab.
 * @import {Browser, ElementHandle, Page} from 'puppeteer-core'
 * @typedef {{address: string, downloads: string, isStatic: boolean}} Site
 */

import assert from 'node:assert/strict';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

const PATIENCE_MILLISECONDS = Number(process.env.PATIENCE_SECONDS ?? 60) * 1000;
const MAX_CLICKS = 10;
/** Firefox reports this of its own, when a reload ends a worker that was still loading its script. */
const ABANDONED_LOAD = /^Error: Failed to load .* A ServiceWorker intercepted the request/;
/** A page of the site that runs no script. */
const quietPage = (/** @type {Site} */ { isStatic }) => (isStatic ? '/LICENSE-MIT' : '/assets/base.css');
/** @type {Record<string, string>} */
const LETTERS = { light: 'O', dark: 'X', empty: '-' };

/**
 * Brings an element into view and gives its middle. The next click goes to it, or to nothing.
 * @param {string} selector
 */
function aim(selector) {
  const middle = () => {
    const { x, y, width, height } = document.querySelector(selector)?.getBoundingClientRect() ?? new DOMRect();
    return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
  };
  const isHit = (/** @type {unknown} */ target) => target instanceof Element && target.closest(selector) !== null;
  if (!isHit(document.elementFromPoint(middle().x, middle().y))) {
    document.querySelector(selector)?.scrollIntoView({ block: 'center' });
  }
  const check = (/** @type {Event} */ event) => {
    if (isHit(event.target)) return document.body.removeAttribute('data-aiming');
    event.preventDefault();
    event.stopPropagation();
  };
  document.body.setAttribute('data-aiming', '');
  addEventListener('click', check, { capture: true, once: true });
  return middle();
}

export class Tab {
  /** Uncaught errors of the pages' scripts. @type {string[]} */
  errors = [];
  #site;

  /**
   * @param {Page} page
   * @param {Site} site
   */
  constructor(page, site) {
    this.page = page;
    this.#site = site;
    page.setDefaultTimeout(PATIENCE_MILLISECONDS);
    page.on('pageerror', (error) => void (ABANDONED_LOAD.test(String(error)) || this.errors.push(String(error))));
  }

  /**
   * @param {Browser} browser
   * @param {Site} site
   */
  static async open(browser, site) {
    const tab = new Tab(await browser.newPage(), site);
    await tab.page.setViewport({ width: 1366, height: 800 });
    await tab.visit(quietPage(site));
    await tab.page.evaluate(async () => {
      localStorage.clear();
      for (const name of ['flipside', 'flipside-nets']) {
        await new Promise((resolve) => (indexedDB.deleteDatabase(name).onsuccess = resolve));
      }
    });
    return tab;
  }

  /** Opens a further tab, which shares this one's storage. @param {string} path */
  async another(path) {
    const tab = new Tab(await this.page.browser().newPage(), this.#site);
    await tab.page.setViewport({ width: 1366, height: 800 });
    await tab.visit(path);
    return tab;
  }

  /** @param {string} path As the server has it, or a whole address. */
  async visit(path) {
    const { address, isStatic } = this.#site;
    const own = isStatic ? path.replace(/^\/(review|study|training)\b/, '$&.html').replace(/^\//, './') : path;
    await this.page.goto(new URL(own, address).href);
  }

  async reload() {
    await this.visit(await this.page.evaluate(() => location.origin + location.pathname));
  }

  /**
   * Asks the page's host, as the page would.
   * @param {string} name
   * @param {object} request
   * @returns {Promise<any>}
   */
  call(name, request) {
    const ask = async (/** @type {Element} */ script, /** @type {[string, object]} */ question) => {
      const { call } = await import(new URL('api.js', /** @type {HTMLScriptElement} */ (script).src).href);
      return call(...question, new AbortController().signal);
    };
    return this.page.$eval('script[type="module"]', ask, /** @type {[string, object]} */ ([name, request]));
  }

  /** The squares of the move list, with spaces between them. */
  async moves() {
    return (await this.texts('#moves span')).filter((move) => move !== 'pass').join(' ');
  }

  /** @param {RegExp} pattern */
  showsMoves(pattern) {
    return this.until(() => `the moves ${pattern}`, async () => pattern.test(await this.moves()));
  }

  /**
   * Leaves something in the browser's storage, as an earlier visit would have.
   * @param {string} key
   * @param {object} value
   */
  async store(key, value) {
    await this.visit(quietPage(this.#site));
    const put = (/** @type {string[]} */ [name, text]) => {
      sessionStorage.clear();
      localStorage.setItem(name, text);
    };
    await this.page.evaluate(put, [key, JSON.stringify(value)]);
  }

  /**
   * The text of each match that can be seen, or one of its attributes, all read at one instant.
   * @param {string} selector
   * @param {string} [attribute]
   */
  texts(selector, attribute = '') {
    const read = (/** @type {string} */ query, /** @type {string} */ name) =>
      [...document.querySelectorAll(query)]
        .filter((match) => match.checkVisibility())
        .map((match) => (name ? match.getAttribute(name) : match.textContent) ?? '');
    return this.page.evaluate(read, selector, attribute);
  }

  /** The 64 squares, as a board string has them. */
  async board() {
    return (await this.texts('.square', 'data-disc')).map((disc) => LETTERS[disc]).join('');
  }

  /** @param {string} selector Of a list or a text box. */
  value(selector) {
    return this.page.$eval(selector, (control) => /** @type {HTMLInputElement} */ (control).value);
  }

  /**
   * @param {() => string} what
   * @param {() => Promise<boolean> | boolean} condition
   */
  async until(what, condition) {
    const end = Date.now() + PATIENCE_MILLISECONDS;
    // A page that is being left cannot be asked.
    while (!(await Promise.resolve(condition()).catch(() => false))) {
      if (Date.now() > end) assert.fail(`waiting for ${what()} ${this.errors.join()}`);
      await setTimeout(25);
    }
  }

  /** @param {string} selector */
  find(selector) {
    return this.until(() => selector, async () => (await this.texts(selector)).length > 0);
  }

  /** @param {string} selector */
  lacks(selector) {
    return this.until(() => `no ${selector}`, async () => (await this.texts(selector)).length === 0);
  }

  /**
   * Waits until the text of the matches, one a line, fits the pattern, and returns it.
   * @param {string} selector
   * @param {RegExp} pattern
   */
  async shows(selector, pattern) {
    let text = '';
    const fits = async () => pattern.test((text = (await this.texts(selector)).join('\n')));
    await this.until(() => `${pattern} in ${selector}, which says ${JSON.stringify(text)}`, fits);
    return text;
  }

  /**
   * Clicks with the mouse, and again if an answer of the server has moved the target away meanwhile.
   * @param {string} selector
   */
  async click(selector) {
    for (let tries = 0; tries < MAX_CLICKS; tries++) {
      await this.find(`${selector}:not(:disabled)`);
      const { x, y } = await this.page.evaluate(aim, selector);
      await this.page.mouse.click(x, y);
      // A link that was hit may have taken the page away.
      if (!(await this.page.evaluate(() => document.body.hasAttribute('data-aiming')).catch(() => false))) return;
    }
    assert.fail(`${selector} cannot be hit`);
  }

  /** @param {string} square */
  play(square) {
    return this.click(`.square.legal[data-square="${square}"]`);
  }

  /**
   * @param {string} selector
   * @param {string} value
   */
  async choose(selector, value) {
    await this.until(() => `${value} in ${selector}`, async () => (await this.page.select(selector, value)).includes(value));
  }

  /** @param {string} text */
  async paste(text) {
    await this.find('.seat');
    await this.page.$eval('textarea', (box, value) => (box.value = value), text);
    await this.click('#review');
  }

  /**
   * @param {string} selector
   * @param {string[]} paths
   */
  async upload(selector, ...paths) {
    await this.find('.seat');
    await /** @type {ElementHandle<HTMLInputElement>} */ (await this.page.$(selector)).uploadFile(...paths);
  }

  /**
   * Saves the game on the board, and gives the file's text.
   * @param {string} format
   */
  async saved(format) {
    await this.choose('#format', format);
    return (await this.downloaded('#save', `flipside-game.${format}`)).toString();
  }

  /**
   * Clicks, and gives the bytes of the file that comes of it.
   * @param {string} selector
   * @param {string} name
   */
  async downloaded(selector, name) {
    const path = join(this.#site.downloads, name);
    await this.click(selector);
    // A browser writes under another name, beside an empty file of the right one.
    const isWhole = () => readdirSync(this.#site.downloads).join() === name && readFileSync(path).length > 0;
    await this.until(() => path, async () => isWhole());
    const bytes = readFileSync(path);
    rmSync(path);
    return bytes;
  }

  /**
   * Holds the page's next call of this name back, so that something can happen in the middle of it.
   * @param {string} name
   * @param {() => Promise<void>} cause Makes the page call.
   * @param {() => Promise<void>} meanwhile
   */
  async during(name, cause, meanwhile) {
    await this.page.evaluate((path) => {
      const send = window.fetch;
      window.fetch = async (...request) => {
        if (request[0] === path) {
          window.fetch = send;
          document.body.classList.add('held');
          await new Promise((resolve) => addEventListener('release', resolve));
        }
        return send(...request);
      };
    }, `/api/${name}`);
    await cause();
    await this.find('body.held');
    await meanwhile();
    await this.page.evaluate(() => dispatchEvent(new Event('release')));
  }
}
