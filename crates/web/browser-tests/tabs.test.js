/** Several tabs of one browser. @import {Tab} from './tab.js' */

import assert from 'node:assert/strict';

import { BEFORE_WIPE_OUT, PLAY_KEY, stored } from './games.js';
import { Site } from './site.js';

const site = new Site();

/**
 * @param {Tab} tab
 * @param {string} path
 * @param {(other: Tab) => Promise<void>} body
 */
async function inAnother(tab, path, body) {
  const other = await tab.another(path);
  await body(other);
  assert.deepEqual(other.errors, []);
  await other.page.close();
  await tab.page.bringToFront();
}

site.test('a game that one tab finishes outlives whatever an older tab does', async (tab) => {
  await tab.store(PLAY_KEY, stored({ moves: BEFORE_WIPE_OUT, clocks: { light: 600_000, dark: 600_000 } }));
  await tab.visit('/');
  await tab.shows('#status', /Your turn/);
  await inAnother(tab, '/', async (other) => {
    await other.play('f4');
    await other.shows('#status', /You win/);
  });
  await tab.reload();
  await tab.shows('#earlier-games small', /^9 moves · You win 64–0/);
  await tab.play('f3');
  await tab.shows('#status', /Flipside played/);
  await tab.click('#begin');
  await tab.shows('#earlier-games small', /^10 moves · unfinished.*\n9 moves · You win.*$/);
  await inAnother(tab, '/', async (other) => void (await other.shows('#earlier-games small', /^10 .*\n9 .*$/)));
});

site.test('the games that release 0.2.0 stored are all there, and a new one drops none', async (tab) => {
  const earlier = Array.from({ length: 20 }, (_, day) => stored({ moves: 'f5d6', given: 0, date: `2026.01.${day + 10}` }).bout);
  await tab.store(PLAY_KEY, stored({ moves: 'f5f6' }, { earlier }));
  await tab.visit('/');
  await tab.showsMoves(/f5 f6/);
  await tab.play('e6');
  await tab.shows('#status', /Flipside played/);
  await tab.click('#begin');
  await tab.shows('#earlier-games small', /^4 moves.*\n2 moves.*10 Jan 2026(\n.*){18}\n.*29 Jan 2026$/);
});

site.test('each tab of Review keeps its own files', async (tab) => {
  const pgn = (/** @type {string} */ name) => site.write(`${name}.pgn`, `[Black "${name}"]\n1. F5 *\n\n`.repeat(2));
  await tab.visit('/review');
  await tab.upload('#file', pgn('First'));
  await tab.shows('.seat .name', /First/);
  await inAnother(tab, '/review', async (other) => {
    await other.upload('#file', pgn('Second'));
    await other.shows('.seat .name', /Second/);
  });
  await tab.reload();
  await tab.shows('#games', /First.*First/);
});
