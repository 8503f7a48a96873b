/** A server that is slow, goes away and comes back. */

import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { BEFORE_WIPE_OUT, BLUNDER_PGN, PLAY_KEY, stored } from './games.js';
import { Site } from './site.js';

const site = new Site();
const AWAY = /does not answer.*keeps trying/;

site.serverTest('a game goes on by itself after a restart during the net’s move', async (tab) => {
  await tab.visit('/');
  await tab.during('move', () => tab.play('f5'), () => site.stopServer());
  await tab.shows('#problem-text', AWAY);
  await tab.click('#problem-close');
  await tab.shows('#status', /as soon as Flipside answers again/);
  await site.serve();
  await tab.shows('#status', /Flipside played/);
  await tab.showsMoves(/^f5 \w\d$/);
  await tab.lacks('#problem');
});

site.serverTest('a banner and its retry go when the work is no longer wanted', async (tab) => {
  await tab.store(PLAY_KEY, stored({ moves: 'f5d6' }));
  await tab.visit('/');
  await tab.shows('#status', /Your turn/);
  await site.stopServer();
  await tab.click('#overlay');
  await tab.shows('#problem-text', AWAY);
  await tab.click('#overlay');
  await tab.lacks('#problem');
});

site.serverTest('a game whose net is gone after a restart says so, and goes on with another', async (tab) => {
  await site.train('lost');
  await tab.visit('/?net=lost@newest');
  await tab.shows('#net-name', /lost, newest/);
  await tab.during('move', () => tab.play('f5'), () => site.stopServer());
  rmSync(join(site.folder, 'runs', 'lost'), { recursive: true });
  await site.serve();
  await tab.shows('#status', /cannot go on: there is no net "lost@newest"/);
  await tab.click('#problem-close');
  await tab.find('#go-on');
  await tab.choose('#net', 'builtin');
  await tab.shows('#status', /Flipside played/);
});

site.serverTest('a review and a deep analysis go on by themselves after a restart', async (tab) => {
  await tab.visit('/review');
  await tab.during('review', () => tab.paste(BLUNDER_PGN), () => site.stopServer());
  await tab.shows('#graph', /waits for the server/);
  await site.serve();
  await tab.shows('#mistakes', /f4 was better/);
  await tab.lacks('#problem');

  await tab.click('#first');
  await tab.click('#deepen');
  await tab.shows('#lines', /\w\d/);
  await site.stopServer();
  await tab.shows('#problem-text', AWAY);
  await site.serve();
  await tab.lacks('#problem');
  await tab.shows('#deepen', /Stop/);
});

site.serverTest('the dashboard comes back by itself', async (tab) => {
  await tab.visit('/training');
  await tab.find('#empty');
  await site.stopServer();
  await tab.shows('#problem-text', AWAY);
  await site.serve();
  await tab.lacks('#problem');
});

site.serverTest('every page shows that it is waiting for a slow server', async (tab) => {
  for (const [path, ready, control] of [
    ['/', '.square.legal', '#hint'],
    ['/review', '.square.noted', '.square.legal'],
    ['/training', '#empty', '#train'],
  ]) {
    await tab.visit(path);
    await tab.find(ready);
    site.freezeServer(true);
    await tab.click(control);
    await tab.shows('#waiting', /Waiting for the server/);
    site.freezeServer(false);
    await tab.shows('#waiting', /^$/);
  }
});

site.serverTest('a lost game stays lost until the next one is there', async (tab) => {
  await tab.store(PLAY_KEY, stored({ moves: `${BEFORE_WIPE_OUT}f4`, human: 'dark' }, { next: { human: 'dark' } }));
  await tab.visit('/');
  await tab.shows('#status', /^Flipside wins 64–0/);
  await site.stopServer();
  await tab.click('[name="color"][value="light"]');
  await tab.click('#begin');
  await tab.shows('#problem-text', AWAY);
  // This redraws the page.
  await tab.click('#overlay');
  assert.deepEqual(await tab.texts('#status, .seat .name'), ['Flipside 3', 'You', 'Flipside wins 64–0, counting 51 empty squares.']);
  await site.serve();
  await tab.shows('#status', /^Your turn\.$/);
  assert.deepEqual(await tab.texts('.seat .name'), ['You', 'Flipside 3']);
});

site.serverTest('a game under review keeps its names until the next one is there', async (tab) => {
  await tab.visit('/review');
  await tab.paste(`${BLUNDER_PGN}\n\n[Black "Next"]\n[White "Other"]\n1. F5 *`);
  await tab.shows('#mistakes', /f4 was better/);
  await site.stopServer();
  await tab.click('#games button:last-child');
  await tab.shows('#problem-text', AWAY);
  await tab.click('#back');
  assert.deepEqual(await tab.texts('.seat .name, #place'), ['Plain', '<b>Bold</b>', 'Move 8 of 9']);
  await site.serve();
  await tab.shows('.seat .name, #place', /^Other\nNext\nMove 1 of 1$/);
});

site.serverTest('an undo while the server is away takes back one turn', async (tab) => {
  await tab.store(PLAY_KEY, stored({ moves: 'f5d6c3d3', given: 0 }));
  await tab.visit('/');
  await tab.shows('#status', /Your turn/);
  await site.stopServer();
  await tab.play('c4');
  await tab.shows('#problem-text', AWAY);
  await tab.click('#undo');
  await site.serve();
  await tab.lacks('#problem');
  await tab.shows('#status', /Your turn/);
  assert.equal(await tab.moves(), 'f5 d6 c3 d3');
});

site.serverTest('the person’s disc is on the board before the server has answered', async (tab) => {
  await tab.visit('/');
  await tab.find('.square.legal');
  await tab.during('game', () => tab.play('f5'), () => tab.find('.last[data-square="f5"][data-disc="light"]'));
  await tab.shows('#status', /Flipside played/);
});
