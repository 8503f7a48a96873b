/**
 * How to play, as five moves that the learner makes on the board.
 * @import {GameSpec, Position} from './api.js'
 * @import {Board} from './board.js'
 */

import { call } from './api.js';
import { announce, button, closeOnEscape, onClicks, part, revealBoard, showMode } from './dom.js';
import { showSeats } from './seats.js';
import { Task } from './tasks.js';

/** @type {(GameSpec & {title: string, task: string, goal?: string, outcome: string})[]} */
const LESSONS = [
  {
    title: 'Placing',
    start: 'standard',
    moves: '',
    task: 'Whoever has more discs at the end wins. You are light: trap a dark disc between two of yours. Try any dot.',
    outcome: 'The trapped disc is now yours. Every move must trap at least one.',
  },
  {
    title: 'Flipping',
    start: '-------- -------- ----XO-- --OOX--- --XXO--- ---XXO-- -------- -------- O',
    moves: '',
    task: 'A move flips every line that it traps: across, down and diagonally. Play on the ring.',
    goal: 'c6',
    outcome: 'Three lines flipped at once. Flipped discs do not go on to flip others.',
  },
  {
    title: 'Passing',
    start: 'tournament',
    moves: 'd3c3b3b2f5a3a1',
    task: 'A player who cannot trap anything must pass. Play on the ring, and leave dark without a move.',
    goal: 'c1',
    outcome: 'Dark passes, and you would go again. A player who has a move may not pass.',
  },
  {
    title: 'Corners',
    start: 'standard',
    moves: 'd3c3b3b2f5a3',
    task: 'Dark has played next to a corner, which gives it away. Take it.',
    goal: 'a1',
    outcome: 'No line can trap a corner, so it is yours for good, and so are the edges that you build from it.',
  },
  {
    title: 'The end',
    start: 'OOOOOOOO OXXXXXXO OXOOXXXO OXOXOXXO OXXOXOXO XXOXXXXO XOXXXXXO OXXXXXX- O',
    moves: '',
    task: 'The game ends when neither side can move, and more discs wins. You are behind: make the last move.',
    goal: 'h8',
    outcome: 'You win. Only the final count matters, so do not hurry to flip many discs early.',
  },
];

export class Lessons {
  #loading = new Task();
  #board;
  #onEnd;
  /** The lesson on the board. @type {number | null} */
  #index = null;

  /**
   * @param {Board} board
   * @param {() => void} onEnd
   */
  constructor(board, onEnd) {
    this.#board = board;
    this.#onEnd = onEnd;
    onClicks({
      learn: () => this.#show(0),
      'lesson-next': () => this.#show((this.#index ?? 0) + 1),
      'lesson-back': () => this.#show((this.#index ?? 1) - 1),
      'lesson-close': () => this.#close(),
    });
    closeOnEscape('lesson-close');
  }

  get isOpen() {
    return this.#index !== null;
  }

  #close() {
    this.#loading.cancel();
    this.#index = null;
    this.#onEnd();
    button('learn').focus({ preventScroll: true });
  }

  /**
   * @param {number} index
   * @param {string} [move] The learner's.
   */
  #show(index, move = '') {
    if (index === LESSONS.length) return this.#close();
    const { start, moves } = LESSONS[index];
    this.#loading.run(async (signal) => this.#draw(index, move, await call('game', { start, moves: moves + move }, signal)));
  }

  /**
   * @param {number} index
   * @param {string} move
   * @param {Position[]} positions
   */
  #draw(index, move, positions) {
    const [wasOpen, { title, task, goal, outcome }] = [this.isOpen, LESSONS[index]];
    this.#index = index;
    showMode('lesson');
    const onMove = (/** @type {string} */ square) => {
      if (!goal || square === goal) this.#show(index, square);
      else announce(part('illegal'), `${square} is legal too, but try ${goal}.`);
    };
    this.#board.show(positions, move ? { whyIdle: 'That is done. Press Next.' } : { onMove, best: goal });
    showSeats(positions[positions.length - 1], { light: 'You' });
    part('lesson-title').textContent = `How to play, ${index + 1} of ${LESSONS.length}: ${title}`;
    announce(part('status'), move ? outcome : task);
    button('lesson-back').disabled = index === 0;
    button('lesson-next').textContent = index + 1 < LESSONS.length ? 'Next' : 'Play';
    button('lesson-next').classList.toggle('primary', move !== '');
    if (!wasOpen) button('lesson-next').focus({ preventScroll: true });
    revealBoard();
  }
}
