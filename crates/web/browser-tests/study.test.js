/** The explorer, the drills and books. @import {Tab} from './tab.js' */

import assert from 'node:assert/strict';
import { BLUNDER_PGN, ENDGAME, wthor } from './games.js';
import { Site } from './site.js';

const site = new Site();

/** The diagonal reply scores a win and a draw, and the perpendicular one 30 losses. @param {Tab} tab */
async function exploreDatabase(tab) {
  /** @type {[string, number][]} */
  const games = [['f5f6e6', 20], ['c4c3d3', 32], ...Array(30).fill(['f5d6c3', 40])];
  const { wtb, jou, trn } = wthor(['<b>Bold</b>', 'Kenji Ota', 'Mara Lind'], 'Spring Open', games);
  const files = [site.write('WTH_2019.wtb', wtb), site.write('WTHOR.JOU', jou), site.write('wthor.trn', trn)];
  await tab.visit('/study?moves=f5');
  await tab.shows('#line', /f5/);
  await tab.upload('#file', ...files);
  await tab.shows('#game-count', /^32 games in 1 file$/);
  return files[0];
}

/**
 * @param {Tab} tab
 * @param {string} square
 * @param {RegExp} cells
 */
const showsRow = (tab, square, cells) => tab.shows(`tr:has([data-move="${square}"]) td`, cells);

site.test('the explorer gives the names, margins, counts and scores of the command', async (tab) => {
  const file = await exploreDatabase(tab);
  await showsRow(tab, 'f6', /^f6Diagonal\n.*\n2\n75%$/);
  await showsRow(tab, 'd6', /^d6Perpendicular\n.*\n30\n0%$/);
  const lines = await site.json('book', 'show', 'f5', '--games', file);
  assert.deepEqual(await tab.texts('#explored [data-move]', 'data-move'), lines.map(({ move }) => move));
  for (const [place, text] of (await tab.texts('#explored td:nth-child(2)')).entries()) {
    assert.ok(Math.abs(Number(text.replace('−', '-')) - lines[place].margin) < 0.06, text);
  }

  await tab.page.type('#player', 'kenji ota');
  await showsRow(tab, 'f6', /\n1\n100%$/);
  await tab.click('[name="whose"][value="against"]');
  await showsRow(tab, 'f6', /\n1\n50%$/);
  await tab.reload();
  await showsRow(tab, 'f6', /\n1\n50%$/);
});

site.test('a count leads to its games, and a game to its review', async (tab) => {
  await exploreDatabase(tab);
  await tab.click('[data-listed="d6"]');
  await tab.shows('#found', /^30 with d6/);
  await tab.click('#games .more');
  await tab.until(() => '30 games', async () => (await tab.texts('#games a')).length === 30);
  await tab.click('[data-listed="f6"]');
  await tab.shows('#found', /^2 with f6/);
  await tab.click('#games a:last-child');
  await tab.shows('#place', /^Move 1 of 3$/);
  assert.deepEqual(await tab.texts('.seat .name'), ['Kenji Ota', '<b>Bold</b>']);
  await tab.click('#explore');
  await tab.shows('#found', /^32 from here/);
});

site.serverTest('files that the server has lost are sent again', async (tab) => {
  await exploreDatabase(tab);
  await site.stopServer();
  await site.serve();
  await tab.click('[data-move="d6"]');
  await showsRow(tab, 'c3', /\n30\n100%$/);
});

site.test('a named line is rehearsed until it sticks', async (tab) => {
  await tab.visit('/study');
  await tab.find('#explored tr');
  await tab.page.type('#position', 'rose\n');
  await tab.shows('#status', /^Rose/);
  const line = (await tab.texts('#line'))[0].split(' ');
  await tab.choose('#length', '8');
  await tab.click('#rehearse-light');
  await tab.play('f4');
  await tab.shows('#status', /^f4 gives away \d\.\d discs\. The line goes on with d6\.$/);
  for (const outcome of [/1 slip\. It takes 2 more/, /no slip\. It takes 1 more/, /has stuck/]) {
    for (let ply = 1; ply < line.length; ply += 2) {
      await tab.shows('#line', new RegExp(`^${line.slice(0, ply).join(' ')}$`));
      await tab.play(line[ply]);
    }
    await tab.shows('#status', outcome);
    await tab.click('#again');
  }
});

site.test('an endgame tells at once what a move gives away', async (tab) => {
  await tab.visit('/study');
  await tab.find('#explored tr');
  await tab.upload('#file', site.write('problems.obf', `${ENDGAME};\n`));
  await tab.shows('#game-count', /^1 game/);
  await tab.click('#endgames');
  await tab.shows('#status', /^You are dark\. Perfect play gives \+6\.$/);
  await tab.play('h6');
  await tab.shows('#status.mistake', /^h6 gives away 16 discs, and leaves .10\./);
  await tab.reload();
  await tab.click('#take-back');
  await tab.shows('#status', /^Try again/);
  await tab.play('h5');
  await tab.shows('#status', /^h5 keeps \+6\./);
});

site.test('a book that grew in the page is kept, and the command goes on with it', async (tab) => {
  await tab.visit('/study');
  await tab.find('#explored tr');
  await tab.click('#book-new');
  await tab.shows('#book-size', /position/);
  await tab.click('#book-grow');
  await tab.shows('#book-grow', /Go on/);
  await tab.reload();
  const size = parseInt(await tab.shows('#book-size', /position/));
  const file = site.write('grown.book', await tab.downloaded('#book-download', 'builtin.book'));
  const [{ added }] = await site.json('book', 'build', '--to', file, '--positions', String(size + 2));
  assert.equal(added, 2);

  await tab.upload('#book-file', file);
  await tab.shows('#book-size', new RegExp(`^${size + 2} positions$`));
  await tab.upload('#book-file', site.write('games.pgn', BLUNDER_PGN));
  await tab.shows('[role="alert"]', /opening book/);
  await tab.shows('#book-size', new RegExp(`^${size + 2} positions$`));
});

site.test('reviews are saved with their marks', async (tab) => {
  await tab.visit('/review');
  await tab.paste(`${BLUNDER_PGN}\n\n${BLUNDER_PGN}`);
  await tab.shows('#mistakes', /f3\?\?/);
  await tab.choose('#review-format', 'pgn');
  const one = await tab.downloaded('#save-review', 'flipside-review.pgn');
  assert.match(one.toString(), /\[Black "<b>Bold<\/b>"\][^]*f3\?\? \{.*, f4 was better at \+64/);
  await tab.choose('#list-format', 'sgf');
  const all = await tab.downloaded('#save-reviews', 'flipside-reviews.sgf');
  assert.equal(all.toString().match(/B\[fc\]BM\[2\]/g)?.length, 2);
  const games = await site.json('convert', site.write('reviews.sgf', all), '--to', 'transcript');
  assert.equal(games.length, 2);
});
