/** The pages' calls over HTTP, to `flipside serve`. */

import { Unavailable } from './host.js';

const AWAY = 'Flipside does not answer. Is `flipside serve` still running?';
/** What a proxy in front of the server says when that is away. */
const GATEWAY_STATUSES = [502, 504];
const BUSY_STATUS = 503;
const BINARY_ANSWERS = ['checkpoint', 'grow'];

/** @param {object} request */
const asJson = (request) => new Blob([JSON.stringify(request)], { type: 'application/json' });

/**
 * @param {string} name
 * @param {any} request
 * @param {AbortSignal} signal
 * @returns {Promise<any>}
 */
export async function ask(name, request, signal) {
  return read(name, await post(name, asJson(request), signal), signal);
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
 * A call that comes with a file.
 * @param {string} name
 * @param {object} request
 * @param {Blob} body
 * @param {AbortSignal} signal
 * @returns {Promise<any>}
 */
export async function upload(name, request, body, signal) {
  const query = new URLSearchParams(Object.entries(request).map(([key, value]) => [key, String(value)]));
  return read(name, await post(`${name}?${query}`, body, signal), signal);
}

/**
 * @param {string} name
 * @param {Response} response
 * @param {AbortSignal} signal
 */
async function read(name, response, signal) {
  return BINARY_ANSWERS.includes(name) ? connected(response.blob(), signal) : JSON.parse(await connected(response.text(), signal));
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
