/** Work that waits for the server: cancelling what is stale, and outlasting a server that is away. */

import { clearProblem, reportProblem } from './banners.js';
import { Unavailable } from './host.js';

const RETRY_MILLISECONDS = 1000;

/** Runs one job at a time. A new job aborts the one before, whose answer would be stale. */
export class Task {
  #controller = new AbortController();
  #onFailure;
  /** Why the job has stopped for good, or is waiting to be tried again. @type {Error | null} */
  failure = null;

  /** @param {() => void} [onFailure] */
  constructor(onFailure) {
    this.#onFailure = onFailure;
  }

  /**
   * The job is begun again for as long as the server is unavailable, so it must bear that.
   * @param {(signal: AbortSignal) => Promise<void>} job
   */
  async run(job) {
    this.cancel();
    const { signal } = this.#controller;
    while (!signal.aborted) {
      try {
        await job(signal);
        if (!signal.aborted) this.recovered();
        return;
      } catch (error) {
        if (signal.aborted) return;
        const willPass = error instanceof Unavailable;
        this.failure = error instanceof Error ? error : new Error(String(error));
        reportProblem(this, this.failure.message, willPass ? undefined : () => this.run(job));
        this.#onFailure?.();
        if (!willPass) return;
        await pause(RETRY_MILLISECONDS);
      }
    }
  }

  /** A job of several steps calls this as soon as the server answers again. */
  recovered() {
    this.failure = null;
    clearProblem(this);
  }

  /** Whether the job was refused, so that waiting will not help. */
  get hasGivenUp() {
    return this.failure !== null && !(this.failure instanceof Unavailable);
  }

  cancel() {
    this.#controller.abort();
    this.#controller = new AbortController();
    this.recovered();
  }
}

/**
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
