/**
 * Opening what is pasted or chosen, and reading it again when the start is switched.
 * @import {Limits, ListedGame, NamedGame} from './api.js'
 * @import {Source} from './file-store.js'
 */

import { tell } from './banners.js';
import { find, onClicks, onFiles, part } from './dom.js';
import { Library } from './library.js';
import { loadFiles, storeFiles } from './file-store.js';
import { isNameList, nameLists, nextList, readSources, sourcesOf } from './sources.js';
import { bindStart, chosenStart } from './start.js';
import { Task } from './tasks.js';

/** Longer text is kept with the list, whose storage has room for it. */
const MAX_ORIGIN = 20_000;

/**
 * @typedef {string | number | null} Origin What a game was read from: text, or a place in the list.
 *
 * @typedef {object} Page
 * @property {Limits} limits
 * @property {Omit<import('./library.js').Page, 'onChoice' | 'mostGames'>} library
 * @property {(link: URLSearchParams) => void} onLink An address of this page was pasted.
 * @property {string} list The key of this tab's files.
 * @property {(list: string) => void} onList It has other files.
 * @property {() => Origin} origin Of the game on the board.
 * @property {(game: NamedGame, origin: Origin) => void} onGame Another game is chosen.
 * @property {(game: NamedGame) => void} onReread The same game has other colours or names.
 */

export class Opener {
  #opening = new Task();
  #restoring = new Task();
  /** @type {Source[]} */
  #sources = [];
  #page;
  library;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
    this.library = new Library({ ...page.library, onChoice: page.onGame, mostGames: page.limits.most_games });
    bindStart('start-of-moves', 'tournament', () => this.#reread());
    part('paste-form').addEventListener('submit', (event) => {
      event.preventDefault();
      this.#paste(find('paste', HTMLTextAreaElement).value);
    });
    onFiles('file', (files) => this.#openFiles(files));
    onClicks({ 'library-close': () => this.#keep(nameLists(this.#sources), { games: [], warnings: [] }) });
    this.#restoring.run(async (signal) => {
      this.#sources = await loadFiles(page.list);
      await this.#rereadList(signal);
    });
  }

  /**
   * @param {string} text
   * @param {AbortSignal} signal
   */
  async #readText(text, signal) {
    const sources = await sourcesOf([new File([text], '')], this.#page.limits.record_bytes);
    return { sources, ...(await readSources(sources, chosenStart(), signal)) };
  }

  /** @param {string} text */
  #paste(text) {
    this.#opening.run(async (signal) => {
      if (text.trim() === '') return this.#page.onGame(emptyGame(), '');
      const query = text.trim().match(/^https?:\/\/\S*?\?(\S*\b(start|moves)=\S*)$/)?.[1];
      if (query) return this.#page.onLink(new URLSearchParams(query));
      const read = await this.#readText(text, signal);
      const isListed = read.games.length > 1 || text.length > MAX_ORIGIN;
      if (isListed) await this.#keep([...nameLists(this.#sources), ...read.sources], read);
      this.#page.onGame(read.games[0], isListed ? 0 : text);
      if (!isListed) part('skipped').textContent = read.warnings.join('\n');
    });
  }

  /** @param {File[]} files */
  #openFiles(files) {
    this.#opening.run(async (signal) => {
      const sources = nextList(this.#sources, await sourcesOf(files, this.#page.limits.record_bytes));
      if (sources.every(isNameList)) {
        await this.#keep(sources, { games: [], warnings: [] });
        return tell('These names are kept. Now open a .wtb file.');
      }
      const read = await readSources(sources, chosenStart(), signal);
      await this.#keep(sources, read);
      this.#page.onGame(read.games[0], 0);
    });
  }

  /**
   * @param {Source[]} sources
   * @param {{games: ListedGame[], warnings: string[]}} read
   */
  async #keep(sources, { games, warnings }) {
    this.#restoring.cancel();
    this.#sources = sources;
    this.#page.onList(await storeFiles('games', sources));
    this.library.forget();
    this.library.show(games, warnings);
  }

  /** @param {AbortSignal} signal */
  async #rereadList(signal) {
    if (this.#sources.every(isNameList)) return [];
    const { games, warnings } = await readSources(this.#sources, chosenStart(), signal);
    this.library.show(games, warnings);
    return games;
  }

  /** Records that name their start come out as before. */
  #reread() {
    const origin = this.#page.origin();
    /** @param {NamedGame | undefined} game */
    const update = (game) => game && origin === this.#page.origin() && this.#page.onReread(game);
    this.#restoring.run(async (signal) => {
      const games = await this.#rereadList(signal);
      if (typeof origin === 'number') update(games[origin]);
    });
    if (typeof origin !== 'string') return;
    this.#opening.run(async (signal) => {
      update(origin === '' ? { ...emptyGame(), start: chosenStart() } : (await this.#readText(origin, signal)).games[0]);
    });
  }
}

/** @returns {NamedGame} */
export function emptyGame() {
  // The tournament start is the switch's default, and a new game begins with light.
  return { start: chosenStart().replace('tournament', 'standard'), moves: '', names: { light: '', dark: '' } };
}
