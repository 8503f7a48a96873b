/** Opening games and positions, and studying them. @import {Tab} from './tab.js' */

import assert from 'node:assert/strict';
import { BEFORE_PASS, BEFORE_WIPE_OUT, BLUNDER_PGN, ENDGAME, wthor } from './games.js';
import { Site } from './site.js';

const site = new Site();

/** @param {Tab} tab */
async function reviewBlunder(tab) {
  await tab.visit('/review');
  await tab.paste(BLUNDER_PGN);
  await tab.shows('#mistakes', /9\. f3\?\?f4 was better/);
}

/** A database of 150 games, which is more than the list shows at first. */
function database() {
  /** @type {[string, number][]} */
  const games = [[`${BEFORE_WIPE_OUT}f3`, 40], [`${BEFORE_PASS}f6`, 20], ...Array(148).fill(['f5d6', 32])];
  const players = ['Éloïse Brun', 'Kenji Ota', 'Mara Lind', ...Array.from({ length: 148 }, (_, index) => `Guest ${index}`)];
  const { wtb, jou, trn } = wthor(players, 'Spring Open', games);
  return [site.write('WTH_2019.wtb', wtb), site.write('WTHOR.JOU', jou), site.write('wthor.trn', trn)];
}

site.test('a mistake is shown before it is played, with both moves marked', async (tab) => {
  await reviewBlunder(tab);
  assert.deepEqual(await tab.texts('.seat .name'), ['Plain', '<b>Bold</b>']);
  const place = (await tab.texts('#mistakes button')).findIndex((text) => text.startsWith('9. f3')) + 1;
  for (const way of [`#mistakes button:nth-child(${place})`, '#moves button:last-child']) {
    await tab.click('#first');
    await tab.click(way);
    await tab.shows('#status.blunder', /^9\. Dark’s f3 loses .* Best was f4/);
    await tab.shows('#place', /^Move 8 of 9$/);
    await tab.find('.wrong[data-square="f3"][data-disc="empty"]');
    assert.deepEqual(await tab.texts('.square.best', 'data-square'), ['f4']);
  }
  await tab.click('#back');
  await tab.click('#forward');
  await tab.lacks('.wrong');
  await tab.click('#next-mistake');
  await tab.find('.wrong[data-square="f3"]');
});

site.test('a variation is tried, kept and left', async (tab) => {
  await reviewBlunder(tab);
  await tab.click('#back');
  await tab.click('.square.best[data-square="f4"]');
  await tab.shows('#status', /Dark wins 64–0, counting 51 empty squares/);
  await tab.reload();
  await tab.shows('#place', /Variation, move 9/);
  await tab.click('#resume');
  await tab.shows('#place', /Move 8 of 9/);

  await tab.paste('f5');
  await tab.shows('#place', /Move 1 of 1/);
  await tab.click('#previous');
  await tab.shows('#place', /Move 8 of 9/);
});

site.test('mistakes are replayed until a good move is found', async (tab) => {
  await tab.visit(`/review?start=tournament&moves=${BEFORE_WIPE_OUT}f3&practise=dark&after=8`);
  await tab.shows('#status', /^Mistake 1 of 1\. At move 9, dark’s f3 lost/);
  assert.deepEqual(await tab.texts('.square.best, .square.noted, #mistakes'), []);
  await tab.play('f3');
  await tab.shows('#status', /the game’s move/);
  await tab.play('f2');
  await tab.shows('#status', /^f2 loses .* Try again/);
  await tab.play('f4');
  await tab.shows('#status', /^Yes: f4 is the best move\. You found 1 of 1\.$/);

  await tab.click('#practice-close');
  await tab.click('#totals [data-side="light"]');
  await tab.shows('#status', /^Mistake 1 of .* light’s/);
  await tab.click('#practice-show');
  await tab.shows('#status', /^Best was/);
});

site.test('a position is set up, analysed, linked to and played out', async (tab) => {
  await tab.visit('/review');
  await tab.paste(ENDGAME);
  await tab.shows('#advice', /Dark to move\. Best is h5: \+6 discs with perfect play/);

  await tab.click('#edit');
  await tab.click('[data-square="h8"]');
  await tab.click('[data-square="a2"]');
  await tab.click('[name="tool"][value="X"]');
  await tab.click('[data-square="f6"]');
  await tab.reload();
  await tab.click('[name="mover"][value="O"]');
  await tab.click('#editor-done');
  const edited = `${ENDGAME.slice(0, 8)}-${ENDGAME.slice(9, 45)}X${ENDGAME.slice(46, 63)}O`;
  const [{ margin }] = await site.json('solve', `${edited} O`);
  await tab.shows('#advice', new RegExp(`^Light to move\\. Best is \\w\\d: [+−]?${Math.abs(margin)} discs with perfect`));
  assert.equal(await tab.board(), edited);

  await tab.click('#share');
  await tab.shows('#notice', /The link is/);
  const link = await tab.value('#link');
  await tab.paste('f5d6');
  await tab.shows('#place', /Move 2 of 2/);
  await tab.visit(link);
  await tab.shows('#place', /Move 0 of 0/);
  assert.equal(await tab.board(), edited);

  await tab.click('#play-on');
  await tab.until(() => 'the position', async () => (await tab.texts('.name'))[0] === 'You' && (await tab.board()) === edited);
  await tab.click('.square.legal');
  await tab.showsMoves(/^\w\d/);
});

site.test('the paste box takes what analyze takes', async (tab) => {
  const rows = ENDGAME.slice(0, 64).match(/.{8}/g) ?? [];
  const diagram = rows.map((row, index) => `${index + 1} ${[...row].join(' ')}`).join('\n');
  await tab.visit('/review');
  for (const text of [`${ENDGAME}; H5:+6;`, `${rows.join('\n')}\nX`, `  a b c d e f g h\n${diagram}\nBlack to move`]) {
    await tab.paste('');
    await tab.shows('.seat b', /^2\n2$/);
    await tab.paste(text);
    await tab.shows('#advice', /Best is h5: \+6/);
  }
});

site.test('a deep analysis improves until it is stopped or has solved every move', async (tab) => {
  const simulations = async () => Number((await tab.texts('#depth'))[0].replace(/,| sim.*/g, ''));
  await tab.visit('/review?moves=f5d6c3');
  await tab.shows('#place', /Move 3 of 3/);
  await tab.click('#deepen');
  await tab.shows('#lines', /^([+−]?[\d.]+\w\d( \w\d)+){3}$/);
  await tab.shows('#depth', /up to 10 minutes/);
  const first = await simulations();
  await tab.until(() => 'more simulations', async () => (await simulations()) > first + 100_000);

  // The server goes on answering.
  await tab.play('d3');
  await tab.shows('#place', /Variation, move 4/);
  await tab.shows('#lines', /\w\d/);
  await tab.click('#deepen');
  await tab.shows('#depth', /Stopped\.$/);

  await tab.paste(ENDGAME);
  await tab.shows('#advice', /Best is h5/);
  await tab.click('#deepen');
  await tab.shows('#depth', /Every move is solved/);
  await tab.shows('#lines', /^\+6h5/);
});

site.test('several files make one list, which is searched, stepped through and kept', async (tab) => {
  const [wtb, ...names] = database();
  await tab.visit('/review');
  await tab.upload('#file', wtb);
  await tab.shows('#library-warnings', /^WTH_2019.wtb: .*no names without .*JOU/);
  await tab.upload('#file', ...names);
  await tab.shows('#games', /Kenji Ota/);
  await tab.upload('#file', wtb, ...names, site.write('more.pgn', BLUNDER_PGN), site.write('notes.txt', 'nothing'));
  await tab.shows('#found', /^151 games$/);
  await tab.shows('#library-warnings', /^notes\.txt: [^\n]*$/);
  await tab.shows('#games button:first-child', /Éloïse Brun\s+Kenji Ota40–24No\. 1 · Spring Open · 2019/);
  await tab.click('#games .more');
  await tab.shows('#games button:last-child', /<b>Bold<\/b>\s+Plain/);

  await tab.reload();
  await tab.shows('#found', /^151 games$/);
  await tab.page.type('#search', 'spring LIND kenji');
  await tab.shows('#found', /^1 of 151 games$/);
  await tab.click('#games button');
  await tab.shows('.seat .name', /^Mara Lind\nKenji Ota$/);
  await tab.page.keyboard.press('Home');
  await tab.page.keyboard.press('ArrowRight');
  await tab.shows('#place', /^Move 1 of 9$/);

  // Nor does any other list take the key.
  await tab.page.focus('#start');
  await tab.page.keyboard.press('ArrowRight');
  await tab.shows('#place', /^Move 2 of 9$/);
  assert.deepEqual([await tab.value('#start'), await tab.texts('.seat .name')], ['tournament', ['Mara Lind', 'Kenji Ota']]);
});

site.test('a game and a list are summed up for each player, as in the terminal', async (tab) => {
  const files = database();
  await tab.visit('/review');
  await tab.upload('#file', ...files);
  await tab.shows('#totals', /Éloïse Brun.*Lost \d+\.\d\d discs a move, most in the opening.*, [1-9] blunder/);
  await tab.page.type('#search', 'eloise');
  await tab.click('#sum-up');
  await tab.shows('#summed', /^Reviewed 1 of 1 game found by “eloise”, with the built-in net\.$/);
  for (const line of await site.json('review', files[0], '--game', '1', '--summary', '--threads', '1')) {
    const row = await tab.shows('#summary .summary', new RegExp(`${line.player} 1 game`));
    const [, loss, blunders] = row.match(new RegExp(`${line.player} 1 gameLost (\\S+) .*, (\\d+) blunder`)) ?? [];
    assert.ok(Math.abs(Number(loss) - line.mean_loss) < 0.01, `${loss} against ${line.mean_loss}`);
    assert.equal(Number(blunders), line.blunders);
  }
});

site.test('a bare transcript is dark’s first unless the switch says otherwise, and a new game is light’s', async (tab) => {
  await tab.visit('/review');
  await tab.shows('#advice', /Light to move/);
  await tab.paste('f5');
  await tab.shows('#status', /Dark plays f5/);
  await tab.paste('standard start: e6');
  await tab.shows('#status', /Light plays e6/);
  await tab.choose('#start', 'standard');
  await tab.reload();
  await tab.paste('d3');
  await tab.shows('#status', /Light plays d3/);

  await tab.upload('#file', site.write('two.txt', 'c4\ne6\n'));
  await tab.shows('#status', /Light plays c4/);
  await tab.choose('#start', 'tournament');
  await tab.shows('#status', /Dark plays c4/);
  await tab.visit('/');
  await tab.find('.seat');
  assert.equal(await tab.value('#start'), 'standard');
});

site.test('a bad record is explained, and the game on the board stays', async (tab) => {
  await reviewBlunder(tab);
  for (const [content, cause] of /** @type {const} */ ([
    ['f5 d6 a1', /ply 3 \(a1\) is illegal/],
    ['f5\n'.repeat(4_000_000), /at most 8 MB/],
    ['', /holds no/],
  ])) {
    await tab.upload('#file', site.write('bad.txt', content));
    await tab.shows('#problem-text', cause);
  }
  await tab.visit('/review?moves=f5a1');
  await tab.shows('#problem-text', /a1/);
  await tab.shows('#place', /Move 9 of 9/);
});

site.test('a review that release 0.1.0 stored opens', async (tab) => {
  const game = { start: 'tournament', moves: 'f5d6c3', names: { light: 'Ann', dark: 'Bo' } };
  await tab.store('flipside.v1.review', { game, variation: 'f5f6', ply: 2, net: 'builtin' });
  await tab.visit('/review');
  await tab.shows('#place', /Variation, move 2/);
  assert.deepEqual(await tab.texts('.seat .name'), ['Ann', 'Bo']);
});

site.test('a reload keeps the search, the chosen row, the summary and a drill', async (tab) => {
  await tab.visit('/review');
  await tab.upload('#file', ...database());
  await tab.click('#games .more');
  await tab.click('#games button:last-child');
  await tab.shows('#games [aria-current]', /No\. 150/);
  await tab.reload();
  await tab.shows('#games [aria-current]', /No\. 150/);

  await tab.page.type('#search', 'eloise');
  await tab.click('#games button');
  await tab.click('#sum-up');
  const summed = await tab.shows('#summed', /^Reviewed 1 of 1/);
  await tab.click('#totals [data-side="dark"]');
  const exercise = await tab.shows('#status', /^Mistake 1 of/);
  await tab.reload();
  assert.equal(await tab.shows('#status', /^Mistake/), exercise);
  await tab.page.keyboard.press('Escape');
  assert.equal(await tab.shows('#summed', /Reviewed/), summed);
  await tab.shows('#found', /^1 of 150/);
  assert.equal(await tab.page.evaluate(() => document.activeElement?.id), 'edit');
});

site.test('a link to a mistake has the game and its names, in the address bar and in the box', async (tab) => {
  await reviewBlunder(tab);
  await tab.click('#moves button:last-child');
  const finding = await tab.shows('#status', /f3 loses/);
  assert.deepEqual(await tab.texts('.square.noted', 'data-square'), ['f4']);
  await tab.click('#share');
  await tab.shows('#notice', /The link is/);
  const link = await tab.value('#link');
  for (const follow of [() => tab.visit(link), () => tab.paste(link)]) {
    await tab.paste('f5');
    await tab.shows('#place', /of 1$/);
    await follow();
    assert.equal(await tab.shows('#status', /f3 loses/), finding);
    assert.deepEqual(await tab.texts('.seat .name, #place'), ['Plain', '<b>Bold</b>', 'Move 8 of 9']);
  }
});

site.test('names that are opened first serve every later database', async (tab) => {
  const [wtb, ...names] = database();
  await tab.visit('/review');
  await tab.upload('#file', ...names);
  await tab.shows('#notice', /names are kept/);
  await tab.upload('#file', wtb);
  await tab.shows('#games button:first-child', /Éloïse Brun/);
  await tab.upload('#file', site.write('other.wtb', wthor(['', ''], '', [['f5', 32], ['e6', 32]]).wtb));
  await tab.shows('#found', /^2 games$/);
  await tab.shows('#games button:first-child', /Éloïse Brun/);
});

site.test('a double click on the answer does not spend the next exercise', async (tab) => {
  await tab.visit(`/review?start=tournament&moves=${BEFORE_WIPE_OUT}f3&practise=light`);
  await tab.shows('#status', /^Mistake 1 of [2-9]/);
  await tab.page.click('#practice-show', { count: 2 });
  await tab.shows('#status', /^Best was/);
});

site.test('a net that has learnt outcomes shows shares of the points, and reviews no game', async (tab) => {
  const run = 'runs/outcomes';
  await site.json('train', '--config', 'smoke', '--generations', '2', '--run', run, '--no-eval', '--set', 'selfplay.value_target=outcome');
  await site.json('export', run, '--to', 'outcomes.flip');
  if (site.isStatic) {
    await tab.visit('/');
    await tab.upload('#net-file', `${site.folder}/outcomes.flip`);
    await tab.shows('#net-name', /^outcomes/);
  }
  await tab.visit('/review');
  await tab.shows('#advice', /discs by the net’s estimate/);
  await tab.choose('#net', await tab.page.$eval('#net option[value*="outcomes"]', (option) => option.value));
  await tab.shows('#advice', /\d% of the points by the net’s estimate/);
  assert.match(await tab.page.$eval('#legend', (legend) => legend.textContent), /share of the points/);
  await tab.paste('f5d6c3');
  await tab.shows('#problem-text', /has learnt who wins/);
});
