/** The runs and nets that the browser keeps. What it refuses to store stays in this page's memory. */

import { clearProblem, reportProblem } from '../banners.js';
import { transact } from '../database.js';

const NETS = { name: 'flipside-nets', version: 1, store: 'entries' };
const REFUSED =
  'The browser’s storage is full or forbidden, so leaving this page would lose the newest nets. Download one first, or delete a run.';

/**
 * An entry's key is `run/NAME`, `state/NAME`, `stage/NAME@GENERATION` or `file/NAME`.
 * @typedef {object} StoredRun
 * @property {string} name
 * @property {number} changed
 * @property {boolean} open Whether it is not finished.
 * @property {{generation: number, seconds: number}[]} metrics
 * @property {{generation: number, seconds: number}[]} stages Those whose nets are kept, the oldest first.
 */

/** By key. `undefined` stands for a deletion. @type {Map<string, unknown>} */
const unstored = new Map();
let isRefused = false;

/**
 * Writes all of these or none, along with any that were refused before.
 * @param {[string, unknown][]} entries
 */
export async function write(entries) {
  for (const [key, value] of entries) unstored.set(key, value);
  const all = [...unstored];
  try {
    await transact(NETS, 'readwrite', (store) => all.forEach(([key, value]) => (value ? store.put(value, key) : store.delete(key))));
    for (const [key, value] of all) if (unstored.get(key) === value) unstored.delete(key);
    isRefused = false;
    clearProblem(unstored);
  } catch {
    isRefused = true;
    reportProblem(unstored, REFUSED, () => write([]));
  }
}

/**
 * Deletes by itself, which may make room for what was refused.
 * @param {string[]} keys
 */
export async function remove(keys) {
  await transact(NETS, 'readwrite', (store) => keys.forEach((key) => store.delete(key))).catch(() => null);
  for (const key of keys) unstored.delete(key);
  if (unstored.size > 0) await write([]);
}

/**
 * @param {string} key
 * @returns {Promise<any>}
 */
export async function read(key) {
  return unstored.has(key) ? unstored.get(key) : transact(NETS, 'readonly', (store) => store.get(key)).catch(() => undefined);
}

/**
 * The names of all entries of a kind, in their order.
 * @param {'run' | 'file'} kind
 */
export async function names(kind) {
  /** @type {string[]} */
  const stored = (await transact(NETS, 'readonly', (store) => store.getAllKeys()).catch(() => null)) ?? [];
  const keys = [...new Set([...stored, ...unstored.keys()])].filter((key) => key.startsWith(`${kind}/`));
  return keys.map((key) => key.slice(kind.length + 1)).sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
}

/** @returns {Promise<StoredRun[]>} */
export async function storedRuns() {
  return (await Promise.all((await names('run')).map((name) => read(`run/${name}`)))).filter(Boolean);
}

addEventListener('beforeunload', (event) => isRefused && unstored.size > 0 && event.preventDefault());
