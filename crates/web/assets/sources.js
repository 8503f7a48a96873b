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
 * The list after more files were chosen. WTHOR's names may come before its games or after them, and serve all of its files.
 * @param {Source[]} earlier
 * @param {Source[]} chosen
 */
export function nextList(earlier, chosen) {
  const games = (chosen.every(isNameList) ? earlier : chosen).filter((one) => !isNameList(one));
  return [...nameLists([...earlier, ...chosen]), ...games];
}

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
  /** @type {ListedGame[]} */
  const games = [];
  const warnings = await readEach(sources, signal, async (parts) => {
    if (games.length >= MAX_GAMES) throw new Error(`Not read, as the list has ${games.length} games already.`);
    const read = await openRecord(parts, start, signal);
    games.push(...read.games);
    return read.skipped;
  });
  return { games, warnings };
}

/**
 * Hands each file of games to `read`, with the names that it needs, and gathers what that warns of or throws.
 * It fails if none can be read.
 * @param {Source[]} sources
 * @param {AbortSignal} signal
 * @param {(parts: import('./api.js').Parts, name: string) => Promise<string[]>} read
 */
export async function readEach(sources, signal, read) {
  const [players, events] = [isPlayers, isEvents].map((isKind) => new Blob([sources.findLast(isKind)?.bytes ?? '']));
  let hasGames = false;
  /** @type {string[]} */
  const warnings = [];
  for (const source of sources.filter((one) => !isNameList(one))) {
    const warn = (/** @type {string} */ text) => warnings.push(source.name ? `${source.name}: ${text}` : text);
    try {
      const parts = { record: new Blob([source.bytes]), ...(needsNames(source) && { players, events }) };
      (await read(parts, source.name)).forEach(warn);
      hasGames = true;
    } catch (error) {
      if (signal.aborted || error instanceof Unavailable || !(error instanceof Error)) throw error;
      warn(error.message);
    }
  }
  if (!hasGames) throw new Error(warnings[0] ?? 'These files hold only names. Open a .wtb file with them.');
  return warnings;
}
