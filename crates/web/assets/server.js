/** The pages' calls over HTTP, to `flipside serve`. */

import { Unavailable } from './host.js';

const AWAY = 'Flipside does not answer. Is `flipside serve` still running?';
/** What a proxy in front of the server says when that is away. */
const GATEWAY_STATUSES = [502, 504];
const BUSY_STATUS = 503;

/** @param {object} request */
const asJson = (request) => new Blob([JSON.stringify(request)], { type: 'application/json' });

/**
 * @param {string} name
 * @param {any} request
 * @param {AbortSignal} signal
 * @returns {Promise<any>}
 */
export async function ask(name, request, signal) {
  const response = await post(name, asJson(request), signal);
  return name === 'checkpoint' ? connected(response.blob(), signal) : JSON.parse(await connected(response.text(), signal));
}

/**
 * @param {string} name
 * @param {any} request
 * @param {AbortSignal} signal
 * @param {(report: any) => void} onReport
 */
export async function follow(name, request, signal, onReport) {
  const { body } = await post(name, asJson(request), signal);
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let unread = ''; reader; ) {
    const { value, done } = await connected(reader.read(), signal);
    if (done) break;
    const lines = (unread + value).split('\n');
    unread = lines.pop() ?? '';
    for (const line of lines.map((text) => JSON.parse(text))) {
      onReport(line.report);
      if (line.done) return;
    }
  }
  throw new Error('The server failed at this request.');
}

/**
 * @param {{start: string, players: number, events: number}} request
 * @param {Blob} body
 * @param {AbortSignal} signal
 * @returns {Promise<any>}
 */
export async function open({ start, players, events }, body, signal) {
  const query = new URLSearchParams({ start, players: `${players}`, events: `${events}` });
  return JSON.parse(await connected((await post(`open?${query}`, body, signal)).text(), signal));
}

/**
 * @param {string} path
 * @param {Blob} body
 * @param {AbortSignal} signal
 */
async function post(path, body, signal) {
  const response = await connected(fetch(`/api/${path}`, { method: 'POST', body, signal }), signal);
  if (response.ok) return response;
  if (GATEWAY_STATUSES.includes(response.status)) throw new Unavailable(AWAY);
  const cause = await connected(response.text(), signal);
  throw response.status === BUSY_STATUS ? new Unavailable(cause) : new Error(cause);
}

/**
 * A step that needs the connection. Once it is aborted, its outcome is stale and is not given.
 * @template T
 * @param {Promise<T>} step
 * @param {AbortSignal} signal
 */
async function connected(step, signal) {
  try {
    return await step;
  } catch (cause) {
    throw new Unavailable(AWAY, { cause });
  } finally {
    signal.throwIfAborted();
  }
}
