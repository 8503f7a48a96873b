/**
 * The page that steps through a game and its variations.
 * @import {Analysis, NamedGame, Position, Review} from './api.js'
 */

import { call, openRecord } from './api.js';
import { Board, showScore } from './board.js';
import { announce, button, find, part, select, sizeOf } from './dom.js';
import { discsLost, Findings, moveNumber } from './findings.js';
import { recall, remember, takeLinkParameters } from './memory.js';
import { fillNets } from './nets.js';
import { pause, Task } from './tasks.js';
import { advice, capital, finalCount } from './words.js';

/** While someone holds an arrow key down, the positions that fly past are not analysed. */
const SETTLE_MILLISECONDS = 120;

const state = recall('review', {
  /** @type {NamedGame} */
  game: { start: 'standard', moves: '', names: { light: '', dark: '' } },
  /** The transcript of the variation on the board, from the game's start. @type {string | null} */
  variation: null,
  ply: 0,
  net: '',
});
/** The game's positions. @type {Position[]} */
let game = [];
/** The positions that the board steps through: the game's, or a variation's. @type {Position[]} */
let line = [];
/** @type {Review | null} */
let review = null;
/** @type {Analysis | null} */
let analysis = null;
/** The games of the file that was opened last. @type {NamedGame[]} */
let library = [];

const [opening, reviewing, branching, analysing] = [new Task(), new Task(), new Task(), new Task()];
const board = new Board(part('board'), tryMove);
const findings = new Findings(showGameAt);
const opener = find('opener', HTMLDetailsElement);

/** How many plies the line on the board shares with the game. */
const sharedPlies = () => line.findLastIndex((position, ply) => position.moves === game[ply]?.moves);

/** Shows the game in `state`, and then has it reviewed. */
function load() {
  branching.cancel();
  return reviewing.run(async (signal) => {
    const { start, moves } = state.game;
    const played = await call('game', { start, moves }, signal);
    line = state.variation === null ? played : await call('game', { start, moves: state.variation }, signal);
    game = played;
    review = null;
    findings.show(game, null, 'Reviewing…');
    stepTo(state.ply);
    if (game.length === 1) return;
    review = await call('review', { start, moves, net: state.net, size: sizeOf(part('graph')) }, signal);
    findings.show(game, review);
    draw();
  });
}

/**
 * @param {NamedGame} chosen
 * @param {number} ply
 */
function choose(chosen, ply = 0) {
  Object.assign(state, { game: chosen, variation: null, ply });
  opener.open = false;
  load();
}

/** @param {Blob} record */
function open(record) {
  opening.run(async (signal) => {
    const { games, skipped } = await openRecord(record, select('start').value);
    signal.throwIfAborted();
    library = games;
    select('games').replaceChildren(
      ...games.map(({ names }, index) => new Option(`${index + 1}. ${names.dark || '?'} – ${names.light || '?'}`)),
    );
    part('skipped').textContent = skipped.join('\n');
    part('library').hidden = games.length === 1 && skipped.length === 0;
    choose(games[0]);
  });
}

/** @param {number} ply */
function stepTo(ply) {
  if (line.length === 0) return;
  state.ply = Math.max(0, Math.min(ply, line.length - 1));
  // Stepping back to where a variation left the game returns to the game.
  if (game.length > 1 && state.ply <= sharedPlies()) [line, state.variation] = [game, null];
  remember('review', state);
  analysis = null;
  draw();
  analysing.run(async (signal) => {
    if (line[state.ply].legal.length === 0) return;
    await pause(SETTLE_MILLISECONDS);
    analysis = await call('analyze', { board: line[state.ply].board, net: state.net }, signal);
    draw();
  });
}

/** @param {number} ply */
function showGameAt(ply) {
  branching.cancel();
  [line, state.variation] = [game, null];
  stepTo(ply);
}

/** @param {string} square */
function tryMove(square) {
  const moves = line[state.ply].moves + square;
  if (line[state.ply + 1]?.moves === moves) return stepTo(state.ply + 1);
  branching.run(async (signal) => {
    line = await call('game', { start: state.game.start, moves }, signal);
    state.variation = moves;
    stepTo(line.length - 1);
  });
}

/** The review's opinion of the move that led to the position on the board. */
const reviewed = () => (state.variation === null ? review?.moves[state.ply - 1] : undefined);

function status() {
  const position = line[state.ply];
  const sentences = [];
  if (position.played) {
    const mover = capital(line[state.ply - 1].to_move);
    const opinion = reviewed();
    if (position.played === 'pass') sentences.push(`${mover} has no move, and passes.`);
    else if (!opinion) sentences.push(`${mover} plays ${position.played}.`);
    else if (opinion.loss === 0) sentences.push(`${mover} plays ${opinion.move}, the best move.`);
    else sentences.push(`${mover}’s ${opinion.move} loses ${discsLost(opinion)} discs. Best was ${opinion.best}.`);
  }
  if (position.result) {
    const { winner } = position.result;
    sentences.push(`${winner ? `${capital(winner)} wins` : 'A draw,'} ${finalCount(position)}.`);
  }
  return sentences.join(' ') || 'Click a square to try a move.';
}

function draw() {
  const position = line[state.ply];
  const { names } = state.game;
  board.show(line.slice(0, state.ply + 1), { playable: true, best: analysis?.best, opinions: analysis?.moves });
  showScore(part('score'), position, { light: names.light || 'Light', dark: names.dark || 'Dark' });
  announce(part('status'), status());
  part('status').className = `status ${reviewed()?.verdict ?? ''}`;
  part('advice').textContent = analysis ? `${capital(position.to_move)} to move. ${advice(analysis)}` : '';
  part('place').textContent =
    state.variation === null
      ? `Move ${moveNumber(position)} of ${moveNumber(game[game.length - 1])}`
      : `Variation, move ${moveNumber(position)}`;
  button('resume').hidden = state.variation === null || game.length === 1;
  button('first').disabled = button('back').disabled = state.ply === 0;
  button('last').disabled = button('forward').disabled = state.ply === line.length - 1;
  findings.point(Math.min(state.ply, sharedPlies()));
}

function listen() {
  /** @type {[string, string, () => number][]} */
  const steps = [
    ['first', 'Home', () => 0],
    ['back', 'ArrowLeft', () => state.ply - 1],
    ['forward', 'ArrowRight', () => state.ply + 1],
    ['last', 'End', () => Infinity],
  ];
  for (const [id, key, target] of steps) {
    button(id).addEventListener('click', () => stepTo(target()));
    document.addEventListener('keydown', (event) => {
      const typing = event.target instanceof Element && event.target.matches('textarea, select');
      if (event.key !== key || typing || event.defaultPrevented || event.altKey || event.metaKey) return;
      event.preventDefault();
      stepTo(target());
    });
  }
  button('resume').addEventListener('click', () => showGameAt(sharedPlies()));
  part('paste-form').addEventListener('submit', (event) => {
    event.preventDefault();
    open(new Blob([find('paste', HTMLTextAreaElement).value]));
  });
  const file = find('file', HTMLInputElement);
  file.addEventListener('change', () => {
    if (file.files?.length) open(file.files[0]);
    // The same file can then be chosen again, after it was mended.
    file.value = '';
  });
  select('games').addEventListener('change', () => choose(library[select('games').selectedIndex]));
  select('net').addEventListener('change', () => {
    state.net = select('net').value;
    load();
  });
}

const link = takeLinkParameters();

new Task().run(async () => {
  state.net = fillNets(select('net'), (await call('setup', {})).nets, link.get('net') ?? state.net);
  listen();
  const moves = link.get('moves');
  if (moves === null) {
    opener.open = state.game.moves === '';
    load();
  } else {
    const names = { light: link.get('light') ?? '', dark: link.get('dark') ?? '' };
    choose({ start: link.get('start') ?? 'standard', moves, names }, Infinity);
  }
});
