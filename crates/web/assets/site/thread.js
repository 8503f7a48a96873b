/** One Web Worker, as the page sees it. `worker.js` lists its jobs. */

import { Unavailable } from '../host.js';
import { BROKEN_OFF, PROGRAMS } from './downloads.js';

const OUT_OF_MEMORY = 'Flipside has stopped, most likely for lack of memory. Close other tabs, and try again.';

export class Thread {
  #worker = new Worker(new URL('worker.js', import.meta.url), { type: 'module' });
  /** Settles when all that was asked so far is done. @type {Promise<unknown>} */
  #idle;
  /** @type {{resolve: (answer: any) => void, reject: (error: unknown) => void, onReport?: (report: any) => void} | null} */
  #waiting = null;
  /** Why it takes no more jobs. @type {unknown} */
  end = null;

  /** @param {keyof typeof PROGRAMS} program */
  constructor(program = 'whole') {
    this.#worker.addEventListener('error', () => this.close(new Unavailable(BROKEN_OFF)));
    this.#worker.addEventListener('message', ({ data }) => {
      if ('report' in data) this.#waiting?.onReport?.(data.report);
      else if ('answer' in data) this.#waiting?.resolve(data.answer);
      else if (data.isFatal) this.close(new Error(OUT_OF_MEMORY));
      else this.#waiting?.reject(new Error(data.error));
    });
    const start = async () => {
      await this.#send(['start', program, await PROGRAMS[program]()]).catch((cause) => Promise.reject(new Unavailable(BROKEN_OFF, { cause })));
    };
    this.#idle = start().catch((error) => this.close(error));
  }

  /**
   * @param {unknown[]} job Its name and its arguments.
   * @param {(report: any) => void} [onReport]
   * @returns {Promise<any>}
   */
  do(job, onReport) {
    const answer = this.#idle.then(() => this.#send(job, onReport));
    this.#idle = answer.catch(() => null);
    return answer;
  }

  /**
   * Ends it at once, even in the middle of a job.
   * @param {unknown} why
   */
  close(why = new Error('The work was stopped.')) {
    this.end ??= why;
    this.#worker.terminate();
    this.#waiting?.reject(this.end);
  }

  /**
   * @param {unknown[]} job
   * @param {(report: any) => void} [onReport]
   */
  #send(job, onReport) {
    return new Promise((resolve, reject) => {
      if (this.end) return reject(this.end);
      this.#waiting = { resolve, reject, onReport };
      this.#worker.postMessage(job);
    });
  }
}
