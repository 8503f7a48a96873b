/** Small screens, both themes, high contrast, and axe-core's rules. @import {Tab} from './tab.js' */

import assert from 'node:assert/strict';
import axe from 'axe-core';
import { BLUNDER_PGN, PLAY_KEY, stored } from './games.js';
import { Site } from './site.js';

const site = new Site();
const PHONES = [
  { width: 320, height: 568 },
  { width: 568, height: 320 },
  { width: 844, height: 390 },
];
const SMALLEST_TEXT_PIXELS = 12;

/** @type {Promise<void> | undefined} */
let trained;

/**
 * Goes through every kind of screen.
 * @param {Tab} tab
 * @param {(screen: string) => Promise<void>} look
 */
async function tour(tab, look) {
  if (!site.isStatic) await (trained ??= site.train('a-run-with-quite-a-long-name-and-its-seed-1'));
  const game = { moves: 'f5d6c3d3', clocks: { light: 3_600_000, dark: 3_600_000 } };
  await tab.store(PLAY_KEY, stored(game, { overlay: true }));
  await tab.visit('/');
  await tab.find('.square.noted');
  await tab.click('[data-square="a1"]');
  await look('play');
  await tab.click('#learn');
  await tab.find('#lesson-title');
  await look('lesson');
  await tab.click('#lesson-close');
  tab.page.once('dialog', (dialog) => dialog.accept());
  await tab.click('#resign');
  await tab.find('#again');
  await tab.page.evaluate(() => scrollTo(0, 0));
  await look('ending');

  await tab.visit('/review');
  await tab.paste(`${BLUNDER_PGN}\n\n${BLUNDER_PGN}`);
  await tab.click('#sum-up');
  await tab.shows('#summed', /2 of 2/);
  await tab.click('#mistakes button');
  await tab.find('.square.noted');
  await look('mistake');
  await tab.click('#totals button');
  await look('practice');
  await tab.click('#practice-close');
  await tab.click('#edit');
  await look('editor');
  await tab.click('#editor-cancel');

  await tab.visit('/study?moves=f5');
  await tab.upload('#file', site.write('studied.pgn', `${BLUNDER_PGN.replace('*', '40-24')}\n\n${BLUNDER_PGN}`));
  await tab.find('#games a');
  await tab.page.evaluate(() => scrollTo(0, 0));
  await look('explorer');
  await tab.click('#rehearse-dark');
  await tab.click('#show-move');
  await tab.find('.square.best');
  await look('rehearsal');
  await tab.click('#drill-close');

  await tab.visit('/training');
  await tab.click('#recipe summary');
  if (site.isStatic) await tab.call('train', { seconds: 1, simulations: 32, rate: 0.1, detours: false });
  await tab.find('#worths span');
  // The first charts are drawn before there is room to measure.
  await tab.find('#charts .chart svg');
  await tab.click('[name="axis"][value="games"]');
  await tab.until(() => 'charts that fit', () => tab.page.$eval('#charts .chart svg', fitsItsRoom));
  await look('training');
}

/** @param {Element} chart */
const fitsItsRoom = (chart) => Math.abs(Number(chart.getAttribute('width')) / 4 - chart.getBoundingClientRect().width) < 2;

/** The texts that are smaller than this on the screen. @param {number} least */
function smallTexts(least) {
  const hasText = (/** @type {Element} */ element) =>
    [...element.childNodes].some((node) => node instanceof Text && node.data.trim() !== '');
  const size = (/** @type {Element} */ element) =>
    parseFloat(getComputedStyle(element).fontSize) * (element instanceof SVGTextElement ? (element.getCTM()?.a ?? 1) : 1);
  const seen = [...document.body.querySelectorAll('*')].filter((element) => element.checkVisibility() && hasText(element));
  return seen.filter((element) => size(element) < least).map((element) => `${size(element)}px: ${element.textContent}`);
}

/** The parts that reach out of the window. @param {Element[]} parts */
function outOfSight(parts) {
  const isOut = (/** @type {DOMRect} */ box) => box.top < 0 || box.left < 0 || box.bottom > innerHeight || box.right > innerWidth;
  return parts.filter((part) => isOut(part.getBoundingClientRect())).map((part) => part.id);
}

/** The parts that would make the page scroll sideways. @param {Element[]} parts */
const tooWide = (parts) =>
  parts.filter((part) => part.getBoundingClientRect().right > innerWidth).map((part) => `${part.tagName} ${part.textContent}`);

for (const phone of PHONES) {
  site.test(`${phone.width} × ${phone.height} shows the board with its finding, in text that can be read`, async (tab) => {
    await tab.page.setViewport(phone);
    await tour(tab, async (screen) => {
      assert.deepEqual(await tab.page.$$eval('#board, #status, #illegal', outOfSight), [], screen);
      assert.deepEqual(await tab.page.evaluate(smallTexts, SMALLEST_TEXT_PIXELS), [], screen);
      assert.deepEqual(await tab.page.$$eval('body *', tooWide), [], screen);
    });
  });
}

site.test('large text fits the header of a phone, and a game is opened without passing its moves', async (tab) => {
  await tab.page.setViewport(PHONES[0]);
  await tab.visit('/review?moves=f5d6c3');
  await tab.find('#graph svg');
  const [form, findings] = await tab.page.$$eval('#paste-form, #findings', (all) => all.reverse().map((one) => one.getBoundingClientRect().top));
  assert.ok(form < findings);
  await tab.page.evaluate(() => document.documentElement.style.setProperty('font-size', '200%'));
  assert.deepEqual(await tab.page.$$eval('.masthead *', tooWide), []);
});

for (const dark of [false, true]) {
  const check = async (/** @type {Tab} */ tab) => {
    assert.equal(await tab.page.evaluate(() => matchMedia('(prefers-color-scheme: dark)').matches), dark);
    await tour(tab, async (screen) => {
      await tab.page.evaluate(axe.source);
      const { violations } = /** @type {axe.AxeResults} */ (await tab.page.evaluate('axe.run({ resultTypes: ["violations"] })'));
      assert.deepEqual(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)), [], screen);
    });
  };
  site.test(`axe-core finds no fault in the ${dark ? 'dark' : 'light'} theme`, check, dark ? { dark } : {});
}

/**
 * The pixels from a square's middle to its right edge, each as light or dark, with repeats left out.
 * @param {Tab} tab
 * @param {string} square
 */
async function bands(tab, square) {
  const picture = await (await tab.page.$(`[data-square="${square}"]`))?.screenshot();
  return tab.page.evaluate(async (bytes) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const canvas = new OffscreenCanvas(image.width, image.height).getContext('2d');
    canvas?.drawImage(image, 0, 0);
    const row = [...(canvas?.getImageData(image.width / 2, image.height / 2, image.width / 2, 1).data ?? [])];
    const reds = row.filter((_, index) => index % 4 === 0);
    return reds.map((red) => (red > 160 ? 'o' : '*')).join('').replace(/(.)\1+/g, '$1');
  }, [...(picture ?? [])]);
}

site.test(
  'with forced colours the discs differ in shape',
  async (tab) => {
    await tab.visit('/');
    await tab.find('.square.legal');
    assert.ok(await tab.page.evaluate(() => matchMedia('(forced-colors: active)').matches));
    // A ring on white; black with a rim; and the bare board.
    assert.deepEqual([await bands(tab, 'e4'), await bands(tab, 'd4'), await bands(tab, 'b2')], ['o*o*', '*o*', '*']);
  },
  { forcedColors: true },
);
