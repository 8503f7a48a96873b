/** Watching runs. */

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { join } from 'node:path';
import { Site } from './site.js';

/** A name that would be markup if a page let it. */
const RUN = '<img src=x> & "run"';

const site = new Site();

/**
 * A run with metrics of the test's choosing.
 * @param {string} name
 * @param {(generation: number) => object} fields
 */
async function writeRun(name, fields) {
  const always = { games: 100, positions: 0, policy_loss: 1, value_loss: 0.1 };
  const lines = [1, 2, 3].map((generation) => ({ generation, seconds: generation, ...always, ...fields(generation) }));
  await site.train(name);
  site.write(join('runs', name, 'metrics.jsonl'), lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
}

site.serverTest('an empty folder says how to begin', async (tab) => {
  await tab.visit('/training');
  await tab.shows('#empty', /flipside train/);
});

site.serverTest('a live run gains points and a worker, and is one click from a game', async (tab) => {
  await tab.visit('/training');
  const budget = ['--time', '10m', '--threads', '1', '--no-eval'];
  const trainer = site.flipside('train', '--config', 'smoke', '--run', join('runs', RUN), ...budget);
  const points = async () => {
    const [line = ''] = await tab.texts('[aria-label="Chart: Policy loss"] polyline[stroke="#0072B2"]', 'points');
    return line.split(',').length - 1;
  };
  await tab.until(() => 'a first point', async () => (await points()) > 0);
  const first = await points();
  await tab.until(() => 'more points', async () => (await points()) !== first);
  assert.deepEqual(await tab.texts('.run h2, .run .badge'), [RUN, 'Training']);

  site.flipside('selfplay', '--run', join('runs', RUN), '--threads', '1', '--name', '<i>node</i>', '--time', '5s');
  await tab.shows('#workers', /<i>node<\/i>\s*[1-9].*the trainer/s);

  trainer.kill();
  await once(trainer, 'exit');
  await tab.shows('.run .badge', /Not running/);
  await tab.click('.run a');
  await tab.shows('#net-name', new RegExp(`^${RUN}, newest$`));
});

site.serverTest('a favourite opening keeps the reviewing net, and a link that names a net says so', async (tab) => {
  await site.train('mine');
  await writeRun('other', () => ({ openings: [{ moves: 'f5d6c3d3', share: 1 }] }));
  await tab.visit('/review');
  await tab.choose('#net', 'mine@newest');
  await tab.find('.square.noted');
  await tab.visit('/training');
  await tab.find('#openings a');
  for (const link of new Set(await tab.texts('#openings a:first-of-type', 'href'))) {
    await tab.visit(link);
    await tab.shows('#place', /Move 4 of 4/);
    assert.equal(await tab.value('#net'), 'mine@newest');
  }

  await tab.visit('/review?moves=f5&net=builtin');
  await tab.shows('#notice', /changed the reviewing net to the built-in net/);
  await tab.visit('/review?moves=f5&net=mine@99');
  await tab.shows('#notice', /mine, newest/);
});

site.serverTest('the rating chart says what it means, and draws the rating against earlier nets', async (tab) => {
  await writeRun('rated', (generation) => ({ rating: 100 * generation, self_rating: 150 * generation }));
  await writeRun('older', (generation) => ({ rating: 10 * generation }));
  await tab.store('flipside.v2.training', { shown: { rated: true, older: true } });
  await tab.visit('/training');
  await tab.shows('#charts figure:first-child .note', /^[^.]*Elo[^.]*dashed[^.]*\.$/);
  await tab.shows('#charts figure:first-child .series', /^older 30$[^]*^rated 300, dashed 450$/m);
  // A dashed line is made of many short ones.
  const strokes = (await tab.texts('[aria-label="Chart: Rating"] polyline', 'stroke')).filter((color) => color !== '#808080');
  assert.ok(strokes.length > 15, `${strokes}`);
});

site.serverTest('long names that differ in the middle or at the end can be told apart', async (tab) => {
  const names = ['a', 'b'].map((letter) => `sweep-of-learning-rates-with-wide-embeddings-${letter}-and-more-games-seed-${letter}`);
  for (const name of names) await site.train(name);
  for (const width of [1366, 320]) {
    await tab.page.setViewport({ width, height: 700 });
    for (const path of ['/training', `/?net=${names[0]}@1`, `/review?net=${names[0]}@1`]) {
      await tab.visit(path);
      await tab.shows('.run h2, #net-name', new RegExp(names[0]));
      const isCut = (/** @type {Element[]} */ all) =>
        all.filter((one) => one.scrollWidth > one.clientWidth + 1 && one.clientWidth > 0).map((one) => one.textContent);
      assert.deepEqual(await tab.page.$$eval('.run h2, .series, .legend, #net-name', isCut), []);
    }
  }
});
