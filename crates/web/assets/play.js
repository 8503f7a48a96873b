/** The page on which a person plays a net. @import {Analysis, Color, Position} from './api.js' */

import { call } from './api.js';
import { Board, showScore } from './board.js';
import { announce, bindRadios, button, find, make, part, select } from './dom.js';
import { recall, remember, takeLinkParameters } from './memory.js';
import { fillNets } from './nets.js';
import { pause, Task } from './tasks.js';
import { advice, finalCount, spaced } from './words.js';

/** The net waits this long for the discs to settle, unless there is no animation to wait for. */
const REPLY_MILLISECONDS = matchMedia('(prefers-reduced-motion: reduce)').matches ? 0 : 750;

const state = recall('play', {
  start: 'standard',
  moves: '',
  human: /** @type {Color} */ ('light'),
  net: '',
  level: 0,
  overlay: false,
});
/** The game so far, from its start. @type {Position[]} */
let positions = [];
/** The net's view of the current position, once it is asked for. @type {Analysis | null} */
let analysis = null;
let hinted = false;
/** True while `positions` is behind `state`, when a click would act on a stale board. */
let waiting = true;
let nextColor = state.human;

const turn = new Task();
const advising = new Task();
const board = new Board(part('board'), (square) => goTo(state.moves + square));
const overlay = find('overlay', HTMLInputElement);

const current = () => positions[positions.length - 1];
/** @param {Position} position */
const humanChooses = (position) => position.to_move === state.human && position.legal.length > 0;
const undoTarget = () => positions.slice(0, -1).findLast(humanChooses);

/** @returns {Record<Color, string>} */
function names() {
  const net = `Flipside ${state.level}`;
  return state.human === 'light' ? { light: 'You', dark: net } : { light: net, dark: 'You' };
}

/**
 * Makes this transcript the game, and lets the net move for as long as it is to move.
 * @param {string} moves
 */
function goTo(moves) {
  state.moves = moves;
  analysis = null;
  hinted = false;
  waiting = true;
  advising.cancel();
  draw();
  return turn.run(async (signal) => {
    for (;;) {
      remember('play', state);
      positions = await call('game', state, signal);
      waiting = false;
      draw();
      if (current().result || humanChooses(current())) break;
      const request = { board: current().board, net: state.net, level: state.level };
      const [{ move }] = await Promise.all([call('move', request, signal), pause(REPLY_MILLISECONDS)]);
      signal.throwIfAborted();
      state.moves += move;
    }
    advise();
  });
}

/** Fetches the net's view if the hint or the overlay needs it. */
function advise() {
  draw();
  if (waiting || analysis || !(hinted || state.overlay) || !humanChooses(current())) return;
  advising.run(async (signal) => {
    analysis = await call('analyze', { board: current().board, net: state.net }, signal);
    draw();
  });
}

function status() {
  const position = current();
  if (position.result) {
    const { winner } = position.result;
    if (!winner) return `A draw, ${finalCount(position)}.`;
    return `${winner === state.human ? 'You win' : 'Flipside wins'} ${finalCount(position)}.`;
  }
  const passed = position.played === 'pass';
  if (!humanChooses(position)) {
    return passed ? 'You have no move, and pass. Flipside goes again…' : 'Flipside is thinking…';
  }
  if (passed) return 'Flipside has no move, and passes. Your turn again.';
  if (!position.played) return 'Your turn.';
  const youPassed = positions[positions.length - 2].played === 'pass';
  return `${youPassed ? 'You had to pass. ' : ''}Flipside played ${position.played}. Your turn.`;
}

function draw() {
  if (positions.length === 0) return;
  const position = current();
  const playable = !waiting && humanChooses(position);
  board.show(positions, {
    playable,
    best: hinted ? analysis?.best : null,
    opinions: state.overlay ? analysis?.moves : [],
  });
  const thinking = !position.result && !humanChooses(position);
  showScore(part('score'), position, names(), thinking);
  announce(part('status'), status());
  const key = state.overlay ? 'On each move: your final lead in discs, and the net’s prior.' : '';
  part('advice').textContent = hinted && analysis ? advice(analysis) : key;
  part('transcript').textContent = spaced(position.moves);
  button('undo').disabled = !undoTarget();
  button('hint').disabled = !humanChooses(position);
  const game = new URLSearchParams({ start: state.start, moves: position.moves, ...names() });
  find('review', HTMLAnchorElement).href = `/review?${game}`;
}

async function save() {
  const { text, file_name } = await call('save', { ...state, names: names(), format: select('format').value });
  const href = URL.createObjectURL(new Blob([text]));
  make('a', { href, download: file_name }).click();
  await pause(10_000);
  URL.revokeObjectURL(href);
}

function listen() {
  button('undo').addEventListener('click', () => goTo(undoTarget()?.moves ?? state.moves));
  button('hint').addEventListener('click', () => {
    hinted = true;
    advise();
  });
  button('save').addEventListener('click', () => new Task().run(save));
  overlay.addEventListener('change', () => {
    state.overlay = overlay.checked;
    remember('play', state);
    advise();
  });
  for (const id of ['net', 'level']) {
    select(id).addEventListener('change', () => {
      state.net = select('net').value;
      state.level = Number(select('level').value);
      goTo(state.moves);
    });
  }
  bindRadios('color', state.human, (color) => (nextColor = /** @type {Color} */ (color)));
  part('new-game').addEventListener('submit', (event) => {
    event.preventDefault();
    state.start = select('start').value;
    state.human = nextColor;
    scrollTo({ top: 0 });
    goTo('');
  });
}

const linkedNet = takeLinkParameters().get('net');
if (linkedNet) Object.assign(state, { net: linkedNet, moves: '' });

new Task().run(async () => {
  const setup = await call('setup', {});
  state.net = fillNets(select('net'), setup.nets, state.net);
  if (!setup.levels.some(({ number }) => number === state.level)) state.level = setup.default_level;
  select('level').replaceChildren(
    ...setup.levels.map(({ number, name }) => new Option(`${number} · ${name}`, String(number))),
  );
  select('level').value = String(state.level);
  select('start').value = state.start;
  overlay.checked = state.overlay;
  listen();
  goTo(state.moves);
});
