/**
 * Every game that was begun in any tab. Each has a key of its own, so that no tab overwrites another's.
 * @import {StoredGame} from './stored-game.js'
 */

import { tell } from './banners.js';
import { eachRemembered, keyOf } from './memory.js';
import { hasBegun, isStoredGame, newGame } from './stored-game.js';

const PREFIX = keyOf('game.');

/** The games that the browser has refused to store. @type {Map<string, StoredGame>} */
const unstored = new Map();

const newId = () => Math.random().toString(36).slice(2);

/**
 * @param {string} id
 * @returns {StoredGame | null}
 */
function read(id) {
  try {
    const stored = unstored.get(id) ?? JSON.parse(localStorage.getItem(PREFIX + id) ?? '{}');
    return isStoredGame(stored) ? { ...newGame(stored), id } : null;
  } catch {
    return null;
  }
}

/** @param {StoredGame} game */
function write(game) {
  try {
    localStorage.setItem(PREFIX + game.id, JSON.stringify(game));
    unstored.delete(game.id);
  } catch {
    if (!unstored.has(game.id)) tell('The browser does not store this game. Save it before you leave the page.');
    unstored.set(game.id, structuredClone(game));
  }
}

/**
 * Stores the game as it stands. If another tab has taken it elsewhere meanwhile, it becomes a game of its own.
 * @param {StoredGame} game
 */
export function keep(game) {
  const stored = read(game.id);
  if (stored && stored.changed !== game.changed) {
    if (stored.moves.startsWith(game.moves)) return;
    game.id = '';
  } else if (stored ? JSON.stringify(stored) === JSON.stringify(newGame(game)) : !hasBegun(game)) {
    return;
  }
  game.id ||= newId();
  game.changed = Math.max(Date.now(), game.changed + 1);
  write(game);
}

/**
 * The latest first.
 * @param {StoredGame} onBoard
 */
export function gamesBesides(onBoard) {
  const ids = new Set(unstored.keys());
  try {
    for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX)) ids.add(key.slice(PREFIX.length));
  } catch {
    // Storage is switched off.
  }
  const games = [...ids].flatMap((id) => read(id) ?? []).filter(hasBegun);
  return games.filter(({ id, moves }) => id !== onBoard.id || moves !== onBoard.moves).sort((a, b) => b.changed - a.changed);
}

/**
 * An id from a game's contents, so that all tabs give it the same.
 * @param {StoredGame} game
 */
export const idFromContents = ({ start, moves, human, date }) => [start, moves, human, date].join();

/** Releases 0.1.0 and 0.2.0 kept the games within the page's state. */
export function adoptOldGames() {
  eachRemembered('play', (state) => {
    if (state.bout?.id !== undefined) return;
    [state.bout, ...(Array.isArray(state.earlier) ? state.earlier : [])].forEach((old, age) => {
      const game = isStoredGame(old) ? newGame({ ...old, id: idFromContents(newGame(old)), changed: -age }) : null;
      if (game && hasBegun(game) && !read(game.id)) write(game);
    });
  });
}
