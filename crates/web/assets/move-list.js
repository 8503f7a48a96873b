/** A game's moves, numbered, as buttons. @import {Position, Verdict} from './api.js' */

import { chip, make, makeButton, part } from './dom.js';
import { moveNumber } from './words.js';

export const MARKS = { inaccuracy: '?!', mistake: '?', blunder: '??' };

/**
 * @param {Position[]} game
 * @param {(ply: number) => void} onChoice
 * @param {(Verdict | null)[]} verdicts
 */
export function showMoves(game, onChoice, verdicts = []) {
  const focused = [...part('moves').children].findIndex((move) => move === document.activeElement);
  const moves = game.slice(1).map((after, index) => {
    const verdict = verdicts[index];
    const number = make('small', {}, after.played === 'pass' ? '' : `${moveNumber(after)}`);
    const label = make('span', {}, `${after.played}${verdict ? MARKS[verdict] : ''}`);
    return makeButton(() => onChoice(index + 1), { class: verdict ?? '' }, number, chip(game[index].to_move), label);
  });
  part('moves').replaceChildren(...moves);
  moves[focused]?.focus({ preventScroll: true });
}

/** @param {number} ply */
export function pointAtMove(ply) {
  [...part('moves').children].forEach((move, index) => (move.ariaCurrent = index + 1 === ply ? 'step' : null));
}
