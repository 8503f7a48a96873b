/**
 * Rehearsing a line of the book until it sticks. Each step takes a state and gives the next.
 * @import {Color, GameSpec, Position} from './api.js'
 */

import { call } from './api.js';
import { askStudy } from './study-calls.js';
import { counted, openingOf, spaced } from './words.js';

/** As in `flipside book drill`. */
const CLEAN_ROUNDS = 2;

/**
 * @typedef {object} Rehearsal
 * @property {'rehearsal'} kind
 * @property {GameSpec} line In the orientation that the person's moves have chosen.
 * @property {string} moves The part of it that is on the board.
 * @property {Color} side
 * @property {number} slips In this round.
 * @property {number} clean The rounds in a row that had none.
 * @property {string} text
 * @property {string | null} shown The line's move, once it has been given away.
 */

/**
 * @param {GameSpec} game How the line begins.
 * @param {number} length
 * @param {Color} side
 * @param {AbortSignal} signal
 */
export async function begin(game, length, side, signal) {
  const line = await askStudy('line', { game, length }, signal);
  const positions = await call('game', line, signal);
  if (nextTurn(positions, 0, side) === positions.at(-1)) throw new Error(`The book has no move for ${side} there.`);
  const text = `${openingOf(positions) || 'The line'}: ${spaced(line.moves)}. Play ${side}’s moves.`;
  return { ...(await again({ kind: 'rehearsal', line, moves: '', side, slips: 0, clean: 0, text, shown: null }, signal)), text };
}

/**
 * The next position in which the person has a move of the line to find, or else its last.
 * @param {Position[]} positions
 * @param {number} from
 * @param {Color} side
 */
function nextTurn(positions, from, side) {
  return positions.slice(from).find(({ to_move, legal }) => to_move === side && legal.length > 0) ?? positions[positions.length - 1];
}

/**
 * @param {Rehearsal} state
 * @param {AbortSignal} signal
 * @returns {Promise<Rehearsal>}
 */
export async function again(state, signal) {
  const { moves } = nextTurn(await call('game', state.line, signal), 0, state.side);
  return { ...state, moves, slips: 0, shown: null, text: `Play ${state.side}’s moves from memory.` };
}

/** @param {Rehearsal} state */
export const isOver = ({ moves, line }) => moves === line.moves;

/**
 * @param {Rehearsal} state
 * @returns {Rehearsal}
 */
export function showMove(state, before = '') {
  const shown = state.line.moves.slice(state.moves.length, state.moves.length + 2);
  return { ...state, shown, slips: state.slips + 1, text: `${before}The line goes on with ${shown}.` };
}

/**
 * @param {Rehearsal} state
 * @param {number} ply The moves and passes on the board.
 * @param {string} tried
 * @param {AbortSignal} signal
 * @returns {Promise<Rehearsal>}
 */
export async function play(state, ply, tried, signal) {
  const { verdict, line, loss } = await askStudy('recite', { line: state.line, ply, tried }, signal);
  if (verdict === 'good') return { ...state, text: `${tried} is good too, but it leaves this line. Try again.` };
  if (verdict === 'wrong') return showMove(state, loss === null ? '' : `${tried} gives away ${loss.toFixed(1)} discs. `);
  const next = { ...state, line, moves: nextTurn(await call('game', line, signal), ply + 1, state.side).moves, shown: null };
  const replies = spaced(next.moves.slice(state.moves.length + 2));
  if (!isOver(next)) return { ...next, text: `Yes, ${tried}.${replies && ` The reply is ${replies}.`}` };
  const clean = state.slips === 0 ? state.clean + 1 : 0;
  const outlook = clean >= CLEAN_ROUNDS ? 'The line has stuck.' : `It takes ${counted(CLEAN_ROUNDS - clean, 'more round')} without one.`;
  return { ...next, clean, text: `That round had ${state.slips === 0 ? 'no slip' : counted(state.slips, 'slip')}. ${outlook}` };
}
