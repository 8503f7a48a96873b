/**
 * A real server on an empty folder, or the static site, and a real browser that looks at it. `.ci/web` names both.
 * @import {ChildProcess} from 'node:child_process'
 * @import {Browser} from 'puppeteer-core'
 */

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { launchBrowser, required } from './browser.js';
import { FileHost } from './file-host.js';
import { Tab } from './tab.js';

/** With `SITE`, the pages come from that folder and no server answers them. */
const isStatic = Boolean(process.env.SITE);

export class Site {
  folder = '';
  downloads = '';
  /** @type {ChildProcess[]} */
  #children = [];
  /** @type {ChildProcess | null} */
  #server = null;
  /** One for each way of showing pages. @type {Map<string, Promise<Browser>>} */
  #browsers = new Map();
  address = 'http://127.0.0.1:0';
  isStatic = isStatic;
  files = new FileHost(process.env.SITE ?? '');

  /** Waits for the first test, since a file that has none for this host would never end its server. */
  #setUp() {
    this.folder = mkdtempSync(join(tmpdir(), 'flipside-browser-'));
    this.downloads = join(this.folder, 'downloads');
    mkdirSync(this.downloads);
    before(async () => (isStatic ? void (this.address = (await this.files.start()).address) : this.serve()));
    after(() => this.#close());
  }

  /**
   * A test that gets a tab with nothing stored, and fails if a script on its pages does.
   * @param {string} name
   * @param {(tab: Tab) => Promise<void>} body
   * @param {Parameters<typeof launchBrowser>[1]} looks
   */
  test(name, body, looks = {}) {
    if (!this.folder) this.#setUp();
    test(name, async () => {
      const key = JSON.stringify(looks);
      const browser = this.#browsers.get(key) ?? launchBrowser(this.downloads, looks);
      this.#browsers.set(key, browser);
      const tab = await Tab.open(await browser, this);
      try {
        await body(tab);
        assert.deepEqual(tab.errors, []);
      } finally {
        await tab.page.close();
        this.#server?.kill('SIGCONT');
        if (!this.#server && !isStatic) await this.serve();
      }
    });
  }

  /** A test that needs the server. @type {Site['test']} */
  serverTest(name, body) {
    if (!isStatic) this.test(name, body);
  }

  /** A test that needs the static site. @type {Site['test']} */
  staticTest(name, body) {
    if (isStatic) this.test(name, body);
  }

  /** @param {string[]} words */
  flipside(...words) {
    const child = spawn(required('FLIPSIDE'), words, { cwd: this.folder, stdio: ['ignore', 'pipe', 'ignore'] });
    this.#children.push(child);
    return child;
  }

  /**
   * Runs a command to its end, and gives the lines of its `--json`.
   * @param {string[]} words
   */
  async json(...words) {
    const child = this.flipside(...words, '--json');
    const [chunks, [status]] = await Promise.all([child.stdout.toArray(), once(child, 'exit')]);
    assert.equal(status, 0, words.join(' '));
    return Buffer.concat(chunks).toString().split('\n').filter(Boolean).map((line) => JSON.parse(line));
  }

  /**
   * A net that has hardly learnt, in a run of this name.
   * @param {string} name
   */
  async train(name) {
    await this.json('train', '--config', 'smoke', '--generations', '2', '--run', join('runs', name), '--no-eval');
  }

  /**
   * @param {string} name
   * @param {string | Buffer} contents
   */
  write(name, contents) {
    writeFileSync(join(this.folder, name), contents);
    return join(this.folder, name);
  }

  /** Starts the server, at the address that it had before. */
  async serve() {
    // On one thread, the same question always gets the same answer.
    const server = this.flipside('serve', '--runs', 'runs', '--threads', '1', '--port', new URL(this.address).port);
    const ended = once(server, 'exit').then(() => ['the server has ended']);
    this.address = new URL(String((await Promise.race([once(server.stdout, 'data'), ended]))[0])).origin;
    this.#server = server;
  }

  async stopServer() {
    const server = this.#server;
    this.#server = null;
    if (server?.kill('SIGKILL')) await once(server, 'exit');
  }

  /** @param {boolean} isFrozen A frozen server takes requests, and answers when it thaws. */
  freezeServer(isFrozen) {
    this.#server?.kill(isFrozen ? 'SIGSTOP' : 'SIGCONT');
  }

  async #close() {
    const running = this.#children.filter((child) => child.kill('SIGKILL')).map((child) => once(child, 'exit'));
    await Promise.all([this.files.stop(), ...running, ...[...this.#browsers.values()].map(async (browser) => (await browser).close())]);
    rmSync(this.folder, { recursive: true });
  }
}
