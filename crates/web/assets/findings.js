/**
 * What a review found: the graph, each player's totals, the worst mistakes and the marked list of moves.
 * @import {Chart, Color, Position, Review, ReviewedMove} from './api.js'
 */

import { call } from './api.js';
import { chip, make, makeButton, part, showChart, sizeOf } from './dom.js';
import { MARKS, pointAtMove, showMoves } from './move-list.js';
import { COLORS } from './seats.js';
import { playerRow } from './summary.js';
import { Task } from './tasks.js';
import { capital, moveNumber } from './words.js';

const WORST_LISTED = 5;

export class Findings {
  #cursor = make('div', { class: 'cursor' });
  #redrawing = new Task();
  /** @type {Review | null} */
  #review = null;
  /** @type {Position[]} */
  #game = [];
  /** The width that the graph was drawn for. */
  #width = 0;
  #onChoice;
  #onPractice;

  /**
   * @param {(ply: number) => void} onChoice Called with the ply of a move, or 0 for the start.
   * @param {(side: Color) => void} onPractice
   */
  constructor(onChoice, onPractice) {
    this.#onChoice = onChoice;
    this.#onPractice = onPractice;
    part('graph').addEventListener('click', (event) => {
      if (!this.#review) return;
      const { graph, leads } = this.#review;
      const { x, width } = part('graph').getBoundingClientRect();
      const share = ((event.clientX - x) / width - graph.left) / (graph.right - graph.left);
      const number = Math.round(Math.min(share, 1) * (leads.length - 1));
      onChoice(this.#game.findIndex((position) => moveNumber(position) >= number));
    });
    new ResizeObserver(() => this.#fitGraph()).observe(part('graph'));
  }

  /**
   * Shows a game whose review is not there.
   * @param {Position[]} game
   * @param {string} why
   */
  showUnreviewed(game, why) {
    this.#redrawing.cancel();
    this.#showMoves(game, null);
    part('graph').textContent = why;
    for (const id of ['totals', 'mistakes']) part(id).replaceChildren();
  }

  /**
   * @param {Position[]} game
   * @param {Review} review
   * @param {Record<Color, string>} names
   */
  show(game, review, names) {
    this.#showMoves(game, review);
    this.#showGraph(review.graph);
    this.#width = 0;
    this.#fitGraph();
    part('totals').replaceChildren(...COLORS.flatMap((side) => this.#totals(review, side, names[side])));
    const worst = review.worst.slice(0, WORST_LISTED);
    part('mistakes').replaceChildren(...worst.map((ply) => this.#mistake(review.moves[ply - 1])));
  }

  /** @param {number} ply */
  point(ply) {
    pointAtMove(ply);
    if (!this.#review) return;
    const { graph, leads } = this.#review;
    const share = moveNumber(this.#game[ply]) / Math.max(1, leads.length - 1);
    this.#cursor.style.left = `${(graph.left + (graph.right - graph.left) * share) * 100}%`;
  }

  /**
   * @param {Position[]} game
   * @param {Review | null} review
   */
  #showMoves(game, review) {
    [this.#game, this.#review] = [game, review];
    part('findings').hidden = part('record').hidden = moveNumber(game[game.length - 1]) === 0;
    showMoves(game, this.#onChoice, review?.moves.map(({ verdict }) => verdict));
    part('order').hidden = (review?.worst.length ?? 0) < 2;
  }

  /** @param {Chart} graph */
  #showGraph(graph) {
    showChart(part('graph'), graph);
    this.#cursor.style.top = `${graph.top * 100}%`;
    this.#cursor.style.bottom = `${(1 - graph.bottom) * 100}%`;
    part('graph').append(this.#cursor);
  }

  /** A picture that was only stretched would shrink its numbers and miss the cursor. */
  #fitGraph() {
    const [review, size] = [this.#review, sizeOf(part('graph'))];
    if (!review || size.width === 0 || size.width === this.#width) return;
    this.#width = size.width;
    const marked = review.worst.map((ply) => review.moves[ply - 1].number ?? 0);
    this.#redrawing.run(async (signal) => {
      review.graph = await call('graph', { leads: review.leads, marked, size }, signal);
      this.#showGraph(review.graph);
      this.point([...part('moves').children].findIndex((move) => move.ariaCurrent) + 1);
    });
  }

  /**
   * @param {Review} review
   * @param {Color} side
   * @param {string} name
   */
  #totals(review, side, name) {
    const summary = review.sides.find(({ player }) => player === side);
    if (!summary?.moves) return [];
    const label = `Practise ${side}’s mistakes`;
    const practise = makeButton(() => this.#onPractice(side), { 'aria-label': label, 'data-side': side }, 'Practise');
    const hasMistakes = review.moves.some(({ color, verdict }) => color === side && verdict);
    const total = make('small', {}, `−${review.lost[side].toFixed(0)} in all`);
    return [playerRow(summary, [chip(side), ` ${name || capital(side)} `, total], hasMistakes ? [practise] : [])];
  }

  /** @param {ReviewedMove} reviewed */
  #mistake({ ply, color, number, move, best, verdict, loss, exact }) {
    return makeButton(
      () => this.#onChoice(ply),
      {},
      chip(color),
      `${number}. ${move}${verdict ? MARKS[verdict] : ''}`,
      make('span', {}, `${best} was better`),
      make('b', { class: verdict ?? '' }, `−${loss.toFixed(exact ? 0 : 1)}`),
    );
  }
}
