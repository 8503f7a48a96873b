/** Learning the game, and playing a net. @import {Tab} from './tab.js' */

import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { BEFORE_PASS, BEFORE_WIPE_OUT, ENDGAME, PLAY_KEY, stored } from './games.js';
import { Site } from './site.js';

const site = new Site();

/** @param {Tab} tab */
const transcript = async (tab) => (await tab.moves()).replaceAll(' ', '');

/**
 * @param {Tab} tab
 * @param {object} bout
 * @param {object} [more]
 */
async function resume(tab, bout, more) {
  await tab.store(PLAY_KEY, stored(bout, more));
  await tab.visit('/');
  await tab.find('.seat');
}

/** @param {Tab} tab */
async function playToTheEnd(tab) {
  while ((await tab.shows('#status', /Your turn|wins? \d|A draw/)).includes('Your turn')) {
    const before = await transcript(tab);
    await tab.click('.square.legal');
    await tab.until(() => 'the move', async () => (await transcript(tab)) !== before);
  }
}

site.test('how to play teaches five rules on the board, and leaves the game as it was', async (tab) => {
  await resume(tab, { moves: 'f5d6' });
  const game = await tab.board();
  await tab.click('#learn');
  for (const [title, move, counts] of /** @type {const} */ ([
    ['Placing', 'd3', /^4\n1$/],
    ['Flipping', 'c6', /^11\n1$/],
    ['Passing', 'c1', /^4\n8$/],
    ['Corners', 'a1', /^9\n2$/],
    ['The end', 'h8', /^38\n26$/],
  ])) {
    await tab.shows('#lesson-title', new RegExp(title));
    await tab.play(move);
    await tab.shows('.seat b', counts);
    // After dark's pass it is light's turn again, and at the end light is the winner.
    assert.deepEqual(await tab.texts('.seat.active .name'), [['c1', 'h8'].includes(move) ? 'You' : 'Dark']);
    await tab.click('#lesson-next');
  }
  await tab.shows('#status', /Your turn/);
  assert.equal(await tab.board(), game);
});

site.test('a click on an illegal square says why', async (tab) => {
  for (const [bout, square, why] of /** @type {const} */ ([
    [{}, 'd4', /d4 already has a disc/],
    [{}, 'c3', /c3 flips nothing.*dark discs/],
    [{ start: 'open' }, 'a1', /first four discs go in the centre/],
    [{ moves: `${BEFORE_WIPE_OUT}f4` }, 'a1', /game is over/],
  ])) {
    await resume(tab, bout);
    await tab.click(`[data-square="${square}"]`);
    await tab.shows('#illegal', why);
  }
});

site.test('the keyboard plays, a reload loses nothing, and undo goes back', async (tab) => {
  await tab.visit('/');
  await tab.shows('#status', /^Your turn\.$/);
  const start = await tab.board();
  await tab.page.focus('[aria-label="d3, empty, legal move"]');
  for (const key of /** @type {const} */ (['ArrowLeft', 'ArrowDown', 'Enter'])) await tab.page.keyboard.press(key);
  await tab.showsMoves(/^c4 \w\d$/);
  await tab.shows('#opening-name', /^(Diagonal|Perpendicular|Parallel) opening$/);
  const played = await tab.board();

  await tab.reload();
  await tab.shows('#status', /Your turn/);
  assert.equal(await tab.board(), played);

  await tab.click('#undo');
  await tab.shows('#status', /^Your turn\.$/);
  assert.equal(await tab.board(), start);
});

site.test('a game that release 0.1.0 stored goes on', async (tab) => {
  const old = { start: 'tournament', moves: 'f5d6c3d3', human: 'dark', net: 'builtin', level: 5, overlay: true };
  await tab.store('flipside.v1.play', old);
  await tab.visit('/');
  await tab.find('.square.noted');
  assert.deepEqual(await tab.texts('.seat .name'), ['Flipside 5', 'You']);
  assert.equal(await tab.value('#start'), 'tournament');
  await tab.play('c4');
  await tab.showsMoves(/^f5 d6 c3 d3 c4 \w\d$/);
});

site.test('damaged storage gives way to a new game', async (tab) => {
  await tab.store(PLAY_KEY, { bout: { moves: 'a1a1', level: 'high' }, earlier: 7 });
  await tab.visit('/');
  await tab.shows('#status', /cannot be replayed/);
  await tab.click('#begin');
  await tab.shows('#status', /^Your turn\.$/);
  await tab.lacks('#problem');
});

site.test('a whole game is played, saved, reviewed and practised', async (tab) => {
  await resume(tab, { moves: BEFORE_PASS.slice(0, -2), human: 'dark', level: 6 });
  await tab.play('c1');
  await tab.shows('#status', /Flipside has no move, and passes/);
  await playToTheEnd(tab);
  const board = await tab.board();
  const counts = ['O', 'X'].map((letter) => board.split(letter).length - 1);
  assert.deepEqual(await tab.texts('.seat b'), counts.map(String));
  await tab.shows('#status', new RegExp(`${64 - Math.min(...counts)}–${Math.min(...counts)}`));
  const saved = await tab.saved('ggf');
  assert.match(saved, /\[PA\]/);

  await tab.click('#practise');
  await tab.shows('#status', /^Mistake 1 of \d+\. At move \d+, dark’s/);
  await tab.click('#practice-close');
  await tab.find('#graph svg');
  assert.equal(await tab.board(), board);
  // The pass has no number, so the move after it is the ninth.
  await tab.shows('#moves button', /^8c1\S*\npass\n9\w\d/m);

  await tab.upload('#file', site.write('saved.ggf', saved));
  await tab.shows('#games', /You.*Flipside level 6 \(builtin\)/);
});

site.serverTest('no way of starting a game loses the one before', async (tab) => {
  await site.train('first');
  await resume(tab, { moves: 'f5d6c3d3', level: 5 });
  const board = await tab.board();
  const ways = [
    () => tab.click('#begin'),
    async () => {
      await tab.page.focus('[name="color"]:checked');
      await tab.page.keyboard.press('Enter');
    },
    async () => {
      await tab.visit('/training');
      await tab.click('.run a');
    },
    () => tab.visit('/?start=parallel'),
  ];
  for (const begin of ways) {
    await begin();
    await tab.shows('#status', /^Your turn\.$/);
    await tab.click('#previous');
    await tab.showsMoves(/^f5 d6 c3 d3$/);
    assert.deepEqual([await tab.board(), await tab.value('#net'), await tab.value('#level')], [board, 'builtin', '5']);
  }

  await tab.click('#begin');
  await tab.shows('#status', /^Your turn\.$/);
  await tab.play('e6');
  await tab.shows('#status', /Flipside played/);
  await tab.click('#begin');
  await tab.shows('#earlier-games small', /^2 moves.*\n4 moves/);
  await tab.click('#earlier-games button:last-child');
  await tab.showsMoves(/^f5 d6 c3 d3$/);
});

site.serverTest('a record names the level, net and date that were played', async (tab) => {
  await site.train('second');
  const day = () => new Date().toLocaleDateString('sv').replaceAll('-', '.');
  const days = [day()];
  await resume(tab, { start: ENDGAME, human: 'light', net: 'second@newest', level: 2 });
  await playToTheEnd(tab);
  await tab.choose('#level', '7');
  await tab.choose('#net', 'builtin');
  const record = await tab.saved('pgn');
  assert.match(record, /\[Black "Flipside level 2 \(second\/generation-000002\.flip\)"\]/);
  assert.ok([...days, day()].some((date) => record.includes(`[Date "${date}"]`)), record);
  assert.deepEqual(await tab.texts('.seat .name'), ['You', 'Flipside 2']);
});

site.serverTest('the built-in net advises against a weak one, and is named', async (tab) => {
  await site.train('third');
  // The X-square gives up a corner, which a net has to have learnt.
  await resume(tab, { moves: 'd3c3b3b2f5a3', net: 'third@newest', level: 1 });
  await tab.click('#hint');
  const advice = await tab.shows('#advice', /Advice from the built-in net/);
  const [{ margin }] = await site.json('analyze', 'd3c3b3b2f5a3', '--threads', '1');
  const shown = Number(advice.match(/: (\S+) discs/)?.[1].replace('−', '-'));
  assert.ok(Math.abs(shown - margin) < 3 && Math.abs(margin) > 10, `${advice} against ${margin}`);
  await tab.find('.square.legal.best');

  await tab.click('#overlay');
  assert.deepEqual(await tab.texts('.square.noted', 'data-square'), await tab.texts('.square.legal', 'data-square'));
  await tab.choose('#adviser', 'third@newest');
  await tab.shows('#advice', /Advice from third, newest/);
});

site.test('a game begins at a balanced opening, or at one from a list that is kept', async (tab) => {
  await resume(tab, {});
  await tab.choose('#opening', 'balanced');
  await tab.click('#begin');
  await tab.showsMoves(/^(\w\d ){7}\w\d/);
  const [{ margin }] = await site.json('analyze', (await transcript(tab)).slice(0, 16), '--sims', '4000', '--threads', '1');
  assert.ok(Math.abs(margin) < 5, `${margin}`);

  await tab.choose('#opening', 'own');
  await tab.click('#begin');
  await tab.shows('#problem-text', /Choose your file of openings first/);
  await tab.upload('#openings-file', site.write('mine.txt', `f5d6c3d3c4f4\n${BEFORE_WIPE_OUT}f4\nf5a1\n`));
  await tab.shows('#openings-note', /mine.txt: 1 opening\n.*a1.*\nLeft out: 1 finished game/);
  await tab.click('#begin');
  await tab.showsMoves(/^f5 d6 c3 d3 c4 f4$/);
  await tab.shows('#opening-name', /Tiger/);
  await tab.find('#undo:disabled');

  await tab.reload();
  await tab.choose('#start', 'tournament');
  await tab.click('#begin');
  await tab.showsMoves(/^f5 d6 c3 d3 c4 f4 \w\d$/);
});

site.test('a clock is set, runs down, and ends the game', async (tab) => {
  await resume(tab, {});
  await tab.choose('#clock', '3');
  await tab.click('#begin');
  await tab.shows('.clock', /^3:00\n3:00$/);
  await tab.play('f5');
  await tab.shows('#clock-light', /^2:/);

  await resume(tab, { moves: 'f5d6', clocks: { light: 300, dark: 60_000 } });
  await tab.shows('#status', /^Flipside wins on time\.$/);
  await tab.lacks('.square.legal');
  const saved = await tab.saved('sgf');
  assert.match(saved, /RE\[B\+T\]/);
  await tab.click('#review');
  await tab.shows('#status', /Light has lost on time/);
  await tab.paste('f5');
  await tab.shows('#place', /of 1$/);
  await tab.paste(saved);
  await tab.shows('#status', /Light has lost on time/);
});

site.test('the level follows the results, once for each game', async (tab) => {
  await resume(tab, { moves: BEFORE_WIPE_OUT });
  await tab.click('#follow');
  await tab.play('f4');
  await tab.shows('#status', /^You win 64–0, counting 51 empty squares\. Next game: level 3\.3\.$/);
  await tab.click('#undo');
  await tab.play('f4');
  await tab.shows('#status', /You win/);
  await tab.click('#begin');
  await tab.shows('.seat .name', /Flipside 3\.3/);

  await resume(tab, { moves: `${BEFORE_WIPE_OUT}f4`, human: 'dark' }, { followed: 3 });
  await tab.shows('#status', /^Flipside wins 64–0, counting 51 empty squares\. Next game: level 2\.7\.$/);
});

site.test('a game is resigned, saved so, and followed by another from beside its result', async (tab) => {
  await resume(tab, { moves: 'f5d6', given: 0 });
  tab.page.once('dialog', (dialog) => dialog.accept());
  await tab.click('#resign');
  await tab.shows('#status', /^You resigned\.$/);
  await tab.shows('.finding :is(button, a)', /^Play again\nReview\nPractise/);
  assert.match(await tab.saved('sgf'), /RE\[B\+R?\]/);
  await tab.click('#again');
  await tab.shows('#status', /^Your turn\.$/);
  await tab.shows('#earlier-games small', /^2 moves · You resigned · f5 d6$/);
});

site.test('a click on a numbered move shows its position, and takes nothing back', async (tab) => {
  await resume(tab, { moves: 'f5d6c3d3', given: 0 });
  await tab.shows('#moves button', /^1f5\n2d6\n3c3\n4d3$/);
  const board = await tab.board();
  await tab.click('#moves button');
  await tab.shows('.seat b', /^4\n1$/);
  await tab.lacks('.square.legal');
  await tab.click('#present');
  assert.equal(await tab.board(), board);
});

site.test('finishing an earlier game leaves the next opponent and the followed level alone', async (tab) => {
  await resume(tab, { moves: BEFORE_WIPE_OUT, given: 0, level: 2 });
  await tab.click('#begin');
  await tab.shows('#status', /^Your turn\.$/);
  await tab.choose('#level', '5');
  for (const isFollowed of [false, true]) {
    if (isFollowed) await tab.click('#follow');
    await tab.click('#earlier-games button');
    await tab.shows('.seat .name', /Flipside 2$/);
    await tab.play('f4');
    await tab.shows('#status', /^You win/);
    await tab.click('#undo');
    await tab.shows('#status', /Your turn/);
    await tab.click('#begin');
    await tab.shows('.seat .name', /Flipside 5$/);
    await tab.shows('#earlier-games small', /^8 moves · unfinished/);
  }
});

site.test('the clock runs during a lesson, which Escape closes, and after an undo to the first move', async (tab) => {
  const left = async () => (await tab.texts('#clock-light'))[0];
  await resume(tab, { clocks: { light: 600_000, dark: 600_000 } });
  await tab.play('f5');
  await tab.shows('#status', /Flipside played/);
  await tab.click('#undo');
  await tab.shows('#status', /^Your turn\.$/);
  const undone = await left();
  await tab.until(() => 'the clock', async () => (await left()) !== undone);

  const before = await left();
  await tab.click('#learn');
  await tab.shows('#status', /^Whoever has more discs/);
  await setTimeout(2100);
  await tab.page.keyboard.press('Escape');
  assert.ok(Number(before.slice(2)) - Number((await left()).slice(2)) >= 2);
  assert.equal(await tab.page.evaluate(() => document.activeElement?.id), 'learn');
});

site.test('a record names each opponent with its moves', async (tab) => {
  const opponents = [[1, 3], [3, 8], [7, 3]].map(([from, level]) => ({ from, level, net: 'builtin' }));
  await resume(tab, { moves: BEFORE_WIPE_OUT, opponents });
  const spans = 'level 3 (builtin) in moves 2-3, level 8 (builtin) in moves 4-7, level 3 (builtin) in move 8';
  assert.ok((await tab.saved('pgn')).includes(`[Black "Flipside ${spans}"]`));
});
