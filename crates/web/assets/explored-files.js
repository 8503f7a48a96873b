/**
 * The files whose games are explored, and whose moves count.
 * @import {Source} from './file-store.js'
 * @import {Whose} from './study-calls.js'
 */

import { tell } from './banners.js';
import { bindRadios, button, input, onClicks, onFiles, part } from './dom.js';
import { loadFiles, newKey, storeFiles } from './file-store.js';
import { isNameList, nameLists, nextList, readEach, sourcesOf } from './sources.js';
import { material, send, setFiles } from './study-calls.js';
import { Task } from './tasks.js';
import { counted } from './words.js';

const SUGGESTIONS = 20;

/** @typedef {{list: string, player: string, whose: string}} Kept What outlasts a reload. It is changed in place. */

export class ExploredFiles {
  #reading = new Task();
  /** @type {Source[]} */
  #sources = [];
  /** @type {string[]} */
  #players = [];
  #kept;
  #onChange;

  /**
   * @param {Kept} kept
   * @param {number} mostBytes
   * @param {() => void} onChange
   */
  constructor(kept, mostBytes, onChange) {
    this.#kept = kept;
    this.#onChange = onChange;
    onFiles('file', (files) => this.#reading.run(async (signal) => this.#open(nextList(this.#sources, await sourcesOf(files, mostBytes)), signal)));
    onClicks({ 'files-close': () => this.#reading.run((signal) => this.#open(nameLists(this.#sources), signal)) });
    input('player').value = kept.player;
    input('player').addEventListener('input', () => {
      kept.player = input('player').value;
      this.#suggest();
      onChange();
    });
    bindRadios('whose', kept.whose, (whose) => {
      kept.whose = whose;
      onChange();
    });
  }

  /** Reads the files that this tab had. */
  restore() {
    return this.#reading.run(async (signal) => this.#read(await loadFiles(this.#kept.list), signal));
  }

  /** @returns {Whose} */
  get whose() {
    const name = this.#kept.player.trim();
    if (name === '' || material.files.length === 0) return 'all';
    return this.#kept.whose === 'against' ? { against: name } : { by: name };
  }

  /** Whether a name is typed that no game has. */
  get isPlayerUnknown() {
    const name = this.#kept.player.trim().toLowerCase();
    return this.whose !== 'all' && !this.#players.some((player) => player.trim().toLowerCase() === name);
  }

  /**
   * @param {Source[]} sources
   * @param {AbortSignal} signal
   */
  async #open(sources, signal) {
    const hadGames = material.files.length > 0;
    await this.#read(sources, signal);
    this.#kept.list = await storeFiles('explored', sources);
    if (!hadGames && material.files.length === 0) tell('These names are kept. Now open a .wtb file.');
    this.#onChange();
  }

  /**
   * Nothing changes unless one of them can be read.
   * @param {Source[]} sources
   * @param {AbortSignal} signal
   */
  async #read(sources, signal) {
    /** @type {{key: string, name: string, count: number, players: string[]}[]} */
    const files = [];
    /** @type {Parameters<typeof readEach>[2]} */
    const read = async (parts, name) => {
      const key = newKey('file');
      const { warnings, ...kept } = await send({ key, is_book: false }, parts, signal);
      files.push({ key, name, ...kept });
      return warnings;
    };
    const warnings = sources.every(isNameList) ? [] : await readEach(sources, signal, read);
    this.#sources = sources;
    this.#players = [...new Set(files.flatMap(({ players }) => players))].sort();
    setFiles(files);
    const games = files.reduce((sum, { count }) => sum + count, 0);
    part('game-count').textContent = games > 0 ? `${counted(games, 'game')} in ${counted(files.length, 'file')}` : '';
    part('file-warnings').textContent = warnings.join('\n');
    button('files-close').hidden = part('filter').hidden = games === 0;
    this.#suggest();
  }

  #suggest() {
    const typed = this.#kept.player.trim().toLowerCase();
    const found = this.#players.filter((player) => player.toLowerCase().includes(typed));
    part('players').replaceChildren(...found.slice(0, SUGGESTIONS).map((player) => new Option(player)));
  }
}
