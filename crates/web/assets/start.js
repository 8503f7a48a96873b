/** The switch for the start: of new games in Play, and in Review of moves that name none. */

import { select } from './dom.js';
import { recall, remember } from './memory.js';

const STARTS = {
  standard: 'Standard: light first',
  tournament: 'Tournament: dark first',
  parallel: 'Parallel centre',
  open: 'Open: an empty board',
};

/**
 * @param {string} key Under which the choice is remembered.
 * @param {string} unset The start until someone chooses one.
 * @param {() => void} [onChange]
 */
export function bindStart(key, unset, onChange) {
  const { start } = recall(key, { start: unset });
  select('start').replaceChildren(...Object.entries(STARTS).map(([name, label]) => new Option(label, name)));
  select('start').value = Object.hasOwn(STARTS, start) ? start : 'standard';
  select('start').addEventListener('change', () => {
    remember(key, { start: chosenStart() });
    onChange?.();
  });
}

export const chosenStart = () => select('start').value;
