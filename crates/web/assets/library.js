/**
 * The list of games from the files that were opened last, with its search and its summary.
 * @import {ListedGame, PlayerSummary} from './api.js'
 */

import { follow } from './api.js';
import { button, chip, input, make, makeButton, onClicks, part } from './dom.js';
import { playerRow } from './summary.js';
import { Task } from './tasks.js';
import { counted, readableDate } from './words.js';

/** Rows are made this many at a time, since a file may hold thousands. */
const PAGE = 100;

/** @typedef {{game: ListedGame, index: number, text: string}} Entry */

/**
 * @typedef {{caption: string, players: PlayerSummary[]}} Summary
 * @typedef {object} Page
 * @property {(game: ListedGame, index: number) => void} onChoice
 * @property {() => {id: string, name: string}} net The one that reviews.
 * @property {number} mostGames What is summed up at once.
 * @property {{search: string, summary: Summary | null}} kept What outlasts a reload. It is changed in place.
 * @property {() => void} onKept
 */

/** Text as a search compares it, without case or accents. @param {string} text */
const plain = (text) => text.normalize('NFKD').replace(/\p{M}/gu, '').replace(/–/g, '-').toLowerCase();

/**
 * What a row of a list says of a game.
 * @param {ListedGame} game
 * @param {string} place
 */
export function describeGame({ names, result, event, date, moves }, place) {
  const players = [chip('dark'), ` ${names.dark || 'Dark'} `, make('br'), chip('light'), ` ${names.light || 'Light'}`];
  const opening = moves ? `${moves.slice(0, 16)}${moves.length > 16 ? '…' : ''}` : 'A position';
  const title = make('span', {}, ...(names.dark || names.light ? players : [opening]));
  return [title, make('b', {}, result), make('small', {}, [place, event, readableDate(date)].filter(Boolean).join(' · '))];
}

export class Library {
  #summing = new Task(() => this.#showSumming(!this.#summing.hasGivenUp));
  #isSumming = false;
  /** @type {Entry[]} */
  #entries = [];
  /** The place of the game on the board. @type {number | null} */
  #chosen = null;
  #page;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
    input('search').addEventListener('input', () => {
      page.kept.search = input('search').value;
      page.onKept();
      this.#list();
    });
    onClicks({ 'sum-up': () => (this.#isSumming ? this.#stopSumming() : this.#sumUp()) });
  }

  /** Drops the search and the summary, which were another list's. */
  forget() {
    Object.assign(this.#page.kept, { search: '', summary: null });
    this.#page.onKept();
  }

  /**
   * @param {ListedGame[]} games
   * @param {string[]} warnings
   */
  show(games, warnings) {
    this.#entries = games.map((game, index) => {
      const { names, result, event, date } = game;
      return { game, index, text: plain([names.dark, names.light, result, event, date, readableDate(date)].join(' ')) };
    });
    part('library').hidden = games.length === 0;
    part('library-warnings').textContent = warnings.join('\n');
    this.#stopSumming();
    input('search').value = this.#page.kept.search;
    this.#showSummary();
    this.#list();
    const row = part('games').querySelector('[aria-current]');
    if (row instanceof HTMLElement) part('games').scrollTop = row.offsetTop - part('games').offsetTop;
  }

  /** @param {number | null} index */
  mark(index) {
    this.#chosen = index;
    for (const row of part('games').querySelectorAll('button')) {
      row.ariaCurrent = row.dataset.index === String(index) ? 'true' : null;
    }
  }

  /** The games that the search finds. */
  get found() {
    return this.#found().map(({ game }) => game);
  }

  #found() {
    const words = plain(input('search').value).split(/\s+/);
    return this.#entries.filter(({ text }) => words.every((word) => text.includes(word)));
  }

  #list() {
    const [found, all] = [this.#found(), this.#entries.length];
    part('found').textContent = `${found.length < all ? `${found.length.toLocaleString('en')} of ` : ''}${counted(all, 'game')}`;
    button('sum-up').disabled = found.length === 0 && !this.#isSumming;
    part('games').replaceChildren();
    this.#addRows(found, Math.max(PAGE, found.findIndex(({ index }) => index === this.#chosen) + 1));
  }

  /**
   * @param {Entry[]} unlisted
   * @param {number} count
   */
  #addRows(unlisted, count = PAGE) {
    const rows = unlisted.slice(0, count).map((entry) => this.#row(entry));
    const showMore = () => {
      more.remove();
      this.#addRows(unlisted.slice(count))?.focus();
    };
    const more = makeButton(showMore, { class: 'more' }, 'Show more');
    part('games').append(...rows, ...(unlisted.length > count ? [more] : []));
    this.mark(this.#chosen);
    return rows.at(0);
  }

  /** @param {Entry} entry */
  #row({ game, index }) {
    const choose = () => this.#page.onChoice(game, index);
    return makeButton(choose, { 'data-index': String(index) }, ...describeGame(game, `No. ${index + 1}`));
  }

  /** @param {boolean} isSumming */
  #showSumming(isSumming) {
    this.#isSumming = isSumming;
    button('sum-up').textContent = isSumming ? 'Stop summing up' : 'Sum up players';
  }

  #stopSumming() {
    this.#summing.cancel();
    this.#showSumming(false);
  }

  #showSummary() {
    const { caption = '', players = [] } = this.#page.kept.summary ?? {};
    part('summed').textContent = caption;
    part('summary').hidden = players.length === 0;
    part('summary').replaceChildren(
      ...players.map((one) => playerRow(one, [`${one.player} `, make('small', {}, counted(one.games, 'game'))])),
    );
  }

  #sumUp() {
    const [{ mostGames, kept, onKept }, net, search] = [this.#page, this.#page.net(), input('search').value.trim()];
    const games = this.found.map(({ start, moves, names }) => ({ start, moves, names }));
    this.#summing.run(async (signal) => {
      if (games.length > mostGames) throw new Error(`At most ${counted(mostGames, 'game')} are summed up: search for fewer.`);
      this.#showSumming(true);
      await follow('summary', { games, net: net.id }, signal, ({ games: done, players }) => {
        this.#summing.recovered();
        const cut = players.length > PAGE ? ` These are the ${PAGE} with most games: search for any other.` : '';
        const scope = `${counted(games.length, 'game')}${search ? ` found by “${search}”` : ''}`;
        kept.summary = { caption: `Reviewed ${done} of ${scope}, with ${net.name}.${cut}`, players: players.slice(0, PAGE) };
        onKept();
        this.#showSummary();
      });
      this.#showSumming(false);
    });
  }
}
