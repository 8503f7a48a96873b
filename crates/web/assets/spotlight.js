/** What the newest net of one run has to show: a game against itself, and what it thinks of each square. @import {Run} from './api.js' */

import { call } from './api.js';
import { Board, NAMES } from './board.js';
import { announce, make, part } from './dom.js';
import { pause, Task } from './tasks.js';
import { finalCount, signed } from './words.js';

const isCalm = matchMedia('(prefers-reduced-motion: reduce)').matches;
const MOVE_MILLISECONDS = 110;
const END_MILLISECONDS = 1200;
/** A square's colour is fullest at so many discs. */
const FULL_DISCS = 10;

export class Spotlight {
  #showing = new Task();
  #board = new Board('replay');
  /** What is on show, as text. */
  #subject = '';

  /** @param {Run | undefined} run */
  show(run) {
    const subject = run?.nets.length ? `${run.name} ${run.training || run.nets[1]?.id}` : '';
    part('spotlight').hidden = subject === '';
    if (subject === this.#subject) return;
    this.#subject = subject;
    if (!run || subject === '') return this.#showing.cancel();
    part('spotlight-name').textContent = run.name;
    this.#showing.run(async (signal) => {
      do {
        if (document.hidden) await pause(END_MILLISECONDS);
        else await this.#playOne(run.nets[0].id, signal);
      } while ((run.training || document.hidden) && !signal.aborted);
    });
  }

  /**
   * @param {string} net
   * @param {AbortSignal} signal
   */
  async #playOne(net, signal) {
    const { game, squares } = await call('insight', { net }, signal, { isUnhurried: true });
    const positions = await call('game', game, signal);
    this.#showing.recovered();
    showSquares(squares);
    for (let ply = isCalm ? positions.length : 1; ply <= positions.length && !signal.aborted; ply++) {
      const position = positions[ply - 1];
      this.#board.show(positions.slice(0, ply), {});
      const winner = position.result?.winner;
      part('replay-result').textContent = position.result ? `${winner ? `A win for ${winner}` : 'A draw'}, ${finalCount(position)}.` : `Move ${ply - 1}`;
      await pause(position.result ? END_MILLISECONDS * (isCalm ? 3 : 1) : MOVE_MILLISECONDS);
    }
  }
}

/** @param {(number | null)[] | null} squares */
function showSquares(squares) {
  if (!squares) {
    part('worths').replaceChildren();
    return announce(part('worths-text'), 'This net has learnt who wins, and counts no discs.');
  }
  const cells = squares.map((discs) => {
    const attributes = { class: (discs ?? 0) < 0 ? 'bad' : 'good', '--share': `${Math.min(1, Math.abs(discs ?? 0) / FULL_DISCS) * 70}%` };
    return make('span', attributes, discs === null ? '' : signed({ margin: discs, value: 0, exact: true }));
  });
  part('worths').replaceChildren(...cells);
  const [corner, neighbour] = ['a1', 'b2'].map((name) => squares[NAMES.indexOf(name)] ?? 0);
  const discs = (/** @type {number} */ margin) => signed({ margin, value: 0, exact: false });
  const found = `Beside an average move, it values a corner at ${discs(corner)} discs, and the square diagonally next to one at ${discs(neighbour)}.`;
  announce(part('worths-text'), squares.every((one) => Math.abs(one ?? 0) < 0.5) ? 'So far, all squares look alike to it.' : found);
}
