/** Training from the page. @import {Tab} from './tab.js' */

import assert from 'node:assert/strict';
import { Site } from './site.js';

const site = new Site();

/** @param {Tab} tab */
const generation = async (tab) => Number((await tab.texts('.run:last-child dd'))[0]);

/**
 * @param {Tab} tab
 * @param {number} least
 */
const reaches = (tab, least) => tab.until(() => `generation ${least}`, async () => (await generation(tab)) >= least);

site.test('a net is trained, paused, taken up after a reload, downloaded and played', async (tab) => {
  await tab.visit('/training');
  await tab.click('#recipe summary');
  await tab.choose('#seconds', '1800');
  await tab.click('#train');
  await tab.shows('#coach-status', /^run-1 is learning/);
  await tab.find('#replay [data-disc="dark"]');
  await tab.shows('#worths-text', /corner at \+[1-9].*next to one at −/);
  await tab.find('[aria-label="Chart: Rating"] svg');

  const other = await tab.another('/training');
  await other.shows('#coach-status', /^run-1 is learning/);
  await assert.rejects(other.call('train', { seconds: 20, detours: true }), /pause it first/);
  await assert.rejects(other.call('resume', { run: 'run-1' }), /pause it first/);
  await other.click('#pause');
  await other.shows('#coach-status', /^run-1 is paused/);
  await other.page.close();

  await tab.page.bringToFront();
  await tab.reload();
  await tab.shows('#coach-status', /^run-1 is paused/);
  const paused = await generation(tab);
  assert.ok(paused > 0);
  await tab.click('#go-on');
  await reaches(tab, paused + 2);
  await tab.click('#pause');
  await tab.shows('.run .badge', /^Paused$/);

  const file = await tab.downloaded('.run .download', 'run-1-newest.flip');
  const [info] = await site.json('info', site.write('mine.flip', file));
  assert.equal(info.generation, await generation(tab));

  await tab.choose('.run select', 'run-1@0');
  await tab.reload();
  await tab.find('.run select');
  assert.equal(await tab.value('.run select'), 'run-1@0');
  await tab.click('.run a');
  await tab.shows('#net-name', /^run-1, generation 0$/);
  await tab.play('f5');
  await tab.shows('#status', /Flipside played/);
});

site.test('two runs with other settings are told apart, and keep their colours', async (tab) => {
  await tab.visit('/training');
  await tab.click('#recipe summary');
  /** @type {string[][]} */
  const colors = [];
  for (const [simulations, name] of [['1', /sims-1$/], ['8', /sims-8$/]]) {
    await tab.choose('#simulations', String(simulations));
    await tab.click('#train');
    await tab.shows('.run:last-child h2', /** @type {RegExp} */ (name));
    await reaches(tab, 2);
    await tab.click('#pause');
    await tab.shows('.run:last-child .badge', /^Paused$/);
    colors.push(await tab.texts('.run', 'style'));
  }
  await tab.shows('#charts figure:nth-child(3) .legend', /sims-1.*sims-8/);
  assert.deepEqual(colors[1].slice(0, -1), colors[0]);
  assert.equal(new Set(colors[1]).size, colors[1].length);
  await assert.rejects(tab.call('train', { seconds: 9999, detours: true }), /up to an hour/);
});

site.test('a run ends with its time, and cannot be taken up again', async (tab) => {
  await tab.visit('/training');
  const run = await tab.call('train', { seconds: 2, detours: false });
  await tab.shows('.run:last-child h2', /no-detours$/);
  await tab.shows('.run:last-child .badge', /^Not running$/);
  await assert.rejects(tab.call('resume', { run }), /finished/);
});
