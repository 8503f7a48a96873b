/** The board. @import {Opinion, Position} from './api.js' */

import { announce, make, part } from './dom.js';
import { percent, signed, whyIllegal } from './words.js';

const COLUMNS = [...'abcdefgh'];
const ROWS = [...'12345678'];
export const NAMES = ROWS.flatMap((row) => COLUMNS.map((column) => column + row));
/** @type {Record<string, string>} */
const DISCS = { O: 'light', X: 'dark', '-': 'empty' };
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @typedef {object} Marks
 * @property {(square: string) => void} [onMove] With this, the legal moves are shown and can be chosen.
 * @property {(square: string) => void} [onSquare] Takes every square, whatever the rules say.
 * @property {string} [whyIdle] The answer to a click while there is neither.
 * @property {string | null} [best]
 * @property {string | null} [wrong] A bad move that was played from here.
 * @property {Opinion[]} [opinions]
 * @property {string} [placed] A move whose flips are not yet known.
 */

export class Board {
  #squares = NAMES.map((name) =>
    make(
      'div',
      { class: 'square', role: 'gridcell', tabindex: name === 'd3' ? '0' : '-1', 'data-square': name },
      make('span', { class: 'disc' }),
      make('span', { class: 'opinion' }),
    ),
  );

  #grid = make(
    'div',
    { class: 'grid', role: 'grid', 'aria-label': 'Board. Arrow keys choose a square, and Enter plays it.' },
    ...ROWS.map((_, row) => make('div', { role: 'row' }, ...this.#squares.slice(row * 8, row * 8 + 8))),
  );

  /** @type {{position: Position, marks: Marks} | null} */
  #shown = null;

  constructor(holder = 'board') {
    part(holder).append(
      make('div', { class: 'frame' }, coordinates('columns', COLUMNS), coordinates('rows', ROWS), this.#grid),
    );
    this.#squares.forEach((square, index) => {
      const choose = () => this.#choose(index);
      square.addEventListener('click', choose);
      // A click leaves the focus alone, so the arrow keys keep the meaning that they had.
      square.addEventListener('mousedown', (event) => event.preventDefault());
      square.addEventListener('keydown', (event) => {
        if (event.key in ARROWS) this.#moveFocus(index, ARROWS[event.key]);
        else if (event.key === 'Enter' || event.key === ' ') choose();
        else return;
        event.preventDefault();
      });
    });
  }

  /**
   * Shows the last of these positions. The ones before it tell which disc was placed last.
   * @param {Position[]} history
   * @param {Marks} marks
   */
  show(history, marks) {
    const { onMove, onSquare, best, wrong, placed, opinions = [] } = marks;
    const position = history[history.length - 1];
    if (position.board !== this.#shown?.position.board) document.getElementById('illegal')?.replaceChildren();
    this.#shown = { position, marks };
    this.#grid.classList.toggle('editable', Boolean(onSquare));
    const last = NAMES.indexOf(placed ?? history.findLast(({ played }) => played !== 'pass')?.played ?? '');
    this.#grid.dataset.toMove = position.to_move;
    this.#squares.forEach((square, index) => {
      const name = NAMES[index];
      const disc = name === placed ? position.to_move : DISCS[position.board[index]];
      const legal = Boolean(onMove) && position.legal.includes(name);
      const opinion = opinions.find(({ move }) => move === name);
      const classes = { legal, last: index === last, best: name === best, wrong: name === wrong, noted: !!opinion };
      for (const [mark, on] of Object.entries(classes)) square.classList.toggle(mark, on);
      // Flips spread outwards from the new disc.
      square.style.setProperty('--distance', String(last < 0 ? 0 : distance(index, last)));
      square.dataset.disc = disc;
      const prior = opinion?.prior === undefined ? '' : percent(opinion.prior);
      if (opinion) {
        square.style.setProperty('--prior', String(opinion.prior ?? 1));
        square.lastElementChild?.replaceChildren(`${signed(opinion)} `, make('small', {}, prior));
      }
      const label = [
        name,
        disc,
        legal && 'legal move',
        classes.last && 'last move',
        classes.best && 'best move',
        classes.wrong && 'the move that was played',
        opinion && `${opinion.margin === null ? 'share of the points' : 'lead in discs'}${prior && ' and prior'}: ${signed(opinion)} ${prior}`.trim(),
      ];
      square.setAttribute('aria-label', label.filter(Boolean).join(', '));
    });
  }

  /** @param {number} index */
  #choose(index) {
    if (!this.#shown) return;
    const [square, { position, marks }] = [NAMES[index], this.#shown];
    announce(part('illegal'), '');
    if (marks.onSquare) marks.onSquare(square);
    else if (!marks.onMove) announce(part('illegal'), marks.whyIdle ?? '');
    else if (position.legal.includes(square)) marks.onMove(square);
    else announce(part('illegal'), whyIllegal(position, square, position.board[index] !== '-'));
  }

  /**
   * @param {number} from
   * @param {[number, number]} step
   */
  #moveFocus(from, [across, down]) {
    const to = NAMES.indexOf(COLUMNS[(from % 8) + across] + ROWS[(from >> 3) + down]);
    if (to < 0) return;
    this.#squares.forEach((square, index) => (square.tabIndex = index === to ? 0 : -1));
    this.#squares[to].focus();
  }
}

/**
 * @param {string} side
 * @param {string[]} labels
 */
function coordinates(side, labels) {
  const attributes = { class: `coordinates ${side}`, 'aria-hidden': 'true' };
  return make('div', attributes, ...labels.map((label) => make('span', {}, label)));
}

/**
 * The steps of a king between two squares.
 * @param {number} a
 * @param {number} b
 */
function distance(a, b) {
  return Math.max(Math.abs((a % 8) - (b % 8)), Math.abs((a >> 3) - (b >> 3)));
}
