/** The workers that search. Each has one net, and waits with it for the next question. */

import { Thread } from './thread.js';

/** Each takes up to about 250 MB. */
const MAX_IDLE = 3;
/** A search that nobody wants any more may finish in this time, which spares loading its net again. */
const GRACE_MILLISECONDS = 300;

/**
 * @typedef {{stamp: string, label: string, read: () => Promise<Blob>, readBook?: () => Promise<Blob>}} Net The stamp changes with its weights.
 * @typedef {{thread: Thread, stamp: string, purpose: string}} Searcher
 */

/** The least recently used first. @type {Searcher[]} */
const idle = [];

/**
 * One that has served this purpose, or else one that has the net. A run's newest net keeps changing,
 * and must not take a new worker each time.
 * @param {string} stamp
 * @param {string} purpose
 * @returns {Searcher}
 */
function take(stamp, purpose) {
  const served = idle.findLastIndex((one) => one.purpose === purpose);
  const place = served >= 0 || idle.length < MAX_IDLE ? served : Math.max(0, idle.findIndex((one) => one.stamp === stamp));
  return place < 0 ? { thread: new Thread(), stamp: '', purpose } : idle.splice(place, 1)[0];
}

/**
 * @param {string} name
 * @param {any} request
 * @param {Net} net
 * @param {AbortSignal} signal
 * @param {(report: any) => void} [onReport]
 */
export async function search(name, request, net, signal, onReport) {
  signal.throwIfAborted();
  const purpose = name === 'move' ? `level ${request.level}` : name === 'attempt' ? 'review' : name;
  const searcher = take(net.stamp, purpose);
  const { thread } = searcher;
  let timer = 0;
  const stop = () => (timer = setTimeout(() => thread.close(), GRACE_MILLISECONDS));
  signal.addEventListener('abort', stop);
  try {
    if (searcher.stamp !== net.stamp) {
      searcher.stamp = '';
      await thread.do(['load', ...(await Promise.all([net.read(), net.readBook?.()]))]);
      searcher.stamp = net.stamp;
    }
    signal.throwIfAborted();
    const job = name === 'grow' ? [name, request] : ['search', name, request, net.label, searcher.purpose !== purpose];
    searcher.purpose = purpose;
    return await thread.do(job, (report) => signal.aborted || onReport?.(report));
  } finally {
    signal.removeEventListener('abort', stop);
    clearTimeout(timer);
    if (!thread.end) idle.push(searcher);
    if (idle.length > MAX_IDLE) idle.shift()?.thread.close();
    signal.throwIfAborted();
  }
}
