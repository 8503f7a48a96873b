/**
 * Files that the person opened, kept across reloads. They are too large for the other storage.
 * Each list has a key of its own, which its tab remembers.
 */

import { tell } from './banners.js';
import { transact } from './database.js';

/** @typedef {{name: string, bytes: ArrayBuffer}} Source A file's contents. Pasted text has no name. */

const FILES = { name: 'flipside', version: 1, store: 'sources' };
/** No tab says when it has closed for good, so the latest lists of each kind stay. */
const LISTS_KEPT = { games: 20, openings: 20, explored: 5 };

/** A later one sorts after an earlier one. @param {string} kind */
export const newKey = (kind) => `${kind}.${Date.now()}${Math.random()}`;
/** @param {string} kind */
const keysOf = (kind) => IDBKeyRange.bound(`${kind}.`, `${kind}/`);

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
 * @param {keyof typeof LISTS_KEPT} kind
 * @param {Source[]} sources
 * @returns {Promise<string>} The list's key.
 */
export async function storeFiles(kind, sources) {
  if (sources.length === 0) return '';
  const key = newKey(kind);
  await transact(FILES, 'readwrite', (store) => {
    const keys = store.getAllKeys(keysOf(kind));
    keys.onsuccess = () => keys.result.slice(0, 1 - LISTS_KEPT[kind]).forEach((old) => store.delete(old));
    return store.put(sources, key);
  }).catch(() => tell('The browser has no room for this list, so a reload will forget it.'));
  return key;
}

/** @typedef {Source & {key: string, net: string}} OwnBook With the id of the net that has grown it, if that is known. */

/**
 * The books of all tabs, none of which is dropped unasked.
 * @returns {Promise<OwnBook[]>}
 */
export async function loadBooks() {
  return (await transact(FILES, 'readonly', (store) => store.getAll(keysOf('book'))).catch(() => null)) ?? [];
}

/** Keeps a book, unless another tab has grown it further. @param {OwnBook} book */
export async function storeBook(book) {
  await transact(FILES, 'readwrite', (store) => {
    const stored = store.get(book.key);
    stored.onsuccess = () => stored.result?.bytes.byteLength > book.bytes.byteLength || store.put(book, book.key);
  }).catch(() => tell('The browser has no room for this book. Download it, or a reload will forget it.'));
}

/** @param {string} key */
export const deleteBook = (key) => transact(FILES, 'readwrite', (store) => store.delete(key));
