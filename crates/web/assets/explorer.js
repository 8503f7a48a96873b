/**
 * The table of a position's moves, and the games that lead on from it.
 * @import {Position} from './api.js'
 * @import {ExploredMove, Exploration, Whose} from './study-calls.js'
 */

import { make, makeButton, part } from './dom.js';
import { pageAddress } from './host.js';
import { describeGame } from './library.js';
import { askStudy, material } from './study-calls.js';
import { Task } from './tasks.js';
import { counted, percent, signed } from './words.js';

/** @typedef {{board: string, whose: Whose}} Question */

export class Explorer {
  #listing = new Task();
  /** @type {Question} */
  #question = { board: '', whose: 'all' };
  /** The move whose games are listed, unless all are. @type {string | null} */
  #listed = null;
  #onMove;

  /** @param {(square: string) => void} onMove */
  constructor(onMove) {
    this.#onMove = onMove;
  }

  /**
   * Shows a position, and gives what was found of its moves.
   * @param {Position} position
   * @param {Whose} whose
   * @param {AbortSignal} signal
   */
  async show({ board }, whose, signal) {
    const listed = board === this.#question.board ? this.#listed : null;
    const found = await askStudy('explore', { board, whose, listed, skip: 0 }, signal);
    this.#listing.cancel();
    [this.#question, this.#listed] = [{ board, whose }, listed];
    const focused = [...part('explored').querySelectorAll('button')].findIndex((one) => one === document.activeElement);
    part('explorer').hidden = found.moves.length === 0;
    part('explorer').classList.toggle('has-games', material.files.length > 0);
    part('explored').replaceChildren(...found.moves.map((move) => this.#row(move)));
    if (focused >= 0) part('explored').querySelector('button')?.focus({ preventScroll: true });
    this.#showGames(found, 0);
    return found.moves;
  }

  /** @param {ExploredMove} explored */
  #row({ move, opening, book, games, wins, draws, losses, score }) {
    const play = makeButton(() => this.#onMove(move), { 'data-move': move }, move, make('small', {}, opening ?? ''));
    const attributes = { class: 'count', 'data-listed': move, 'aria-label': `List the ${counted(games, 'game')} with ${move}` };
    const count = games > 0 ? makeButton(() => this.#list(move === this.#listed ? null : move, 0), attributes, games.toLocaleString('en')) : '';
    const shares = [wins, draws, losses].map((number) => make('i', { '--games': String(number) }));
    const bar = make('span', { class: 'outcomes', role: 'img', 'aria-label': `${wins} won, ${draws} drawn, ${losses} lost` }, ...shares);
    return make(
      'tr',
      {},
      make('td', {}, play),
      make('td', {}, book ? signed(book) : '–'),
      make('td', { class: 'played' }, count),
      make('td', { class: 'played' }, ...(score === null ? [] : [percent(score), bar])),
    );
  }

  /**
   * @param {string | null} listed
   * @param {number} skip
   */
  #list(listed, skip) {
    this.#listing.run(async (signal) => {
      const found = await askStudy('explore', { ...this.#question, listed, skip }, signal);
      this.#listed = listed;
      this.#showGames(found, skip);
      /** @type {HTMLElement | undefined} */ (part('games').children[skip])?.focus();
    });
  }

  /**
   * @param {Exploration} found
   * @param {number} skip How many are on show already.
   */
  #showGames({ games, listed }, skip) {
    const rows = games.map(({ file, number, ply, game }) => {
      const { start, moves, names, event, date, out_of_time } = game;
      const link = { start, moves, ...names, event, date, out_of_time: out_of_time ?? '', ply: String(ply) };
      return make('a', { class: 'button', href: pageAddress('review', link) }, ...describeGame(game, `${material.files[file]?.name} no. ${number}`));
    });
    const shown = skip + rows.length;
    const more = shown < listed ? [makeButton(() => this.#list(this.#listed, shown), { class: 'more' }, 'Show more')] : [];
    part('games').replaceChildren(...[...part('games').children].slice(0, skip), ...rows, ...more);
    part('sightings').hidden = listed === 0;
    part('found').textContent = `${listed.toLocaleString('en')} ${this.#listed ? `with ${this.#listed}` : 'from here'}, the last first`;
    for (const count of part('explored').querySelectorAll('.count')) count.ariaPressed = String(count.getAttribute('data-listed') === this.#listed);
  }
}
