/**
 * Files that the person opened, kept across reloads. They are too large for the other storage.
 * Each list has a key of its own, which its tab remembers.
 */

import { tell } from './banners.js';
import { transact } from './database.js';

/** @typedef {{name: string, bytes: ArrayBuffer}} Source A file's contents. Pasted text has no name. */

const FILES = { name: 'flipside', version: 1, store: 'sources' };
/** No tab says when it has closed for good, so the latest lists of each kind stay. */
const LISTS_KEPT = 20;

/**
 * @param {string} key
 * @returns {Promise<Source[]>}
 */
export async function loadFiles(key) {
  // Where storage is switched off, nothing was kept.
  const sources = await transact(FILES, 'readonly', (store) => store.get(key)).catch(() => null);
  if (!sources && key.includes('.')) tell('The browser no longer has this tab’s files. Open them again.');
  return sources ?? [];
}

/**
 * @param {'games' | 'openings'} kind
 * @param {Source[]} sources
 * @returns {Promise<string>} The list's key.
 */
export async function storeFiles(kind, sources) {
  if (sources.length === 0) return '';
  const key = `${kind}.${Date.now()}${Math.random()}`;
  await transact(FILES, 'readwrite', (store) => {
    const keys = store.getAllKeys(IDBKeyRange.bound(`${kind}.`, `${kind}/`));
    keys.onsuccess = () => keys.result.slice(0, 1 - LISTS_KEPT).forEach((old) => store.delete(old));
    return store.put(sources, key);
  }).catch(() => tell('The browser has no room for this list, so a reload will forget it.'));
  return key;
}
