/** A run's card. It is updated in place, so that its controls keep their focus and choice. @import {Coach, Run} from './api.js' */

import { call } from './api.js';
import { tell } from './banners.js';
import { download, make, makeButton } from './dom.js';
import { isStaticSite, pageAddress } from './host.js';
import { Task } from './tasks.js';
import { capital } from './words.js';

/**
 * @typedef {object} Page
 * @property {string} chosen The net that was chosen here before.
 * @property {(net: string) => void} onChoice
 * @property {(isShown: boolean) => void} onShown
 * @property {() => void} onResume
 * @property {() => void} onDelete
 */

const generationOf = (/** @type {string} */ id) => Number(id.slice(id.lastIndexOf('@') + 1));

export class RunCard {
  #downloading = new Task();
  #shown = make('input', { type: 'checkbox', title: 'Show in the charts' });
  #badge = make('span');
  #figures = make('dl');
  #problem = make('p', { class: 'note' });
  #nets = make('select', { 'aria-label': 'Checkpoint' });
  #play = make('a', { class: 'button primary' }, 'Play it');
  #download = makeButton(() => this.#save(), { class: 'download' }, 'Download');
  #resume;
  #delete;
  #controls;
  #page;

  /**
   * @param {string} name
   * @param {Page} page
   */
  constructor(name, page) {
    this.#page = page;
    this.#resume = makeButton(page.onResume, { class: 'resume' }, 'Go on');
    this.#delete = makeButton(page.onDelete, { class: 'delete' }, 'Delete');
    this.#controls = make('div', { class: 'buttons' }, this.#nets, this.#play, this.#download, this.#resume, this.#delete);
    const header = make('header', {}, make('label', {}, this.#shown, make('h2', {}, name)), this.#badge);
    this.element = make('article', { class: 'card run' }, header, this.#figures, this.#problem, this.#controls);
    this.#nets.addEventListener('change', () => this.#choose(this.#nets.value));
    this.#shown.addEventListener('change', () => page.onShown(this.#shown.checked));
  }

  /**
   * @param {Run} run
   * @param {Coach} coach
   */
  update(run, { off, running }) {
    this.element.style.setProperty('--series', run.color);
    this.#shown.checked = run.shown;
    this.#badge.className = run.training ? 'badge live' : 'badge';
    this.#badge.textContent = run.training ? 'Training' : run.open ? 'Paused' : 'Not running';
    this.#figures.replaceChildren(
      ...run.figures.map(([label, value]) => make('div', {}, make('dt', {}, label), make('dd', {}, value))),
    );
    this.#problem.textContent = run.problem;
    this.#controls.hidden = run.nets.length === 0;
    this.#resume.hidden = !run.open || run.training || Boolean(off || running);
    this.#delete.hidden = !isStaticSite || run.training;
    if (document.activeElement === this.#nets || run.nets.length === 0) return;
    // The card has the run's name, which could push the generation out of sight.
    const short = (/** @type {string} */ label) => capital(label.slice(`${run.name}, `.length));
    this.#nets.replaceChildren(...run.nets.map(({ id, label }) => new Option(short(label), id)));
    this.#choose(this.#stillKept(run));
  }

  /** The chosen net, or the nearest that the run has kept. @param {Run} run */
  #stillKept({ name, nets: [newest, ...kept] }) {
    const { chosen } = this.#page;
    if (!generationOf(chosen) && !chosen.endsWith('@0')) return newest.id;
    const gap = (/** @type {{id: string}} */ { id }) => Math.abs(generationOf(id) - generationOf(chosen));
    const { id } = kept.toSorted((a, b) => gap(a) - gap(b))[0] ?? newest;
    if (id !== chosen) tell(`${name} no longer keeps generation ${generationOf(chosen)}, and ${generationOf(id)} is the nearest.`);
    return id;
  }

  /** @param {string} net */
  #choose(net) {
    this.#nets.value = net;
    this.#play.href = pageAddress('play', { net });
    if (net !== this.#page.chosen) this.#page.onChoice((this.#page.chosen = net));
  }

  #save() {
    const net = this.#nets.value;
    this.#downloading.run(async (signal) => download(await call('checkpoint', { net }, signal), `${net.replace(/[@/\\]/g, '-')}.flip`));
  }
}
