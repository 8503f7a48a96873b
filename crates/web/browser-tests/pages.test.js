/** One person's visit, in order: train a net, play it, review games. */

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, afterEach, test } from 'node:test';
import { Key } from 'selenium-webdriver';
import { Site } from './site.js';

/** A name that would be markup if a page let it. */
const RUN = '<img src=x> & "run"';
const HUMAN_OR_END = /Your turn|wins? \d|A draw/;

const site = new Site();
after(() => site.close());
afterEach(async () => assert.deepEqual(await site.complaints(), []));

const transcript = async () => (await site.texts('#transcript'))[0].replaceAll(' ', '');
const discs = () => site.texts('.square', 'data-disc');

async function newGame() {
  await site.click('#new-game button');
  await site.shows('#status', /^Your turn\.$/);
}

test('an empty folder says how to begin', async () => {
  await site.visit('/training');
  assert.match(await (await site.find('#empty:not([hidden])')).getText(), /flipside train/);
});

test('a live run gains points and a worker, and is one click from a game', async () => {
  const budget = ['--time', '10m', '--threads', '1', '--no-eval'];
  const trainer = site.flipside('train', '--config', 'smoke', '--run', join('runs', RUN), ...budget);
  const points = async () => {
    const [line = ''] = await site.texts('[aria-label="Chart: Policy loss"] polyline[stroke="#2AA070"]', 'points');
    return line.split(',').length - 1;
  };
  await site.until('a first point', async () => (await points()) > 0);
  const first = await points();
  await site.until('more points', async () => (await points()) > first + 5);
  assert.deepEqual(await site.texts('.run h2, .run .badge'), [RUN, 'Training']);

  site.flipside('selfplay', '--run', join('runs', RUN), '--threads', '1', '--time', '5s', '--name', '<i>node</i>');
  await site.shows('#cluster:not([hidden]) #workers', /<i>node<\/i>\s*[1-9].*the trainer/s);

  trainer.kill();
  await once(trainer, 'exit');
  await site.shows('.run .badge', /Not running/);
  await site.click('.run a');
  await site.shows('#status', /Your turn/);
  assert.deepEqual(await site.texts('#net option:checked'), [`${RUN}, newest`]);
});

test('the keyboard plays, a reload loses nothing, and undo goes back', async () => {
  const start = await discs();
  await (await site.find('[aria-label="d3, empty, legal move"]')).sendKeys(Key.ARROW_LEFT, Key.ARROW_DOWN, Key.ENTER);
  await site.shows('#transcript', /^c4 \w\d$/);
  const played = await discs();

  await site.browser.navigate().refresh();
  await site.shows('#status', /Your turn/);
  assert.deepEqual(await discs(), played);

  await site.click('#undo');
  await site.shows('#status', /^Your turn\.$/);
  assert.deepEqual(await discs(), start);
});

test('a hint and the overlay mark the legal moves', async () => {
  await site.click('#hint');
  await site.find('.square.legal.best');
  await site.click('#overlay');
  assert.deepEqual(await site.texts('.square.noted', 'data-square'), ['d3', 'c4', 'f5', 'e6']);
  await site.click('#overlay');
});

test('a whole game with a pass is played, saved and reviewed', async () => {
  await site.click('#level option[value="6"]');
  let passed = false;
  // Always taking the first legal square soon leaves a player without one.
  for (let games = 0; !passed; games++) {
    assert.ok(games < 20, 'no pass was announced');
    await newGame();
    while ((await site.texts('.square.legal')).length > 0) {
      const before = await transcript();
      await site.click('.square.legal');
      await site.until('the move', async () => (await transcript()) !== before);
      passed = (await site.shows('#status', HUMAN_OR_END)).includes('pass') || passed;
    }
  }
  const board = await discs();
  const counts = ['light', 'dark'].map((color) => board.filter((disc) => disc === color).length);
  assert.deepEqual(await site.texts('.seat b'), counts.map(String));
  await site.shows('#status', new RegExp(`${Math.max(...counts)}–${Math.min(...counts)}`));

  await site.click('#save');
  const saved = join(site.folder, 'flipside-game.ggf');
  await site.until('the download', () => existsSync(saved) && readFileSync(saved, 'utf8').includes('[PA]'));

  await site.click('#review');
  await site.find('#graph svg');
  assert.deepEqual(await discs(), board);
  assert.ok((await site.texts('#moves button')).includes('pass'));

  await site.click('#opener summary');
  await (await site.find('#file')).sendKeys(saved);
  await site.shows('#place', /^Move 0 of/);
  await site.click('#last');
  assert.deepEqual(await discs(), board);
});

test('a pasted game is reviewed, with its blunder marked and a variation tried', async () => {
  await site.click('#opener summary');
  // At the ninth move, f4 would wipe light out.
  const pgn = '[Black "<b>Bold</b>"]\n[White "Plain"]\n1. D3 C3 2. B3 D2 3. E1 D6 4. D7 E3 5. F3 *';
  await (await site.find('#paste')).sendKeys(pgn);
  await site.click('#review');
  await site.shows('#mistakes', /9\. f3f4 was better/);
  assert.deepEqual(await site.texts('.seat span'), ['Plain', '<b>Bold</b>']);

  await site.browser.actions().sendKeys(Key.END).perform();
  await site.shows('#status.blunder', /f3 loses .* Best was f4/);
  await site.click('#back');
  await site.click('.square.best[data-square="f4"]');
  await site.shows('#status', /Dark wins 13–0/);

  await site.browser.navigate().refresh();
  await site.shows('#place', /Variation, move 9/);
  await site.click('#resume');
  await site.shows('#place', /Move 8 of 9/);
});

test('a bad record is explained, and the game on the board stays', async () => {
  await site.click('#opener summary');
  for (const [content, cause] of /** @type {const} */ ([
    ['f5 d6 a1', /ply 3 \(a1\) is illegal/],
    ['f5\n'.repeat(4_000_000), /at most 8 MB/],
  ])) {
    writeFileSync(join(site.folder, 'bad.txt'), content);
    await (await site.find('#file')).sendKeys(join(site.folder, 'bad.txt'));
    await site.shows('#problem-text', cause);
  }
  await site.shows('#place', /Move 8 of 9/);
  // The browser logs the refusals themselves, and nothing else.
  assert.ok((await site.complaints()).every((complaint) => complaint.includes('/api/open')));
});

test('every page fits a phone', async () => {
  const phone = { width: 360, height: 740, deviceScaleFactor: 2, mobile: true };
  await site.browser.sendDevToolsCommand('Emulation.setDeviceMetricsOverride', phone);
  for (const [path, ready] of [['/', '.seat'], ['/review', '#graph svg'], ['/training', '.chart svg']]) {
    await site.visit(path);
    await site.find(ready);
    assert.equal(await site.browser.executeScript('return document.documentElement.scrollWidth'), phone.width);
  }
});
