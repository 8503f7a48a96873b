/**
 * Measures the static site in a browser, beside the binary. Run nothing else meanwhile.
 * Usage: FLIPSIDE=… BROWSER_UNDER_TEST=… SITE=DIR node browser-tests/benchmark.js [MINUTES]
 * With MINUTES it only trains for so long, and prints the memory of the browser's largest process.
 */

import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { launchBrowser, required } from './browser.js';
import { FileHost } from './file-host.js';
import { Tab } from './tab.js';

const SECONDS = 20;
const folder = mkdtempSync(join(tmpdir(), 'flipside-benchmark-'));
const files = await new FileHost(required('SITE')).start();
const downloads = mkdtempSync(join(folder, 'downloads-'));
const browser = await launchBrowser(downloads, {});
const tab = await Tab.open(browser, { address: files.address, downloads, isStatic: true });

/** The last line of a command's JSON. @param {string} words */
function flipside(words) {
  const lines = execFileSync(required('FLIPSIDE'), [...words.split(' '), '--json'], { cwd: folder, stdio: 'pipe' });
  return JSON.parse(lines.toString().trim().split('\n').at(-1) ?? '');
}

/**
 * Begins a run, with the page on show.
 * @param {number} workers
 * @param {object} recipe
 */
async function train(workers, recipe) {
  await tab.visit('/training');
  await tab.page.evaluate((value) => void Object.defineProperty(navigator, 'hardwareConcurrency', { value }), workers);
  return tab.call('train', { detours: true, ...recipe });
}

/**
 * Waits for a run's end, and gives its last net's file.
 * @param {string} run
 * @param {number} seconds
 */
async function finish(run, seconds) {
  await setTimeout(seconds * 1000);
  await tab.shows('.run:last-child .badge', /Not running/);
  writeFileSync(join(folder, `${run}.flip`), await tab.downloaded('.run:last-child .download', `${run}-newest.flip`));
  return `${run}.flip`;
}

async function sizes() {
  const sent = () => [...files.sent.values()].reduce((sum, bytes) => sum + bytes, 0);
  // The copy for offline use is fetched behind the visitor's back, once the board works.
  files.broken = /offline\.js$/;
  files.sent.clear();
  await tab.visit('/');
  await tab.find('.square.legal');
  console.log('Bytes before the board takes a move:', sent());
  files.broken = null;
  await tab.reload();
  await tab.page.evaluate(async () => void (await navigator.serviceWorker.ready));
  console.log('Bytes in all:', sent());
}

async function search() {
  await tab.visit('/review?moves=f5d6c3d3c4');
  await tab.find('#graph svg');
  await tab.click('#deepen');
  await tab.shows('#depth', /^[1-9]/);
  const count = async () => [Number((await tab.texts('#depth'))[0].replace(/,| sim.*/g, '')), performance.now()];
  const next = async () => {
    const [before] = await count();
    await tab.until(() => 'a report', async () => (await count())[0] !== before);
    return count();
  };
  const [from, to] = [await next(), await setTimeout(3000).then(next)];
  await tab.visit('/training');
  const native = flipside('analyze f5d6c3d3c4 --move-time 4s --threads 1 --memory 150MB');
  console.log('Simulations a second:', Math.round((to[0] - from[0]) / (to[1] - from[1]) * 1000), 'native:', Math.round(native.simulations / native.seconds));
}

async function training() {
  const rate = (/** @type {{games: number, seconds: number}} */ { games, seconds }) => Math.round(games / seconds);
  const fixed = '--set selfplay.simulations=4 --set selfplay.first_simulations=0';
  console.log('Games a second, native on one thread:', rate(flipside(`train --time ${SECONDS}s --threads 1 --no-eval ${fixed}`)));
  for (const workers of [1, 2]) {
    const net = await finish(await train(workers, { seconds: SECONDS, simulations: 4 }), SECONDS);
    console.log(`… on ${workers} of the page's workers:`, rate(flipside(`info ${net}`)));
  }
  const net = await finish(await train(2, { seconds: 60 }), 60);
  const { score } = flipside(`eval ${net} --against minimax:4 --sims 100 --solve 0 --games 400`);
  console.log('Score against minimax:4 after 60 seconds:', score);
}

/** @param {number} minutes */
async function memory(minutes) {
  await train(2, { seconds: minutes * 60 });
  for (let minute = 1; minute <= minutes; minute++) {
    await setTimeout(59_000);
    const sizesInKb = execFileSync('ps', ['-o', 'rss=', '-g', String(browser.process()?.pid)]).toString().trim().split(/\s+/);
    console.log(`Minute ${minute}: ${Math.round(Math.max(...sizesInKb.map(Number)) * 1024 / 1e6)} MB`);
  }
}

try {
  for (const measure of process.argv[2] ? [() => memory(Number(process.argv[2]))] : [sizes, search, training]) await measure();
} finally {
  await Promise.all([browser.close(), files.stop()]);
  rmSync(folder, { recursive: true });
}
