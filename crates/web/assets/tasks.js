/** Work that waits for the server: cancelling what is stale, and showing what fails. */

import { button, part } from './dom.js';

/** The job whose failure is on show. @type {{task: Task, retry: () => void} | null} */
let failure = null;

function clearFailure() {
  failure = null;
  part('problem').hidden = true;
}

button('problem-close').addEventListener('click', clearFailure);
button('problem-retry').addEventListener('click', () => failure?.retry());

/** Runs one job at a time. A new job aborts the one before, whose answer would be stale. */
export class Task {
  #controller = new AbortController();

  /** @param {(signal: AbortSignal) => Promise<void>} job */
  async run(job) {
    this.cancel();
    const { signal } = this.#controller;
    try {
      await job(signal);
      if (failure?.task === this) clearFailure();
    } catch (error) {
      if (signal.aborted) return;
      failure = { task: this, retry: () => this.run(job) };
      part('problem').hidden = false;
      part('problem-text').textContent = error instanceof Error ? error.message : String(error);
    }
  }

  cancel() {
    this.#controller.abort();
    this.#controller = new AbortController();
  }
}

/**
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
