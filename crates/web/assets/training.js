/** The page that trains nets, and watches runs. @import {Dashboard, Panel, Run} from './api.js' */

import { call } from './api.js';
import { Coaching } from './coaching.js';
import { bindRadios, make, part, showChart, sizeOf } from './dom.js';
import { pageAddress } from './host.js';
import { recall, remember } from './memory.js';
import { RunCard } from './run-card.js';
import { Spotlight } from './spotlight.js';
import { Task } from './tasks.js';
import { percent, spaced } from './words.js';

const REFRESH_MILLISECONDS = 1500;

const state = recall('training', {
  axis: 'time',
  /** The runs that were ticked or unticked by hand. @type {Record<string, boolean>} */
  shown: {},
  /** Each run's place in the palette. @type {Record<string, number>} */
  places: {},
  /** The net that is chosen on each run's card. @type {Record<string, string>} */
  chosen: {},
});
const refreshing = new Task();
const coaching = new Coaching(refresh);
const spotlight = new Spotlight();
/** @type {Map<string, RunCard>} */
const cards = new Map();
/** The answer on show, as text, so that an equal one redraws nothing. */
let drawn = '';
let timer = 0;

/** @param {string} name */
function newCard(name) {
  return new RunCard(name, {
    chosen: String(state.chosen[name] ?? ''),
    onChoice: (net) => remember('training', Object.assign(state, { chosen: { ...state.chosen, [name]: net } })),
    onShown: (isShown) => {
      state.shown = { ...state.shown, [name]: isShown };
      refresh();
    },
    onResume: () => coaching.resume(name),
    onDelete: () => coaching.delete(name),
  });
}

/** @param {Panel} panel */
function panelCard({ title, unit, explanation, chart, legend }) {
  const holder = make('div', { class: 'chart', role: 'img', 'aria-label': `Chart: ${title}` }, 'No points yet');
  if (chart) showChart(holder, chart);
  const entries = legend.map(({ run, color, latest, dashed }) => {
    const second = dashed === null ? [] : [', dashed ', make('b', {}, dashed)];
    return make('span', { class: 'series', '--series': color }, `${run} `, make('b', {}, latest), ...second);
  });
  const heading = make('h3', {}, `${title} `, make('small', {}, unit));
  const caption = make('figcaption', { class: 'legend' }, ...entries);
  return make('figure', { class: 'card' }, heading, holder, make('p', { class: 'note' }, explanation ?? ''), caption);
}

/** @param {Run} run */
function openingsCard({ name, color, openings }) {
  const most = Math.max(...openings.map(({ share }) => share));
  const rows = openings.map(({ moves, share }) => {
    const href = pageAddress('review', { moves });
    const attributes = { class: 'bar', href, '--share': percent(share / most) };
    return make('a', attributes, make('code', {}, spaced(moves)), percent(share));
  });
  const content = rows.length > 0 ? rows : [make('p', { class: 'note' }, 'None yet')];
  return make('article', { class: 'card', '--series': color }, make('h3', { class: 'series' }, name), ...content);
}

/** A card if the run has had workers, and else none. @param {Run} run */
function workersCards({ name, color, workers }) {
  if (!workers) return [];
  const most = Math.max(1, ...workers.players.map(([, games]) => games));
  const rows = workers.players.map(([player, games]) => {
    const label = make('span', {}, player);
    return make('div', { class: 'bar', '--share': percent(games / most) }, label, games.toLocaleString('en'));
  });
  const [stale, setAside] = [workers.stale, workers.set_aside].map((games) => games.toLocaleString('en'));
  const unused = make('p', { class: 'note' }, `Not used: ${stale} stale, ${setAside} set aside`);
  const heading = make('h3', { class: 'series' }, name);
  return [make('article', { class: 'card', '--series': color }, heading, ...rows, unused)];
}

/** @param {Dashboard} dashboard */
function draw(dashboard) {
  const { folder, runs, latest, panels, coach } = dashboard;
  coaching.show(dashboard);
  spotlight.show(runs.find(({ name }) => name === (coach.running ?? latest)));
  state.places = Object.fromEntries(runs.map(({ name, place }) => [name, place]));
  remember('training', state);
  part('folder').textContent = folder;
  part('empty').hidden = runs.length > 0;
  part('filled').hidden = runs.length === 0;
  const elements = runs.map((run) => {
    const card = cards.get(run.name) ?? newCard(run.name);
    cards.set(run.name, card);
    card.update(run, coach);
    return card.element;
  });
  const present = [...part('runs').children];
  if (present.length !== elements.length || present.some((element, index) => element !== elements[index])) {
    part('runs').replaceChildren(...elements);
  }
  part('charts').replaceChildren(...panels.map(panelCard));
  part('glance').hidden = !coach.running || !panels[0].chart;
  if (coach.running && panels[0].chart) showChart(part('glance-chart'), panels[0].chart);
  const shownRuns = runs.filter(({ shown }) => shown);
  part('cluster').hidden = !shownRuns.some(({ workers }) => workers);
  part('workers').replaceChildren(...shownRuns.flatMap(workersCards));
  part('openings').replaceChildren(...shownRuns.map(openingsCard));
}

/** The size of a chart, or a likely one until there is one to measure. */
function chartSize() {
  const holder = part('charts').querySelector('div');
  return holder?.clientWidth ? sizeOf(holder) : { width: 336, height: 180 };
}

async function refresh() {
  remember('training', state);
  clearTimeout(timer);
  const size = chartSize();
  await refreshing.run(async (signal) => {
    const dashboard = await call('dashboard', { shown: state.shown, places: state.places, axis: state.axis, size }, signal);
    const text = JSON.stringify(dashboard);
    if (text !== drawn) draw(dashboard);
    drawn = text;
  });
  clearTimeout(timer);
  if (!document.hidden) timer = setTimeout(refresh, size.width === chartSize().width ? REFRESH_MILLISECONDS : 0);
}

bindRadios('axis', state.axis, (axis) => {
  state.axis = axis;
  refresh();
});
document.addEventListener('visibilitychange', refresh);
refresh();
