/** What only the static site has: WebAssembly, downloads, the browser's storage, and work offline. @import {Tab} from './tab.js' */

import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Site } from './site.js';

const site = new Site();

/** @param {Tab} tab */
async function playsAMove(tab) {
  await tab.click('.square.legal');
  await tab.shows('#status', /Flipside played/);
}

site.staticTest('a download that breaks off is explained, and tried again', async (tab) => {
  site.files.broken = /packed$/;
  await tab.visit('/');
  await tab.shows('#problem-text', /download has broken off/);
  site.files.broken = /builtin/;
  await tab.play('f5');
  await tab.shows('#problem-text', /download has broken off/);
  site.files.broken = null;
  await tab.shows('#status', /Flipside played/);
  await tab.lacks('#problem');
});

site.staticTest('its searches are the binary’s to the last bit, with the built-in net and with each kind from a file', async (tab) => {
  await tab.visit('/');
  const nets = ['builtin'];
  for (const preset of ['quick', 'smoke']) {
    await site.json('train', '--config', preset, '--generations', '12', '--run', preset, '--no-eval');
    await site.json('export', preset, '--to', `${preset}.flip`);
    await tab.upload('#net-file', join(site.folder, `${preset}.flip`));
    await tab.shows('#net-name', new RegExp(`^${preset}.flip$`));
    nets.push(`${preset}.flip`);
  }
  const { board } = (await tab.call('game', { start: 'tournament', moves: 'f5d6c3d3c4f4f6f3e6e7d7g6' })).at(-1);
  for (const net of nets) {
    const [{ moves }] = await site.json('analyze', board, '--net', net, '--threads', '1');
    assert.deepEqual((await tab.call('analyze', { board, net })).moves, moves, net);
  }

  const whole = readFileSync(join(site.folder, 'smoke.flip'));
  await tab.upload('#net-file', site.write('half.flip', whole.subarray(0, whole.length >> 1)));
  await tab.shows('#problem-text', /^half\.flip .*cut short/);
  await tab.upload('#net-file', site.write('quick.flip', whole));
  await tab.shows('#net-name', /^quick \(2\)\.flip$/);
});

site.staticTest('storage that is full is explained, and the net can still be downloaded and then stored', async (tab) => {
  await tab.visit('/training');
  await tab.page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    addEventListener('room', () => (IDBObjectStore.prototype.put = put));
    IDBObjectStore.prototype.put = () => {
      throw new DOMException('', 'QuotaExceededError');
    };
  });
  await tab.call('train', { seconds: 1, detours: true });
  await tab.shows('#problem-text', /storage is full or forbidden/);
  await tab.shows('.run .badge', /Not running/);
  const [info] = await site.json('info', site.write('saved.flip', await tab.downloaded('.run .download', 'run-1-newest.flip')));
  assert.ok(info.generation > 0);

  await tab.page.evaluate(() => dispatchEvent(new Event('room')));
  await tab.call('train', { seconds: 1, detours: true });
  await tab.shows('.run .badge', /^Not running\nNot running$/);
  await tab.reload();
  await tab.shows('.run h2', /^run-1\nrun-2$/);
  tab.page.once('dialog', (dialog) => dialog.accept());
  await tab.click('.run .delete');
  await tab.shows('.run h2', /^run-2$/);
});

site.staticTest('loading a page creates no database, which a page that is left meanwhile would block', async (tab) => {
  await tab.visit('/review?moves=f5d6');
  await tab.find('#graph svg');
  assert.deepEqual(await tab.page.evaluate(() => indexedDB.databases()), []);
});

site.staticTest('a browser that is too old is told so', async (tab) => {
  await tab.page.evaluateOnNewDocument(() => (WebAssembly.validate = () => false));
  await tab.visit('/');
  await tab.shows('#unsupported', /too old/);
});

site.staticTest('after one visit it works offline, and a reload brings a new build whole', async (tab) => {
  /** @param {string} assets */
  const isKept = (assets) =>
    tab.until(() => assets, () => tab.page.evaluate(async (name) => {
      const file = await caches.match(`${name}/site/builtin.flip.packed`);
      return Boolean(file && navigator.serviceWorker.controller && !(await navigator.serviceWorker.ready).installing);
    }, assets));
  const build = () => tab.page.$eval('script[type="module"]', (script) => script.getAttribute('src')?.split('/')[0]);
  const old = readdirSync(site.files.folder).find((name) => name.startsWith('assets-')) ?? '';
  await tab.visit('/');
  await isKept(old);
  await site.files.stop();
  await tab.visit('/review?moves=f5d6');
  await tab.find('#graph svg');
  await tab.visit('/');
  await playsAMove(tab);

  const folder = join(site.folder, 'next');
  cpSync(site.files.folder, folder, { recursive: true });
  renameSync(join(folder, old), join(folder, 'assets-next'));
  for (const file of ['index.html', 'review.html', 'study.html', 'training.html', 'offline.js'].map((name) => join(folder, name))) {
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll(old, 'assets-next'));
  }
  site.files.folder = folder;
  await site.files.start();
  await tab.reload();
  assert.equal(await build(), 'assets-next');
  await isKept('assets-next');
  await site.files.stop();
  await tab.until(() => 'the new build offline', () => tab.reload().then(async () => (await build()) === 'assets-next'));
  await playsAMove(tab);
  await tab.showsMoves(/^(\w\d ){3}\w\d$/);
});
