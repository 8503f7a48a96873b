/** How the pages put numbers and games into words. @import {Analysis, Attempt, Color, Position, Score} from './api.js' */

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * A lead in discs, with its sign. Only an estimate has a decimal. A net that counts no discs gives its share of the points.
 * @param {Score} score
 */
export function signed({ margin, value, exact }) {
  if (margin === null) return percent((1 + value) / 2);
  const size = Math.abs(margin).toFixed(exact ? 0 : 1);
  if (Number(size) === 0) return size;
  return (margin > 0 ? '+' : '−') + size;
}

/**
 * What the numbers of these scores are.
 * @param {Score[]} scores
 */
export function measure(scores) {
  return scores.some(({ margin }) => margin === null) ? 'expected share of the points' : 'final lead in discs';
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
 * The final count, the larger first. As in tournaments, the winner gets any empty squares.
 * @param {Position} position
 */
export function finalCount({ discs }) {
  const [fewer, empty] = [Math.min(discs.light, discs.dark), 64 - discs.light - discs.dark];
  if (discs.light === discs.dark) return '32–32';
  return `${64 - fewer}–${fewer}${empty > 0 ? `, counting ${counted(empty, 'empty square')}` : ''}`;
}

export const PRIOR = 'Below it is the net’s first impression, or prior: how likely it found that move before it searched.';

/**
 * A record's date in words, as far as it is known. Game servers give seconds since 1970.
 * @param {string | null} date
 */
export function readableDate(date) {
  const [, year, month, day] = date?.match(/^(\d{4})[./-]?(\d\d)?[./-]?(\d\d)?(?:[^\d]|$)/) ?? [];
  const isUnixTime = /^\d{9,10}$/.test(date ?? '');
  if (!isUnixTime && !month) return year ?? date ?? '';
  const time = isUnixTime ? Number(date) * 1000 : Date.UTC(Number(year), Number(month) - 1, Number(day ?? 1));
  const parts = /** @type {const} */ ({ day: day || isUnixTime ? 'numeric' : undefined, month: 'short', year: 'numeric' });
  return new Date(time).toLocaleDateString('en-GB', { ...parts, timeZone: 'UTC' });
}

/** @param {Analysis} analysis */
export function advice(analysis) {
  if (!analysis.best) return '';
  const basis = analysis.exact ? 'with perfect play' : 'by the net’s estimate';
  const line = analysis.line.length > 1 ? ` Line: ${analysis.line.slice(0, 8).join(' ')}` : '';
  return `Best is ${analysis.best}: ${signed(analysis)} ${analysis.margin === null ? 'of the points' : 'discs'} ${basis}.${line}`;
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
 * Where a game began, unless that is the usual centre with light to move.
 * @param {string} start A start's name, or a board.
 */
export function startName(start) {
  if (start === 'standard') return '';
  return start.length < 64 ? `From the ${start} start` : 'From a set-up board';
}
