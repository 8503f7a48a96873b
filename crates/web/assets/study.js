/**
 * The page that explores openings and sets drills.
 * @import {Color, GameSpec, Position} from './api.js'
 * @import {Endgame} from './endgames.js'
 * @import {Rehearsal} from './rehearsal.js'
 */

import { call, openRecord } from './api.js';
import { tell } from './banners.js';
import { Board } from './board.js';
import { Books } from './books.js';
import { anchor, announce, bindStepper, button, closeOnEscape, input, onClicks, part, revealBoard, select, showMode, singleClicks } from './dom.js';
import * as endgames from './endgames.js';
import { ExploredFiles } from './explored-files.js';
import { Explorer } from './explorer.js';
import { pageAddress } from './host.js';
import { recall, remember, takeLinkParameters } from './memory.js';
import * as rehearsal from './rehearsal.js';
import { showSeats } from './seats.js';
import { material } from './study-calls.js';
import { Task } from './tasks.js';
import { capital, measure, moveNumber, openingOf, spaced } from './words.js';

const START = 'tournament';
const EMPTIES = [4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24];

const state = recall('study', {
  /** The line that is explored, of which `ply` moves and passes are on the board. */
  game: { start: START, moves: '' },
  ply: 0,
  files: { list: '', player: '', whose: 'by' },
  book: 'builtin',
  length: '12',
  empties: '',
  /** Where the next endgame is looked for. */
  place: 0,
  drill: /** @type {Rehearsal | Endgame | null} */ (null),
});
/** The positions of `state.game`. @type {Position[]} */
let line = [];
/** @type {ExploredFiles | null} */
let files = null;

const [moving, exploring] = [new Task(), new Task()];
const board = new Board();
const explorer = new Explorer(play);

/**
 * Nothing changes until the host has replayed the game.
 * @param {GameSpec} game
 * @param {AbortSignal} signal
 */
async function goTo({ start, moves }, signal, ply = Infinity) {
  line = await call('game', { start, moves }, signal);
  Object.assign(state, { game: { start, moves }, drill: null });
  stepTo(ply);
}

/** @param {string} square */
function play(square) {
  const moves = line[state.ply].moves + square;
  // The table of the position before stays for a moment.
  if (!line[state.ply].legal.includes(square)) return;
  if (line[state.ply + 1]?.moves === moves) stepTo(state.ply + 1);
  else moving.run((signal) => goTo({ start: state.game.start, moves }, signal));
}

/** @param {number} ply */
function stepTo(ply) {
  const wanted = Math.max(0, Math.min(ply, line.length - 1));
  // A position in which the mover must pass has nothing to explore.
  state.ply = line[wanted + 1]?.played === 'pass' ? wanted + (wanted < state.ply && wanted > 0 ? -1 : 1) : wanted;
  explore();
}

function explore() {
  if (line.length === 0) return;
  remember('study', Object.assign(state, { book: material.book }));
  if (state.drill) return;
  const [position, history] = [line[state.ply], line.slice(0, state.ply + 1)];
  const here = { start: state.game.start, moves: position.moves };
  showMode('explorer');
  board.show(history, { onMove: play });
  showSeats(position);
  part('status').className = 'status';
  announce(part('status'), [openingOf(history), position.result ? 'The game is over' : `${capital(position.to_move)} to move`].filter(Boolean).join('. '));
  part('line').textContent = spaced(position.moves);
  part('place').textContent = `Move ${moveNumber(position)}`;
  button('first').disabled = button('back').disabled = state.ply === 0;
  button('last').disabled = button('forward').disabled = state.ply === line.length - 1;
  [anchor('analyse').href, anchor('play-on').href] = [pageAddress('review', here), pageAddress('play', here)];
  exploring.run(async (signal) => {
    const moves = await explorer.show(position, files?.whose ?? 'all', signal);
    const opinions = moves.flatMap(({ move, book }) => (book ? { move, ...book } : []));
    board.show(history, { onMove: play, opinions, best: opinions[0]?.move });
    const ofBook = opinions.length > 0 ? `The book gives ${position.to_move}’s ${measure(opinions)}.` : 'This position is not in the book.';
    const ofGames = material.files.length > 0 ? `The score is ${position.to_move}’s share of the points.` : 'Open your games to see how each move has done.';
    part('legend').textContent = `${ofBook} ${files?.isPlayerUnknown ? 'No game has a player of that whole name.' : ofGames}`;
  });
}

/**
 * Takes a drill one step on, and shows it.
 * @param {(signal: AbortSignal) => Promise<Rehearsal | Endgame> | Rehearsal | Endgame} step
 */
function drill(step) {
  return moving.run(async (signal) => {
    const next = await step(signal);
    const isEndgame = next.kind === 'endgame';
    const shown = isEndgame ? { start: next.start, moves: endgames.standing(next).moves } : { start: next.line.start, moves: next.moves };
    const history = await call('game', shown, signal);
    const isOver = isEndgame ? endgames.standing(next).best === null : rehearsal.isOver(next);
    const wasClosed = part('drill').classList.contains('off');
    exploring.cancel();
    remember('study', Object.assign(state, { drill: next }, isEndgame && { place: next.place + 1 }));
    /** @param {string} square */
    const onMove = (square) => drill((later) => (isEndgame ? endgames.play(next, square, later) : rehearsal.play(next, history.length - 1, square, later)));
    showMode(next.kind);
    board.show(history, { onMove: isOver ? undefined : onMove, best: next.shown, whyIdle: 'This one is done.' });
    showSeats(history[history.length - 1], { [next.side]: 'You' });
    part('status').className = `status ${isEndgame && endgames.hasSlipped(next) ? 'mistake' : ''}`;
    announce(part('status'), next.text);
    part('line').textContent = isEndgame ? next.source : spaced(next.moves);
    button('again').hidden = !isOver;
    button('show-move').hidden = isOver;
    button('take-back').disabled = isEndgame && next.standings.length === 1;
    if (wasClosed) revealBoard();
    if (isOver || wasClosed) button(isOver ? (isEndgame ? 'next-endgame' : 'again') : 'show-move').focus({ preventScroll: true });
  });
}

/** @param {Color} side */
function rehearse(side) {
  const game = { start: state.game.start, moves: line[state.ply].moves };
  drill((signal) => rehearsal.begin(game, Number(state.length), side, signal));
}

function nextEndgame() {
  if (material.files.length === 0) return tell('Open a file of games or problems first.');
  drill((signal) => endgames.begin(state.place, Number(state.empties) || null, signal));
}

function listen() {
  bindStepper(() => state.ply, stepTo, () => !state.drill);
  part('position-form').addEventListener('submit', (event) => {
    event.preventDefault();
    const text = input('position').value.trim();
    moving.run(async (signal) => {
      await goTo(text ? (await openRecord({ record: new Blob([text]) }, START, signal)).games[0] : { start: START, moves: '' }, signal);
      revealBoard();
    });
  });
  for (const setting of /** @type {const} */ (['length', 'empties'])) {
    select(setting).value = state[setting];
    select(setting).addEventListener('change', () => remember('study', Object.assign(state, { [setting]: select(setting).value })));
  }
  singleClicks(part('drill'));
  closeOnEscape('drill-close');
  /** @param {(now: any, signal: AbortSignal) => ReturnType<Parameters<typeof drill>[0]>} step */
  const onward = (step) => () => drill((signal) => step(state.drill, signal));
  onClicks({
    'rehearse-dark': () => rehearse('dark'),
    'rehearse-light': () => rehearse('light'),
    endgames: nextEndgame,
    'next-endgame': nextEndgame,
    again: onward(rehearsal.again),
    'take-back': onward(endgames.takeBack),
    'show-move': onward((now) => (now.kind === 'endgame' ? endgames.showMove(now) : rehearsal.showMove(now))),
    'drill-close': () => {
      const opener = state.drill?.kind === 'rehearsal' ? `rehearse-${state.drill.side}` : 'endgames';
      moving.cancel();
      state.drill = null;
      explore();
      button(opener).focus({ preventScroll: true });
    },
  });
}

const link = takeLinkParameters();

new Task().run(async (signal) => {
  const setup = await call('setup', {}, signal);
  const kept = state.drill;
  line = await call('game', state.game, signal).catch(() => call('game', (state.game = { start: START, moves: '' }), signal));
  state.ply = Math.min(state.ply, line.length - 1);
  part('openings').replaceChildren(...setup.openings.toSorted().map((name) => new Option(name)));
  select('empties').replaceChildren(new Option('12, or a problem’s', ''), ...EMPTIES.map((count) => new Option(String(count))));
  // Until both are restored, nothing is stored that would forget them.
  let isRestored = false;
  const onChange = () => isRestored && explore();
  files = new ExploredFiles(state.files, setup.study_bytes, onChange);
  await Promise.all([new Books(setup, onChange).restore(state.book), files.restore()]);
  isRestored = true;
  listen();
  explore();
  if (link.has('moves')) moving.run((later) => goTo({ start: link.get('start') ?? START, moves: link.get('moves') ?? '' }, later));
  else if (kept) drill(() => kept);
});
