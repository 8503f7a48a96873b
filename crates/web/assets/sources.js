/**
 * From files and pasted text to games.
 * @import {ListedGame} from './api.js'
 * @import {Source} from './file-store.js'
 */

import { openRecord } from './api.js';
import { Unavailable } from './host.js';

/** `docs/browser.md` states these. */
const MAX_FILES = 100;
const MAX_GAMES = 50_000;

/** @param {Source} source */
const isPlayers = ({ name }) => /\.jou$/i.test(name);
/** @param {Source} source */
const isEvents = ({ name }) => /\.trn$/i.test(name);
/** Whether this is one of WTHOR's two lists of names. @param {Source} source */
export const isNameList = (source) => isPlayers(source) || isEvents(source);
/** The latest of each of those lists. @param {Source[]} sources */
export const nameLists = (sources) => [isPlayers, isEvents].flatMap((isKind) => sources.findLast(isKind) ?? []);
/** @param {Source} source */
const needsNames = ({ name }) => /\.wtb$/i.test(name);

/**
 * @param {File[]} files
 * @param {number} mostBytes The server's limit. Its own refusal can be lost while a browser is still sending.
 * @returns {Promise<Source[]>}
 */
export async function sourcesOf(files, mostBytes) {
  if (files.length > MAX_FILES) throw new Error(`Open at most ${MAX_FILES} files at once.`);
  const large = files.find(({ size }) => size > mostBytes);
  if (large) throw new Error(`${large.name || 'The text'} is too large: Flipside takes at most ${mostBytes >> 20} MB.`);
  return Promise.all(files.map(async (file) => ({ name: file.name, bytes: await file.arrayBuffer() })));
}

/**
 * The games of all that can be read, of which there is at least one, and a warning for the rest.
 * @param {Source[]} sources
 * @param {string} start Where a bare transcript begins.
 * @param {AbortSignal} signal
 */
export async function readSources(sources, start, signal) {
  const [players, events] = [isPlayers, isEvents].map((isKind) => new Blob([sources.findLast(isKind)?.bytes ?? '']));
  /** @type {ListedGame[]} */
  const games = [];
  /** @type {string[]} */
  const warnings = [];
  for (const source of sources.filter((one) => !isNameList(one))) {
    const warn = (/** @type {string} */ text) => warnings.push(source.name ? `${source.name}: ${text}` : text);
    try {
      if (games.length >= MAX_GAMES) throw new Error(`Not read, as the list has ${games.length} games already.`);
      const parts = { record: new Blob([source.bytes]), ...(needsNames(source) && { players, events }) };
      const read = await openRecord(parts, start, signal);
      games.push(...read.games);
      read.skipped.forEach(warn);
    } catch (error) {
      if (signal.aborted || error instanceof Unavailable || !(error instanceof Error)) throw error;
      warn(error.message);
    }
  }
  if (games.length === 0) throw new Error(warnings[0] ?? 'These files hold only names. Open a .wtb file with them.');
  return { games, warnings };
}
