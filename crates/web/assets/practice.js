/**
 * Replaying mistakes until a good move is found.
 * @import {Color, Position, ReviewedMove} from './api.js'
 * @import {Board} from './board.js'
 */

import { call } from './api.js';
import { announce, button, closeOnEscape, onClicks, part, revealBoard, showMode, singleClicks } from './dom.js';
import { showSeats } from './seats.js';
import { Task } from './tasks.js';
import { discsLost } from './words.js';

/** @typedef {{game: Position[], names: Record<Color, string>, mistakes: ReviewedMove[], net: string}} Course */
/** @typedef {{mistakes: ReviewedMove[], index: number, found: number}} Drill How far someone has come. */

export class Practice {
  #judging = new Task();
  /** @type {Course | null} */
  #course = null;
  #index = 0;
  #found = 0;
  #board;
  #onChange;

  /**
   * @param {Board} board
   * @param {(drill: Drill | null) => void} onChange With `null`, it has ended.
   */
  constructor(board, onChange) {
    this.#board = board;
    this.#onChange = onChange;
    singleClicks(part('practice'));
    closeOnEscape('practice-close');
    onClicks({
      'practice-next': () => this.#set(this.#index + 1),
      'practice-show': () => {
        const best = this.#course?.mistakes[this.#index].best;
        this.#draw(`Best was ${best}.`, best);
      },
      'practice-close': () => {
        this.#judging.cancel();
        this.#course = null;
        onChange(null);
      },
    });
  }

  get isOpen() {
    return this.#course !== null;
  }

  /** @param {Course & Drill} course With at least one mistake. */
  begin(course) {
    [this.#course, this.#found] = [course, course.found];
    this.#set(course.index);
    button('practice-show').focus({ preventScroll: true });
    revealBoard();
  }

  /** @param {number} index */
  #set(index) {
    if (!this.#course) return;
    this.#index = index;
    const { mistakes } = this.#course;
    const { number, color, move } = mistakes[index];
    const place = `Mistake ${index + 1} of ${mistakes.length}.`;
    this.#draw(`${place} At move ${number}, ${color}’s ${move} lost ${discsLost(mistakes[index])}. Find a better move.`);
  }

  /** @param {string} tried */
  #try(tried) {
    if (!this.#course) return;
    const { game, mistakes, net } = this.#course;
    const { ply, move, best } = mistakes[this.#index];
    if (tried === move) return this.#draw(`${move} is the game’s move. Try another.`);
    this.#judging.run(async (signal) => {
      const attempt = await call('attempt', { board: game[ply - 1].board, net, best, tried }, signal);
      if (attempt.verdict) return this.#draw(`${tried} loses ${discsLost(attempt)}. Try again.`);
      this.#found += 1;
      this.#draw(`Yes: ${tried} ${tried === best ? 'is the best move' : `is good, and so is ${best}`}.`, tried);
    });
  }

  /**
   * @param {string} text
   * @param {string} [answer] Once there is one, this mistake is done with.
   */
  #draw(text, answer) {
    if (!this.#course) return;
    this.#judging.cancel();
    const { game, names, mistakes } = this.#course;
    const { ply, move } = mistakes[this.#index];
    const isLast = this.#index + 1 === mistakes.length;
    // One that is done with is not set again after a reload.
    this.#onChange({ mistakes, index: this.#index + Number(Boolean(answer)), found: this.#found });
    showMode('practice');
    const onMove = answer ? undefined : (/** @type {string} */ square) => this.#try(square);
    this.#board.show(game.slice(0, ply), { onMove, best: answer, wrong: move, whyIdle: 'This one is done.' });
    showSeats(game[ply - 1], names);
    part('status').className = 'status';
    announce(part('status'), answer && isLast ? `${text} You found ${this.#found} of ${mistakes.length}.` : text);
    button('practice-show').hidden = Boolean(answer);
    button('practice-next').hidden = !answer || isLast;
    if (answer) button(isLast ? 'practice-close' : 'practice-next').focus({ preventScroll: true });
  }
}
