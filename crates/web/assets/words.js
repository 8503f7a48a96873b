/** How the pages put numbers and games into words. @import {Analysis, Position, Score} from './api.js' */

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
