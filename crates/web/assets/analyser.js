/**
 * The net's view of the position on the board: one quick look, or a deep analysis that goes on.
 * @import {Analysis, Position} from './api.js'
 */

import { call, follow } from './api.js';
import { button, make, onClicks, part } from './dom.js';
import { pause, Task } from './tasks.js';
import { counted, signed } from './words.js';

/** While someone holds an arrow key down, the positions that fly past are not analysed. */
const SETTLE_MILLISECONDS = 120;
const LINES = 3;
const LINE_MOVES = 10;

export class Analyser {
  #task = new Task(() => this.#task.hasGivenUp && this.#stop(''));
  #isDeep = false;
  /** @type {{position: Position, net: string} | null} */
  #question = null;
  #onChange;
  /** What is known of the position that was last asked about. @type {Analysis | null} */
  analysis = null;
  /** How long the server lets a deep analysis go on. */
  minutes = 0;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    onClicks({
      deepen: () => {
        if (this.#isDeep) return this.#stop('Stopped.');
        this.#isDeep = true;
        this.#run();
      },
    });
  }

  /**
   * A deep analysis that is under way moves on to the new position.
   * @param {Position} position
   * @param {string} net
   */
  look(position, net) {
    [this.#question, this.analysis] = [{ position, net }, null];
    this.#run();
  }

  get isDeep() {
    return this.#isDeep;
  }

  rest() {
    [this.#question, this.analysis] = [null, null];
    this.#stop('');
  }

  /** @param {string} why */
  #stop(why) {
    if (!this.#task.hasGivenUp) this.#task.cancel();
    this.#isDeep = false;
    this.#showLines(why);
  }

  #run() {
    if (!this.#question) return;
    const { position, net } = this.#question;
    const request = { board: position.board, net };
    const hasMoves = position.legal.length > 0;
    const progress = `It goes on for up to ${counted(this.minutes, 'minute')}.`;
    button('deepen').disabled = !hasMoves && !this.#isDeep;
    this.#showLines(this.#isDeep && hasMoves ? progress : '');
    this.#task.run(async (signal) => {
      if (!hasMoves) return;
      await pause(SETTLE_MILLISECONDS);
      if (!this.#isDeep) return this.#take(await call('analyze', request, signal));
      await follow('deep', request, signal, (analysis) => {
        this.#task.recovered();
        this.#take(analysis);
        this.#showLines(progress);
      });
      const isSolved = this.analysis?.moves.every(({ exact }) => exact);
      this.#stop(isSolved ? 'Every move is solved.' : `Stopped at the limit of ${counted(this.minutes, 'minute')}.`);
    });
  }

  /** @param {Analysis} analysis */
  #take(analysis) {
    this.analysis = analysis;
    this.#onChange();
  }

  /** @param {string} state Without one, the lines are hidden. */
  #showLines(state) {
    button('deepen').textContent = this.#isDeep ? 'Stop analysing' : 'Analyse deeply';
    part('deep').hidden = state === '';
    const rows = (this.analysis?.moves ?? []).slice(0, LINES).flatMap((move) => {
      return [make('b', {}, signed(move)), make('code', {}, move.line.slice(0, LINE_MOVES).join(' '))];
    });
    part('lines').replaceChildren(...rows);
    part('depth').textContent = `${counted(this.analysis?.simulations ?? 0, 'simulation')}. ${state}`;
  }
}
