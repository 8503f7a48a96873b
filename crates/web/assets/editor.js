/**
 * Setting up a position by hand.
 * @import {Position} from './api.js'
 * @import {Board} from './board.js'
 */

import { NAMES } from './board.js';
import { announce, bindRadios, checkRadio, closeOnEscape, onClicks, part, showMode } from './dom.js';
import { showSeats } from './seats.js';

/**
 * @typedef {object} Page
 * @property {() => string} draft The board so far: 64 squares, a space and the side to move.
 * @property {(draft: string | null) => void} onChange With `null`, the person has given up.
 * @property {(board: string) => void} onDone
 */

export class Editor {
  #tool = 'O';
  #board;
  #page;

  /**
   * @param {Board} board
   * @param {Page} page
   */
  constructor(board, page) {
    this.#board = board;
    this.#page = page;
    bindRadios('tool', this.#tool, (tool) => (this.#tool = tool));
    bindRadios('mover', '', (mover) => page.onChange(page.draft().slice(0, -1) + mover));
    onClicks({
      'editor-clear': () => page.onChange('-'.repeat(64) + page.draft().slice(64)),
      'editor-cancel': () => page.onChange(null),
      'editor-done': () => page.onDone(page.draft()),
    });
    closeOnEscape('editor-cancel');
  }

  draw() {
    const draft = this.#page.draft();
    const count = (/** @type {string} */ disc) => [...draft.slice(0, 64)].filter((one) => one === disc).length;
    /** @type {Position} */
    const position = {
      board: draft,
      to_move: draft.endsWith('O') ? 'light' : 'dark',
      discs: { light: count('O'), dark: count('X') },
      ...{ legal: [], played: null, moves: '', opening: null, result: null },
    };
    showMode('editor');
    checkRadio('mover', draft.slice(-1));
    this.#board.show([position], { onSquare: (square) => this.#place(NAMES.indexOf(square)) });
    showSeats(position);
    announce(part('status'), 'Click a square to place a disc, and again to take it away.');
  }

  /** @param {number} index */
  #place(index) {
    const squares = [...this.#page.draft()];
    squares[index] = squares[index] === this.#tool ? '-' : this.#tool;
    this.#page.onChange(squares.join(''));
  }
}
