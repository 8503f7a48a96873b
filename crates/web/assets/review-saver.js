/**
 * Saving games with their marks, values and better moves.
 * @import {NamedGame, Review} from './api.js'
 */

import { call } from './api.js';
import { tell } from './banners.js';
import { button, download, onClicks, select } from './dom.js';
import { Task } from './tasks.js';

/** A review comes with a graph, which is not saved. */
const ANY_SIZE = { width: 300, height: 140 };

/**
 * @param {NamedGame} game
 * @param {Review | null} review
 * @param {string} format
 * @param {AbortSignal} signal
 */
function written(game, review, format, signal) {
  const opinions = review?.moves.map(({ after, exact, verdict, best, loss }) => ({ lead: after.margin, exact, verdict, best, loss }));
  return call('save', { ...game, format, opinions }, signal);
}

/**
 * @param {object} page
 * @param {() => {game: NamedGame, review: Review | null}} page.shown
 * @param {() => NamedGame[]} page.listed
 * @param {() => string} page.net
 */
export function bindReviewSaving({ shown, listed, net }) {
  const saving = new Task();
  const savingAll = new Task(() => savingAll.hasGivenUp && finish());
  /** The texts of the list's games so far, while those are reviewed. @type {{format: string, texts: string[]} | null} */
  let batch = null;

  /** What is done is saved, however the work ends. */
  function finish() {
    if (batch?.texts.length) download(new Blob(batch.texts), `flipside-reviews.${batch.format}`);
    batch = null;
    button('save-reviews').textContent = 'Save reviews';
  }

  function saveAll() {
    const [games, reviewer, { texts, format }] = [listed(), net(), (batch = { format: select('list-format').value, texts: /** @type {string[]} */ ([]) })];
    savingAll.run(async (signal) => {
      while (texts.length < games.length) {
        button('save-reviews').textContent = `Stop and save ${texts.length} of ${games.length}`;
        const game = games[texts.length];
        const review = await call('review', { start: game.start, moves: game.moves, net: reviewer, size: ANY_SIZE }, signal, { isUnhurried: true });
        texts.push((await written(game, review, format, signal)).text);
        savingAll.recovered();
      }
      finish();
    });
  }

  onClicks({
    'save-review': () => {
      const { game, review } = shown();
      if (!review) return tell('The review is not ready yet.');
      saving.run(async (signal) => {
        const { text, file_name } = await written(game, review, select('review-format').value, signal);
        download(new Blob([text]), file_name);
      });
    },
    'save-reviews': () => {
      if (!batch) return saveAll();
      savingAll.cancel();
      finish();
    },
  });
}
