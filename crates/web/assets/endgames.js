/**
 * Playing out endgames against perfect defence. Each step takes a state and gives the next.
 * @import {Color} from './api.js'
 */

import { call } from './api.js';
import { askStudy, material } from './study-calls.js';
import { signed, spaced } from './words.js';

/**
 * @typedef {{moves: string, margin: number, best: string | null}} Standing The person's final lead with perfect play, and a move that keeps it.
 *
 * @typedef {object} Endgame
 * @property {'endgame'} kind
 * @property {number} place Of its game, among those of all files.
 * @property {string} source
 * @property {string} start
 * @property {Color} side
 * @property {Standing[]} standings Before each of the person's moves, and now.
 * @property {string} text
 * @property {string | null} shown The best move, once it has been given away.
 */

/** @param {number} margin */
const lead = (margin) => signed({ margin, value: 0, exact: true });
/** @param {Endgame} state */
export const standing = ({ standings }) => standings[standings.length - 1];

/**
 * @param {number} from The place of the first game to look at.
 * @param {number | null} empties
 * @param {AbortSignal} signal
 * @returns {Promise<Endgame>}
 */
export async function begin(from, empties, signal) {
  const { place, file, number, game } = await askStudy('endgame', { empties, place: from }, signal);
  const { start, moves } = game;
  const positions = await call('game', { start, moves }, signal);
  const side = positions[positions.length - 1].to_move;
  const first = await call('defend', { start, moves, is_dark: side === 'dark' }, signal);
  const [source, text] = [`No. ${number} of ${material.files[file]?.name}`, `You are ${side}. Perfect play gives ${lead(first.margin)}.`];
  return { kind: 'endgame', place, source, start, side, standings: [first], text, shown: null };
}

/**
 * @param {Endgame} state
 * @param {string} tried
 * @param {AbortSignal} signal
 * @returns {Promise<Endgame>}
 */
export async function play(state, tried, signal) {
  const before = standing(state);
  const now = await call('defend', { start: state.start, moves: before.moves + tried, is_dark: state.side === 'dark' }, signal);
  const [lost, replies] = [before.margin - now.margin, spaced(now.moves.slice(before.moves.length + 2))];
  const sentences = [
    lost > 0 ? `${tried} gives away ${lost} discs, and leaves ${lead(now.margin)}.` : `${tried} keeps ${lead(now.margin)}.`,
    replies && `The reply is ${replies}.`,
    now.best === null && `You made ${lead(now.margin)} of a possible ${lead(state.standings[0].margin)}.`,
  ];
  return { ...state, standings: [...state.standings, now], text: sentences.filter(Boolean).join(' '), shown: null };
}

/**
 * Whether the last move gave discs away.
 * @param {Endgame} state
 */
export const hasSlipped = (state) => (state.standings.at(-2)?.margin ?? -Infinity) > standing(state).margin;

/**
 * @param {Endgame} state
 * @returns {Endgame}
 */
export function takeBack(state) {
  const earlier = { ...state, standings: state.standings.slice(0, Math.max(1, state.standings.length - 1)), shown: null };
  return { ...earlier, text: `Try again. Perfect play gives ${lead(standing(earlier).margin)}.` };
}

/**
 * @param {Endgame} state
 * @returns {Endgame}
 */
export function showMove(state) {
  const { best, margin } = standing(state);
  return { ...state, shown: best, text: `${best} keeps ${lead(margin)}.` };
}
