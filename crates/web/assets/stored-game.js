/**
 * One game between the person and a net, as the browser stores it.
 * @import {Color, Position} from './api.js'
 */

import { finalCount, other } from './words.js';

/**
 * @typedef {object} StoredGame
 * @property {string} id Empty until it is stored.
 * @property {number} changed When it was last stored.
 * @property {string} start
 * @property {string} moves
 * @property {number} given How many of the moves came with the opening.
 * @property {Color} human
 * @property {string} net The opponent from here on.
 * @property {number} level
 * @property {{from: number, net: string, level: number}[]} opponents Who really played, from which move on.
 * @property {string | null} date Of its first move, as PGN spells one.
 * @property {Record<Color, number> | null} clocks The milliseconds that each side has left.
 * @property {boolean} resigned Whether the person has.
 * @property {boolean} timed Whether the person's clock has begun to run.
* @property {boolean} counted Whether the level has followed its result.
 */

/**
 * @param {Partial<StoredGame>} fields
 * @returns {StoredGame}
 */
export function newGame(fields = {}) {
  const unplayed = { id: '', changed: 0, given: (fields.moves ?? '').length / 2, opponents: [], date: null, clocks: null };
  const undecided = { resigned: false, timed: false, counted: false };
  return { start: 'standard', moves: '', human: 'light', net: '', level: 0, ...unplayed, ...undecided, ...fields };
}

/**
 * @param {any} stored
 * @returns {stored is StoredGame}
 */
export const isStoredGame = (stored) => typeof stored?.moves === 'string' && Array.isArray(stored.opponents ?? []);

/**
 * Release 0.1.0 kept one game, and no more of its opponent than the last setting.
 * @param {{start: string, moves: string, human: Color, net: string, level: number, overlay: boolean}} old
 */
export function upgrade({ start, moves, human, net, level, overlay }) {
  const opponents = moves.length > 2 ? [{ from: 0, net, level }] : [];
  return { bout: newGame({ start, moves, human, net, level, given: 0, opponents }), overlay, next: { human } };
}

/**
 * Makes this transcript the game, which takes moves back or adds the person's.
 * @param {StoredGame} bout
 * @param {string} moves
 */
export function setMoves(bout, moves) {
  if (moves.length > bout.moves.length) bout.date ??= today();
  bout.moves = moves;
  bout.opponents = bout.opponents.filter(({ from }) => from < moves.length / 2);
}

/**
 * Adds the net's move, unless that came too late.
 * @param {StoredGame} bout
 * @param {{move: string, net: string, milliseconds: number}} reply
 */
export function addReply(bout, { move, net, milliseconds }) {
  spend(bout, other(bout.human), milliseconds);
  if (outOfTime(bout)) return;
  const [{ level }, last] = [bout, bout.opponents.at(-1)];
  const from = bout.moves.length / 2;
  setMoves(bout, bout.moves + move);
  if (last?.net !== net || last.level !== level) bout.opponents.push({ from, net, level });
}

/**
 * @param {StoredGame} bout
 * @param {Color} side
 * @param {number} milliseconds
 */
export function spend({ clocks }, side, milliseconds) {
  if (clocks) clocks[side] = Math.max(0, clocks[side] - milliseconds);
}

/**
 * The side that has lost on time.
 * @param {StoredGame} bout
 */
export const outOfTime = ({ clocks, human }) => [human, other(human)].find((side) => clocks?.[side] === 0) ?? null;

/**
 * @param {StoredGame} bout
 * @param {Position} position Its last.
 */
export function resultOf(bout, position) {
  const loser = bout.resigned ? bout.human : outOfTime(bout);
  return loser ? { winner: other(loser) } : position.result;
}

/**
 * Who has won and how, or nothing while the game goes on.
 * @param {StoredGame} bout
 * @param {Position} position Its last.
 */
export function resultInWords(bout, position) {
  const ending = resultOf(bout, position);
  if (!ending) return '';
  if (bout.resigned) return 'You resigned';
  const count = outOfTime(bout) ? 'on time' : finalCount(position);
  return ending.winner ? `${ending.winner === bout.human ? 'You win' : 'Flipside wins'} ${count}` : `A draw, ${count}`;
}

/**
 * Whether the person has made a move, or could lose anything else by leaving this game.
 * @param {StoredGame} bout
 */
export const hasBegun = ({ moves, given, opponents }) => moves.length / 2 > given + Number(opponents[0]?.from === given);

/**
 * The level that played last.
 * @param {StoredGame} bout
 */
export const levelPlayed = (bout) => (bout.opponents.at(-1) ?? bout).level;

/**
 * @param {StoredGame} bout
 * @param {string} opponent
 * @returns {Record<Color, string>}
 */
export const seated = ({ human }, opponent) =>
  human === 'light' ? { light: 'You', dark: opponent } : { light: opponent, dark: 'You' };

/**
 * What a record calls the opponent, in the terminal's spelling.
 * @param {StoredGame} bout
 */
export function opponentName(bout) {
  const played = bout.opponents.length > 0 ? bout.opponents : [bout];
  if (played.length === 1) return `Flipside level ${played[0].level} (${played[0].net})`;
  const spans = bout.opponents.map(({ from, level, net }, index) => {
    const last = bout.opponents[index + 1]?.from ?? bout.moves.length / 2;
    return `level ${level} (${net}) in ${last > from + 1 ? `moves ${from + 1}-${last}` : `move ${last}`}`;
  });
  return `Flipside ${spans.join(', ')}`;
}

function today() {
  const now = new Date();
  const parts = [now.getFullYear(), now.getMonth() + 1, now.getDate()];
  return parts.map((number) => String(number).padStart(2, '0')).join('.');
}
