/**
 * The page on which a person plays a net.
 * @import {Analysis, Color, Level, Position, Setup} from './api.js'
 * @import {StoredGame} from './stored-game.js'
 */

import { call } from './api.js';
import { Board } from './board.js';
import {
  addReply, hasBegun, levelPlayed, newGame, opponentName, outOfTime, resultOf, seated, setMoves, spend, upgrade,
} from './stored-game.js';
import { anchor, announce, button, chip, input, make, makeButton, onClicks, part, revealBoard, select, showMode } from './dom.js';
import { adoptOldGames, gamesBesides, idFromContents, keep } from './earlier-games.js';
import { Lessons } from './lessons.js';
import { recall, remember, takeLinkParameters } from './memory.js';
import { BUILTIN, NetList } from './nets.js';
import { NewGameForm } from './new-game.js';
import { showClocks, showSeats } from './seats.js';
import { pause, Task } from './tasks.js';
import { advice, counted, finalCount, moveNumber, openingOf, other, spaced, startName } from './words.js';

/** The net waits this long for the discs to settle, unless there is no animation to wait for. */
const REPLY_MILLISECONDS = matchMedia('(prefers-reduced-motion: reduce)').matches ? 0 : 750;
const TICK_MILLISECONDS = 200;

const defaults = {
  bout: newGame(),
  next: { human: /** @type {Color} */ ('light'), opening: 'none', minutes: 0, list: 'openings' },
  /** The level that the results call for, or 0 if they are not followed. */
  followed: 0,
  adviser: BUILTIN,
  overlay: false,
};
adoptOldGames();
const state = recall('play', defaults, upgrade);
Reflect.deleteProperty(state, 'earlier');
if (hasBegun(state.bout)) state.bout.id ||= idFromContents(state.bout);
/** The positions of `state.bout`. The two change together when a game takes another's place. @type {Position[]} */
let positions = [];
/** @type {Level[]} */
let levels = [];
/** The adviser's view of the current position, once it is asked for. @type {Analysis | null} */
let analysis = null;
let hinted = false;
let lastTick = performance.now();

const [turn, starting, advising, saving] = [new Task(draw), new Task(), new Task(), new Task()];
const board = new Board();
const lessons = new Lessons(board, draw);
const opponents = new NetList('net', (net) => changeOpponent({ net }));
const advisers = new NetList('adviser', (net) => {
  state.adviser = net;
  analysis = null;
  advise();
});

function store() {
  keep(state.bout);
  remember('play', state);
}
const current = () => positions[positions.length - 1];
const result = () => resultOf(state.bout, current());
/** While this holds, a click would act on a stale board. */
const isBehind = () => current()?.moves !== state.bout.moves;
/** @param {Position} position */
const humanChooses = (position) => position.to_move === state.bout.human && position.legal.length > 0;
const isHumansTurn = () => !isBehind() && !result() && humanChooses(current());
/** @param {Position} position */
const isOwnChoice = (position) => humanChooses(position) && moveNumber(position) >= state.bout.given;
/** The board may lag behind the game, so its last position need not be the current one. @param {Position} position */
const isUndoable = (position) => isOwnChoice(position) && position.moves.length < state.bout.moves.length;
const undoTarget = () => (outOfTime(state.bout) ? undefined : positions.findLast(isUndoable));

/**
 * Sets the game aside for another. Nothing changes until the server has replayed that one.
 * @param {(signal: AbortSignal) => Promise<StoredGame> | StoredGame} prepare
 */
function replaceGame(prepare) {
  starting.run(async (signal) => {
    const bout = await prepare(signal);
    const replayed = await call('game', bout, signal);
    keep(state.bout);
    state.bout = bout;
    positions = replayed;
    showSettings();
    proceed();
    revealBoard();
  });
}

/**
 * A game against the opponent that is chosen now.
 * @param {Partial<StoredGame>} fields
 */
const nextGame = (fields) => newGame({ net: state.bout.net, level: state.followed || state.bout.level, ...fields });

/** @param {string} moves */
function goTo(moves) {
  tick();
  if (outOfTime(state.bout)) return;
  starting.cancel();
  setMoves(state.bout, moves);
  positions = positions.filter((position) => moves.startsWith(position.moves));
  proceed();
}

/** @param {Partial<StoredGame>} change */
function changeOpponent(change) {
  Object.assign(state.bout, change);
  if (state.followed && change.level) state.followed = change.level;
  proceed();
}

/** Brings the board up to date, and lets the net move for as long as it is to move. */
function proceed() {
  const { bout } = state;
  [analysis, hinted] = [null, false];
  advising.cancel();
  turn.run(async (signal) => {
    for (;;) {
      store();
      draw();
      positions = await call('game', bout, signal);
      turn.recovered();
      if (result() || humanChooses(current())) break;
      draw();
      const milliseconds = bout.clocks ? Math.floor(bout.clocks[other(bout.human)]) : undefined;
      const request = { board: current().board, net: bout.net, level: bout.level, milliseconds };
      const [reply] = await Promise.all([call('move', request, signal), pause(REPLY_MILLISECONDS)]);
      signal.throwIfAborted();
      addReply(bout, reply);
    }
    lastTick = performance.now();
    followResult();
    advise();
  });
}

function followResult() {
  const [ending, { bout }] = [result(), state];
  const level = levels.find(({ number }) => number === levelPlayed(bout));
  if (!ending || bout.counted || !level) return;
  bout.counted = true;
  if (state.followed && ending.winner) state.followed = ending.winner === bout.human ? level.after_win : level.after_loss;
}

/** The person's clock runs from their first move, while the board is theirs to use. */
function tick() {
  const [{ bout }, elapsed] = [state, performance.now() - lastTick];
  lastTick += elapsed;
  if (!bout.clocks || lessons.isOpen || !isHumansTurn() || !hasBegun(bout)) return;
  spend(bout, bout.human, elapsed);
  showClocks(bout.clocks);
  if (!outOfTime(bout)) return;
  followResult();
  advise();
}

/** Fetches the adviser's view if the hint or the overlay needs it. */
function advise() {
  store();
  draw();
  if (analysis || !(hinted || state.overlay) || !isHumansTurn()) return advising.cancel();
  advising.run(async (signal) => {
    analysis = await call('analyze', { board: current().board, net: state.adviser }, signal);
    draw();
  });
}

function status() {
  const [position, ending, { human }] = [current(), result(), state.bout];
  if (ending) {
    const count = outOfTime(state.bout) ? 'on time' : finalCount(position);
    const next = state.followed ? ` Next game: level ${state.followed}.` : '';
    if (!ending.winner) return `A draw, ${count}.${next}`;
    return `${ending.winner === human ? 'You win' : 'Flipside wins'} ${count}.${next}`;
  }
  if (turn.hasGivenUp) return `The game cannot go on: ${turn.failure?.message}.`;
  if (turn.failure) return 'The game goes on as soon as the server is back.';
  const passed = position.played === 'pass';
  if (!isHumansTurn()) {
    return passed && !isBehind() ? 'You have no move, and pass. Flipside goes again…' : 'Flipside is thinking…';
  }
  if (passed) return 'Flipside has no move, and passes. Your turn again.';
  if (moveNumber(position) <= state.bout.given) return 'Your turn.';
  const youPassed = positions[positions.length - 2].played === 'pass';
  return `${youPassed ? 'You had to pass. ' : ''}Flipside played ${position.played}. Your turn.`;
}

function adviceText() {
  if (hinted && analysis) return `${advice(analysis)} (Advice from ${advisers.name}.)`;
  if (!state.overlay) return '';
  return `On each move: your final lead in discs, as ${advisers.name} sees it. A darker circle has a higher prior.`;
}

function draw() {
  if (lessons.isOpen) return;
  showMode('game');
  button('go-on').hidden = !turn.hasGivenUp;
  if (positions.length === 0) {
    if (turn.hasGivenUp) announce(part('status'), 'The stored game cannot be replayed. Start a new one.');
    return;
  }
  const [position, { bout }, isOver] = [current(), state, Boolean(result())];
  board.show(positions, {
    onMove: isHumansTurn() ? (square) => goTo(bout.moves + square) : undefined,
    whyIdle: isOver ? 'The game is over.' : 'It is not your turn yet.',
    best: hinted ? analysis?.best : null,
    opinions: state.overlay ? analysis?.moves : [],
  });
  const names = seated(bout, `Flipside ${isOver ? levelPlayed(bout) : bout.level}`);
  showSeats({ ...position, result: result() }, names, !isOver && !humanChooses(position) && !turn.failure);
  if (bout.clocks) showClocks(bout.clocks);
  announce(part('status'), status());
  announce(part('advice'), adviceText());
  part('opening-name').textContent = openingOf(positions);
  part('start-name').textContent = position.moves ? startName(bout.start) : '';
  part('transcript').textContent = spaced(position.moves);
  button('undo').disabled = !undoTarget();
  button('hint').disabled = !isHumansTurn();
  button('previous').hidden = part('earlier').hidden || hasBegun(bout);
  const game = new URLSearchParams({ start: bout.start, moves: position.moves, ...names });
  if (outOfTime(bout)) game.set('out_of_time', String(outOfTime(bout)));
  anchor('review').href = `/review?${game}`;
  anchor('practise').href = `/review?${game}&practise=${bout.human}&after=${bout.given}`;
  anchor('practise').hidden = !isOver;
}

function showSettings() {
  const { bout } = state;
  bout.net = opponents.choose(bout.net);
  select('level').value = String(bout.level);
  showEarlierGames();
}

function showEarlierGames() {
  const earlier = gamesBesides(state.bout);
  part('earlier').hidden = earlier.length === 0;
  part('earlier-games').replaceChildren(
    ...earlier.map((one) => {
      const facts = [counted(one.moves.length / 2, 'move'), one.counted ? 'finished' : 'unfinished', one.date];
      const title = make('span', {}, chip(one.human), ` against level ${levelPlayed(one)}`);
      const details = make('small', {}, facts.filter(Boolean).join(' · '));
      return makeButton(() => replaceGame(() => one), {}, title, details);
    }),
  );
}

/** @param {AbortSignal} signal */
async function save(signal) {
  const { bout } = state;
  const game = { start: bout.start, moves: bout.moves, names: seated(bout, opponentName(bout)) };
  const request = { ...game, date: bout.date, out_of_time: outOfTime(bout), format: select('format').value };
  const { text, file_name } = await call('save', request, signal);
  const href = URL.createObjectURL(new Blob([text]));
  make('a', { href, download: file_name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

/** @param {Setup} setup */
function listen(setup) {
  /** @type {NewGameForm} */
  const form = new NewGameForm(state.next, {
    start: state.bout.start,
    mostBytes: setup.record_bytes,
    onChange: store,
    onSubmit: () => replaceGame(async (signal) => nextGame(await form.next(signal))),
  });
  onClicks({
    undo: () => goTo(undoTarget()?.moves ?? state.bout.moves),
    hint: () => {
      hinted = true;
      advise();
    },
    'go-on': proceed,
    previous: () => replaceGame(() => gamesBesides(state.bout)[0] ?? state.bout),
    save: () => saving.run(save),
  });
  input('overlay').checked = state.overlay;
  input('overlay').addEventListener('change', () => {
    state.overlay = input('overlay').checked;
    advise();
  });
  input('follow').checked = state.followed > 0;
  input('follow').addEventListener('change', () => {
    state.followed = input('follow').checked ? state.bout.level : 0;
    store();
    draw();
  });
  select('level').addEventListener('change', () => changeOpponent({ level: Number(select('level').value) }));
  setInterval(tick, TICK_MILLISECONDS);
  addEventListener('storage', showEarlierGames);
  addEventListener('pagehide', () => state.bout.clocks && store());
}

/**
 * A link names a net to play, or a position to play on from.
 * @param {URLSearchParams} link
 */
function followLink(link) {
  const [net, start, moves] = [link.get('net'), link.get('start'), link.get('moves') ?? ''];
  if (net === null && start === null) return;
  replaceGame(async (signal) => {
    const game = start === null ? { start: select('start').value, moves: '' } : { start, moves };
    const last = (await call('game', game, signal)).at(-1);
    const human = start === null ? state.next.human : last?.to_move;
    return nextGame({ start: game.start, moves: last?.moves, human, net: net ?? state.bout.net });
  });
}

const link = takeLinkParameters();

new Task().run(async (signal) => {
  const setup = await call('setup', {}, signal);
  levels = setup.levels;
  const known = (/** @type {number} */ level) => levels.some(({ number }) => number === level);
  if (!known(state.bout.level)) state.bout.level = setup.default_level;
  if (!known(state.followed)) state.followed = 0;
  select('level').replaceChildren(
    ...levels.map(({ number, name }) => new Option(`${number}${number % 1 ? '' : ` · ${name}`}`, String(number))),
  );
  for (const list of [opponents, advisers]) list.fill(setup.nets);
  state.adviser = advisers.choose(state.adviser);
  showSettings();
  listen(setup);
  proceed();
  followLink(link);
});
