/** The controls that begin a run, pause it and go on with it. @import {Dashboard, Recipe} from './api.js' */

import { call } from './api.js';
import { announce, button, input, onClicks, part, select } from './dom.js';
import { isStaticSite } from './host.js';
import { Task } from './tasks.js';

export class Coaching {
  #ordering = new Task();
  #onChange;
  /** The latest run, if it is paused. @type {string | null} */
  #paused = null;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    onClicks({
      train: () => this.#order((signal) => call('train', recipe(), signal)),
      pause: () => this.#order((signal) => call('pause', {}, signal)),
      'go-on': () => this.#paused && this.resume(this.#paused),
    });
  }

  /** @param {string} run */
  resume(run) {
    this.#order((signal) => call('resume', { run }, signal));
  }

  /** @param {string} run */
  delete(run) {
    if (confirm(`Delete ${run}, with all of its nets?`)) this.#order((signal) => call('delete', { run }, signal));
  }

  /** @param {(signal: AbortSignal) => Promise<unknown>} order */
  #order(order) {
    if (part('coach').ariaBusy) return;
    this.#ordering.run(async (signal) => {
      part('coach').ariaBusy = 'true';
      await order(signal).finally(() => (part('coach').ariaBusy = null));
      this.#onChange();
    });
  }

  /** @param {Dashboard} dashboard */
  show({ coach: { off, running, failure }, runs, latest }) {
    const hadFocus = part('orders').contains(document.activeElement);
    this.#paused = runs.find(({ name, open, training }) => name === latest && open && !training)?.name ?? null;
    button('pause').hidden = !running;
    button('go-on').hidden = Boolean(off || running) || !this.#paused;
    button('train').hidden = part('recipe').hidden = Boolean(off || running);
    button('train').textContent = runs.length > 0 ? 'Train another net' : 'Train a net';
    const leaving = isStaticSite ? ' Leaving this page pauses it.' : '';
    const state = running ? `${running} is learning.${leaving}` : this.#paused ? `${this.#paused} is paused.` : '';
    announce(part('coach-status'), off ?? failure ?? state);
    if (hadFocus) ['pause', 'go-on', 'train'].map(button).find(({ hidden }) => !hidden)?.focus({ preventScroll: true });
  }
}

/** @returns {Recipe} */
function recipe() {
  const number = (/** @type {string} */ id) => Number(select(id).value) || null;
  return { seconds: number('seconds') ?? 0, simulations: number('simulations'), rate: number('rate'), detours: input('detours').checked };
}
