/**
 * The form for the next game: its colour, opening and clock.
 * @import {Color, GameSpec} from './api.js'
 * @import {Source} from './file-store.js'
 */

import { call } from './api.js';
import { bindRadios, onFiles, part, select } from './dom.js';
import { loadFiles, storeFiles } from './file-store.js';
import { readSources, sourcesOf } from './sources.js';
import { bindStart, chosenStart } from './start.js';
import { Task } from './tasks.js';
import { counted } from './words.js';

/** @typedef {{human: Color, opening: string, minutes: number, list: string}} Choices `list` is the key of the openings' files. */

export class NewGameForm {
  #reading = new Task();
  #choices;
  /** The person's own list of openings. @type {Promise<Source[]>} */
  #sources;

  /**
   * @param {Choices} choices Changed in place.
   * @param {{start: string, mostBytes: number, onChange: () => void, onSubmit: () => void}} page
   */
  constructor(choices, { start, mostBytes, onChange, onSubmit }) {
    this.#choices = choices;
    this.#sources = loadFiles(choices.list);
    bindStart('start', start);
    bindRadios('color', choices.human, (color) => (choices.human = /** @type {Color} */ (color)));
    select('opening').value = choices.opening;
    select('clock').value = String(choices.minutes);
    part('own-openings').hidden = choices.opening !== 'own';
    part('new-game').addEventListener('change', () => {
      Object.assign(choices, { opening: select('opening').value, minutes: Number(select('clock').value) });
      part('own-openings').hidden = choices.opening !== 'own';
      onChange();
    });
    part('new-game').addEventListener('submit', (event) => {
      event.preventDefault();
      onSubmit();
    });
    this.#sources.then((sources) => (part('openings-note').textContent = namesOf(sources)));
    onFiles('openings-file', (files) =>
      this.#reading.run(async (signal) => {
        const sources = await sourcesOf(files, mostBytes);
        await this.#read(sources, signal);
        this.#sources = Promise.resolve(sources);
        choices.list = await storeFiles('openings', sources);
        onChange();
      }),
    );
  }

  /**
   * The next game, as the form asks for it.
   * @param {AbortSignal} signal
   */
  async next(signal) {
    const { human, minutes } = this.#choices;
    const { start, moves } = await this.#opening(signal);
    const time = minutes * 60_000;
    return { start, moves, human, clocks: time > 0 ? { light: time, dark: time } : null };
  }

  /**
   * @param {AbortSignal} signal
   * @returns {Promise<GameSpec>}
   */
  async #opening(signal) {
    if (this.#choices.opening === 'balanced') return call('opening', { start: chosenStart() }, signal);
    if (this.#choices.opening !== 'own') return { start: chosenStart(), moves: '' };
    const sources = await this.#sources;
    if (sources.length === 0) throw new Error('Choose your file of openings first.');
    const openings = await this.#read(sources, signal);
    return openings[Math.floor(Math.random() * openings.length)];
  }

  /**
   * @param {Source[]} sources
   * @param {AbortSignal} signal
   */
  async #read(sources, signal) {
    const { games, warnings } = await readSources(sources, chosenStart(), signal);
    const openings = games.filter(({ over }) => !over);
    if (openings.length === 0) throw new Error(`${namesOf(sources)}: every game is over, so none is an opening.`);
    const finished = games.length - openings.length;
    if (finished > 0) warnings.push(`Left out: ${counted(finished, 'finished game')}.`);
    const summary = `${namesOf(sources)}: ${counted(openings.length, 'opening')}`;
    part('openings-note').textContent = [summary, ...warnings].join('\n');
    return openings;
  }
}

/** @param {Source[]} sources */
const namesOf = (sources) => sources.map(({ name }) => name).join(', ');
