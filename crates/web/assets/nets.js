/** The list from which a net is chosen. @import {NetGroup} from './api.js' */

import { make } from './dom.js';

/**
 * Fills the list, and returns the net that it shows: `wanted` if that still exists, else the newest
 * of the same run, else the first.
 * @param {HTMLSelectElement} list
 * @param {NetGroup[]} groups
 * @param {string} wanted
 */
export function fillNets(list, groups, wanted) {
  list.replaceChildren(
    ...groups.map(({ name, nets }) =>
      make('optgroup', { label: name }, ...nets.map(({ id, label }) => new Option(label, id))),
    ),
  );
  const ids = [...list.options].map((option) => option.value);
  list.value = [wanted, wanted.replace(/@\d+$/, '@newest')].find((id) => ids.includes(id)) ?? ids[0];
  return list.value;
}
