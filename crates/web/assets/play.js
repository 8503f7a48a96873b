/**
 * The page on which a person plays a net.
 * @import {Analysis, Color, Level, Position, Setup} from './api.js'
 * @import {StoredGame} from './stored-game.js'
 */

import { call } from './api.js';
import { Board } from './board.js';
import {
  addReply, hasBegun, levelPlayed, newGame, opponentName, outOfTime, resultInWords, resultOf, seated, setMoves, spend, upgrade,
} from './stored-game.js';
import { anchor, announce, button, download, input, onClicks, onFiles, part, revealBoard, select, showMode } from './dom.js';
import { adoptOldGames, gamesBesides, idFromContents, keep } from './earlier-games.js';
import { showHistory } from './history.js';
import { pageAddress } from './host.js';
import { Lessons } from './lessons.js';
import { recall, remember, takeLinkParameters } from './memory.js';
import { pointAtMove, showMoves } from './move-list.js';
import { BUILTIN, NetList } from './nets.js';
import { NewGameForm } from './new-game.js';
import { showClocks, showSeats } from './seats.js';
import { pause, Task } from './tasks.js';
import { advice, measure, moveNumber, openingOf, other, PRIOR, startName } from './words.js';

/** The net waits this long for the discs to settle, unless there is no animation to wait for. */
const REPLY_MILLISECONDS = matchMedia('(prefers-reduced-motion: reduce)').matches ? 0 : 750;
const TICK_MILLISECONDS = 200;

const defaults = {
  bout: newGame(),
  next: { human: /** @type {Color} */ ('light'), opening: 'none', minutes: 0, list: 'openings' },
  /** Who was last chosen. An earlier game on the board has its own. */
  opponent: { net: '', level: 0 },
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
/** The ply of an earlier position that is on show. @type {number | null} */
let viewed = null;
let lastTick = performance.now();

const [turn, starting, advising, saving, adopting] = [new Task(draw), new Task(), new Task(), new Task(), new Task()];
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
const isForfeit = () => state.bout.resigned || Boolean(outOfTime(state.bout));
const undoTarget = () => (isForfeit() ? undefined : positions.findLast(isUndoable));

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
const nextGame = (fields) => newGame({ net: state.opponent.net, level: state.followed || state.opponent.level, ...fields });

/** @param {string} moves */
function goTo(moves) {
  tick();
  if (isForfeit()) return;
  starting.cancel();
  state.bout.timed = true;
  setMoves(state.bout, moves);
  positions = positions.filter((position) => moves.startsWith(position.moves));
  proceed();
}

/** @param {{net?: string, level?: number}} change */
function changeOpponent(change) {
  Object.assign(state.bout, change);
  Object.assign(state.opponent, change);
  if (state.followed && change.level) state.followed = change.level;
  proceed();
}

/** Brings the board up to date, and lets the net move for as long as it is to move. */
function proceed() {
  const { bout } = state;
  [analysis, hinted, viewed] = [null, false, null];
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
  // A game at another level says nothing about the followed one.
  if (state.followed === level.number && ending.winner) state.followed = ending.winner === bout.human ? level.after_win : level.after_loss;
}

/** The person's clock runs from their first move on. Time away from this page never counts. */
function tick() {
  const [{ bout }, elapsed] = [state, performance.now() - lastTick];
  lastTick += elapsed;
  if (!bout.clocks || document.hidden || !isHumansTurn() || !(bout.timed || hasBegun(bout))) return;
  spend(bout, bout.human, elapsed);
  if (!lessons.isOpen) showClocks(bout.clocks);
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
  const position = current();
  if (viewed !== null) return `The board after move ${moveNumber(positions[viewed])}.`;
  if (result()) return `${resultInWords(state.bout, position)}.${state.followed ? ` Next game: level ${state.followed}.` : ''}`;
  if (turn.hasGivenUp) return `The game cannot go on: ${turn.failure?.message}.`;
  if (turn.failure) return 'The game goes on as soon as Flipside answers again.';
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
  return `On each move: your ${measure(analysis?.moves ?? [])}, as ${advisers.name} sees it. ${PRIOR}`;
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
  const shown = positions.slice(0, (viewed ?? Infinity) + 1);
  const isNext = viewed === null && humanChooses(position) && bout.moves.length === position.moves.length + 2;
  if (viewed !== null) board.show(shown, { whyIdle: 'This is an earlier position. Go back to the game to move.' });
  else {
    board.show(positions, {
      onMove: isHumansTurn() ? (square) => goTo(bout.moves + square) : undefined,
      whyIdle: isOver ? 'The game is over.' : 'It is not your turn yet.',
      placed: isNext ? bout.moves.slice(-2) : undefined,
      best: hinted ? analysis?.best : null,
      opinions: state.overlay ? analysis?.moves : [],
    });
  }
  const names = seated(bout, `Flipside ${isOver ? levelPlayed(bout) : bout.level}`);
  const seats = viewed === null ? { ...position, result: result() } : positions[viewed];
  showSeats(seats, names, viewed === null && !isOver && !humanChooses(position) && !turn.failure);
  if (bout.clocks) showClocks(bout.clocks);
  announce(part('status'), status());
  announce(part('advice'), adviceText());
  part('opening-name').textContent = openingOf(shown);
  part('start-name').textContent = startName(bout.start);
  showMoves(positions, view);
  pointAtMove(shown.length - 1);
  drawButtons(names);
}

/** @param {Record<Color, string>} names */
function drawButtons(names) {
  const [{ bout }, isOver] = [state, Boolean(result())];
  button('undo').disabled = !undoTarget();
  button('hint').disabled = !isHumansTurn() || viewed !== null;
  button('previous').hidden = part('earlier').hidden || hasBegun(bout);
  button('present').hidden = viewed === null;
  button('resign').hidden = isOver || !hasBegun(bout);
  button('hint').hidden = button('learn').hidden = isOver;
  for (const id of ['again', 'review-ended', 'practise']) part(id).hidden = !isOver;
  /** @type {Record<string, string>} */
  const game = { start: bout.start, moves: current().moves, ...names };
  if (isForfeit()) game[bout.resigned ? 'resigned' : 'out_of_time'] = outOfTime(bout) ?? bout.human;
  anchor('review').href = anchor('review-ended').href = pageAddress('review', game);
  anchor('practise').href = pageAddress('review', { ...game, practise: bout.human, after: String(bout.given) });
}

/** @param {number | null} ply */
function view(ply) {
  viewed = ply === positions.length - 1 ? null : ply;
  draw();
  revealBoard();
}

function resign() {
  if (!confirm('Resign this game?')) return;
  state.bout.resigned = true;
  proceed();
  button('again').focus({ preventScroll: true });
}

/** @param {File[]} files */
function openNet([file]) {
  adopting.run(async (signal) => {
    const net = await call('adopt', { file }, signal);
    const { nets } = await call('setup', {}, signal);
    for (const list of [opponents, advisers]) list.fill(nets);
    advisers.choose(state.adviser);
    changeOpponent({ net: opponents.choose(net) });
  });
}

function showSettings() {
  const { bout } = state;
  bout.net = opponents.choose(bout.net);
  select('level').value = String(bout.level);
  showEarlierGames();
}

function showEarlierGames() {
  showHistory(gamesBesides(state.bout), (game) => replaceGame(() => game));
}

/** @param {AbortSignal} signal */
async function save(signal) {
  const { bout } = state;
  const game = { start: bout.start, moves: bout.moves, names: seated(bout, opponentName(bout)) };
  const ending = { out_of_time: outOfTime(bout), resigned: bout.resigned ? bout.human : null };
  const { text, file_name } = await call('save', { ...game, ...ending, date: bout.date, format: select('format').value }, signal);
  download(new Blob([text]), file_name);
}

/** @param {Setup} setup */
function listen(setup) {
  /** @type {NewGameForm} */
  const form = new NewGameForm(state.next, {
    start: state.bout.start,
    mostBytes: setup.record_bytes,
    onChange: store,
    onSubmit: () => playAgain(),
  });
  const playAgain = () => replaceGame(async (signal) => nextGame(await form.next(signal)));
  onFiles('net-file', openNet);
  onClicks({
    undo: () => goTo(undoTarget()?.moves ?? state.bout.moves),
    hint: () => {
      hinted = true;
      advise();
    },
    again: playAgain,
    present: () => view(null),
    resign,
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
    state.followed = input('follow').checked ? Number(select('level').value) : 0;
    store();
    draw();
  });
  select('level').addEventListener('change', () => changeOpponent({ level: Number(select('level').value) }));
  setInterval(tick, TICK_MILLISECONDS);
  document.addEventListener('visibilitychange', () => (lastTick = performance.now()));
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
    state.opponent.net = net ?? state.opponent.net;
    return nextGame({ start: game.start, moves: last?.moves, human });
  });
}

const link = takeLinkParameters();

new Task().run(async (signal) => {
  const setup = await call('setup', {}, signal);
  levels = setup.levels;
  const known = (/** @type {number} */ level) => levels.some(({ number }) => number === level);
  if (!known(state.bout.level)) state.bout.level = setup.default_level;
  if (!known(state.followed)) state.followed = 0;
  if (!known(state.opponent.level)) state.opponent = { net: state.bout.net, level: state.bout.level };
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
