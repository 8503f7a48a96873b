/** How the pages put numbers and games into words. @import {Analysis, Attempt, Color, Position, Score} from './api.js' */

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * A lead in discs, with its sign. Only an estimate has a decimal.
 * @param {Score} score
 */
export function signed({ margin, exact }) {
  const size = Math.abs(margin).toFixed(exact ? 0 : 1);
  if (Number(size) === 0) return size;
  return (margin > 0 ? '+' : '−') + size;
}

/** @param {number} share */
export function percent(share) {
  return `${Math.round(share * 100)}%`;
}

/** @param {string} transcript */
export function spaced(transcript) {
  return transcript.replace(/\d(?=.)/g, '$& ');
}

/**
 * The final count, the larger first.
 * @param {Position} position
 */
export function finalCount({ discs }) {
  return `${Math.max(discs.light, discs.dark)}–${Math.min(discs.light, discs.dark)}`;
}

/** @param {Analysis} analysis */
export function advice(analysis) {
  if (!analysis.best) return '';
  const basis = analysis.exact ? 'with perfect play' : 'by the net’s estimate';
  const line = analysis.line.length > 1 ? ` Line: ${analysis.line.slice(0, 8).join(' ')}` : '';
  return `Best is ${analysis.best}: ${signed(analysis)} discs ${basis}.${line}`;
}

/** @param {Attempt} move */
export function discsLost({ loss, exact }) {
  return `${loss.toFixed(exact ? 0 : 1)} ${loss === 1 && exact ? 'disc' : 'discs'}`;
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} several
 */
export function counted(count, one, several = `${one}s`) {
  return `${count.toLocaleString('en')} ${count === 1 ? one : several}`;
}

/**
 * @param {Color} color
 * @returns {Color}
 */
export const other = (color) => (color === 'light' ? 'dark' : 'light');

/**
 * A move's number, as players count: passes have none.
 * @param {Position} after
 */
export const moveNumber = (after) => after.moves.length / 2;

/**
 * The last named opening that these positions went through.
 * @param {Position[]} history
 */
export function openingOf(history) {
  const name = history.findLast(({ opening }) => opening)?.opening;
  return name ? `${name} opening` : '';
}

/**
 * Why the side to move cannot take a square that is not among its legal moves.
 * @param {Position} position
 * @param {string} square
 * @param {boolean} isTaken
 */
export function whyIllegal({ result, legal, discs, to_move: mover }, square, isTaken) {
  if (result) return 'The game is over: neither side can move.';
  if (isTaken) return `${square} already has a disc. A move goes on an empty square.`;
  if (legal.length === 0) return `${capital(mover)} has no move here, and must pass.`;
  const centre = ['d4', 'e4', 'd5', 'e5'];
  const isFilling = discs.light + discs.dark + legal.length === 4 && legal.every((move) => centre.includes(move));
  if (isFilling) return `The first four discs go in the centre, not on ${square}.`;
  return `${square} flips nothing. A move must trap a line of ${other(mover)} discs against another ${mover} one.`;
}

/**
 * What stands before a transcript, so that it is read back with the same colours.
 * @param {string} start A start's name, or a board.
 */
export function startName(start) {
  if (start === 'tournament') return '';
  return start.length < 64 ? `${start} start: ` : `${start} `;
}
