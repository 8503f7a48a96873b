/**
 * What a review found: the graph, the worst mistakes and the marked list of moves.
 * @import {Position, Review, ReviewedMove} from './api.js'
 */

import { chip, make, part, showChart } from './dom.js';

const MARKS = { inaccuracy: '?!', mistake: '?', blunder: '??' };

/**
 * A move's number, as players count: passes have none.
 * @param {Position} after
 */
export const moveNumber = (after) => after.moves.length / 2;

/** @param {ReviewedMove} reviewed */
export const discsLost = ({ loss, exact }) => loss.toFixed(exact ? 0 : 1);

export class Findings {
  #cursor = make('div', { class: 'cursor' });
  /** @type {Review | null} */
  #review = null;
  #plies = 0;
  #onChoice;

  /** @param {(ply: number) => void} onChoice Called with the number of plies to show played. */
  constructor(onChoice) {
    this.#onChoice = onChoice;
    part('graph').addEventListener('click', (event) => {
      if (!this.#review) return;
      const { left, right } = this.#review.graph;
      const { x, width } = part('graph').getBoundingClientRect();
      onChoice(Math.round((((event.clientX - x) / width - left) / (right - left)) * this.#plies));
    });
  }

  /**
   * @param {Position[]} game
   * @param {Review | null} review
   * @param {string} placeholder What stands in for a review that is not there.
   */
  show(game, review, placeholder = '') {
    this.#review = review;
    this.#plies = game.length - 1;
    part('findings').hidden = part('record').hidden = this.#plies === 0;
    part('moves').replaceChildren(
      ...game.slice(1).map((after, index) => {
        const verdict = review?.moves[index].verdict;
        const label = `${after.played}${verdict ? MARKS[verdict] : ''}`;
        const title = after.played === 'pass' ? 'No legal move' : `Move ${moveNumber(after)}`;
        return this.#link(index + 1, { class: verdict ?? '', title }, chip(game[index].to_move), label);
      }),
    );
    part('mistakes').replaceChildren(
      ...(review?.worst.map((ply) => this.#mistake(review.moves[ply - 1], game[ply])) ?? []),
    );
    if (!review) {
      part('graph').textContent = placeholder;
      part('totals').textContent = '';
      return;
    }
    const { graph, lost } = review;
    showChart(part('graph'), graph);
    this.#cursor.style.top = `${graph.top * 100}%`;
    this.#cursor.style.bottom = `${(1 - graph.bottom) * 100}%`;
    part('graph').append(this.#cursor);
    part('totals').textContent = `Discs given away: light ${lost.light.toFixed(0)}, dark ${lost.dark.toFixed(0)}.`;
  }

  /** @param {number} ply */
  point(ply) {
    [...part('moves').children].forEach((move, index) => (move.ariaCurrent = index + 1 === ply ? 'step' : null));
    if (!this.#review) return;
    const { left, right } = this.#review.graph;
    this.#cursor.style.left = `${(left + ((right - left) * ply) / this.#plies) * 100}%`;
  }

  /**
   * @param {ReviewedMove} reviewed
   * @param {Position} after
   */
  #mistake(reviewed, after) {
    return this.#link(
      reviewed.ply,
      {},
      chip(reviewed.color),
      `${moveNumber(after)}. ${reviewed.move}`,
      make('span', {}, `${reviewed.best} was better`),
      make('b', { class: reviewed.verdict ?? '' }, `−${discsLost(reviewed)}`),
    );
  }

  /**
   * @param {number} ply
   * @param {Record<string, string>} attributes
   * @param {(Node | string)[]} children
   */
  #link(ply, attributes, ...children) {
    const link = make('button', { type: 'button', ...attributes }, ...children);
    link.addEventListener('click', () => this.#onChoice(ply));
    return link;
  }
}
