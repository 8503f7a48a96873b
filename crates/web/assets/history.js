/** The list of earlier games. @import {Position} from './api.js' @import {StoredGame} from './stored-game.js' */

import { call } from './api.js';
import { chip, make, makeButton, part } from './dom.js';
import { levelPlayed, resultInWords } from './stored-game.js';
import { Task } from './tasks.js';
import { counted, readableDate, spaced } from './words.js';

const replaying = new Task();
/** Each game's last position, by its start and moves. @type {Map<string, Position>} */
const ends = new Map();

/**
 * @param {StoredGame[]} games
 * @param {(game: StoredGame) => void} onChoice
 */
export function showHistory(games, onChoice) {
  const rows = games.map((game) => {
    const net = (game.opponents.at(-1) ?? game).net;
    const title = make('span', {}, chip(game.human), ` against level ${levelPlayed(game)}${net && net !== 'builtin' ? ` of ${net}` : ''}`);
    const details = make('small');
    return { game, details, element: makeButton(() => onChoice(game), {}, title, details) };
  });
  const describe = (/** @type {(typeof rows)[0]} */ { game, details }) => {
    const end = ends.get(game.start + game.moves);
    const result = end && (resultInWords(game, end) || 'unfinished');
    const facts = [counted(game.moves.length / 2, 'move'), result, spaced(game.moves.slice(0, 8)), readableDate(game.date)];
    details.textContent = facts.filter(Boolean).join(' · ');
  };
  rows.forEach(describe);
  part('earlier').hidden = games.length === 0;
  part('earlier-games').replaceChildren(...rows.map(({ element }) => element));
  replaying.run(async (signal) => {
    for (const row of rows.filter(({ game }) => !ends.has(game.start + game.moves))) {
      const positions = await call('game', row.game, signal).catch(() => null);
      if (signal.aborted) return;
      if (positions) ends.set(row.game.start + row.game.moves, positions[positions.length - 1]);
      describe(row);
    }
  });
}
