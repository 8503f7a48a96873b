/**
 * The study page's questions. The host keeps files only while it has room, so each is sent again when it is missed.
 * @import {GameSpec, ListedGame, Parts, Score} from './api.js'
 */

import { call, keepFile } from './api.js';

/**
 * @typedef {object} ExploredMove
 * @property {string} move
 * @property {string | null} opening
 * @property {Score | null} book
 * @property {number} games
 * @property {number} wins
 * @property {number} draws
 * @property {number} losses
 * @property {number | null} score
 *
 * @typedef {{file: number, number: number, game: ListedGame}} Found The place of its file in the list, and its own in that.
 * @typedef {{moves: ExploredMove[], games: (Found & {ply: number})[], listed: number}} Exploration
 * @typedef {'all' | {by: string} | {against: string}} Whose
 *
 * Each question with its answer.
 * @typedef {object} Questions
 * @property {[{board: string, whose: Whose, listed: string | null, skip: number}, Exploration]} explore
 * @property {[{game: GameSpec, length: number}, GameSpec]} line
 * @property {[{line: GameSpec, ply: number, tried: string}, {verdict: 'right' | 'good' | 'wrong', line: GameSpec, loss: number | null}]} recite
 * @property {[{empties: number | null, place: number}, Found & {place: number}]} endgame
 */

/** Other tabs may push a file out again between its sending and the question. */
const MAX_SENDINGS = 3;

/** What the questions are about. */
export const material = { book: 'builtin', files: /** @type {{key: string, name: string}[]} */ ([]) };
/** @type {Map<string, {is_book: boolean, parts: Parts}>} */
const sent = new Map();

/**
 * @param {{key: string, is_book: boolean}} request
 * @param {Parts} parts
 * @param {AbortSignal} signal
 */
export async function send(request, parts, signal) {
  const kept = await keepFile(request, parts, signal);
  sent.set(request.key, { is_book: request.is_book, parts });
  return kept;
}

/** @param {typeof material.files} files */
export function setFiles(files) {
  for (const { key } of material.files) sent.delete(key);
  material.files = files;
}

/**
 * @template {keyof Questions} Name
 * @param {Name} name
 * @param {Questions[Name][0]} question
 * @param {AbortSignal} signal
 * @returns {Promise<Questions[Name][1]>}
 */
export async function askStudy(name, question, signal) {
  for (let sendings = 0; sendings < MAX_SENDINGS; sendings++) {
    const request = { book: material.book, files: material.files.map(({ key }) => key), question: { [name]: question } };
    const answer = await call('study', request, signal);
    if (!answer.missing) return answer;
    for (const [key, { is_book, parts }] of sent) if (answer.missing.includes(key)) await keepFile({ key, is_book }, parts, signal);
  }
  throw new Error('These files take too much memory together. Open fewer.');
}
