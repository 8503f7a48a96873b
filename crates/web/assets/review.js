/**
 * The page that steps through a game and its variations.
 * @import {Color, NamedGame, Position, Review, ReviewedMove} from './api.js'
 * @import {Origin} from './opener.js'
 */

import { Analyser } from './analyser.js';
import { call } from './api.js';
import { tell } from './banners.js';
import { Board } from './board.js';
import { anchor, announce, bindStepper, button, input, onClicks, part, revealBoard, showMode, sizeOf } from './dom.js';
import { Editor } from './editor.js';
import { Findings } from './findings.js';
import { pageAddress } from './host.js';
import { recall, remember, takeLinkParameters } from './memory.js';
import { NetList } from './nets.js';
import { emptyGame, Opener } from './opener.js';
import { Practice } from './practice.js';
import { bindReviewSaving } from './review-saver.js';
import { showSeats } from './seats.js';
import { chosenStart } from './start.js';
import { Task } from './tasks.js';
import { advice, capital, discsLost, finalCount, measure, moveNumber, openingOf, PRIOR } from './words.js';

/**
 * A game and the place in it.
 * @typedef {object} View
 * @property {NamedGame} game
 * @property {Origin} origin
 * @property {string | null} variation The transcript of the variation on the board, from the game's start.
 * @property {number} ply
 */

const state = recall('review', {
  /** @type {NamedGame} */
  game: { start: 'standard', moves: '', names: { light: '', dark: '' } },
  origin: /** @type {Origin} */ (null),
  variation: /** @type {string | null} */ (null),
  ply: 0,
  /** What was on the board before this game. @type {View | null} */
  previous: null,
  /** The editor's board, while that is open. @type {string | null} */
  draft: null,
  net: '',
  /** The key of the files that are listed. */
  list: 'games',
  library: { search: '', summary: /** @type {import('./library.js').Summary | null} */ (null) },
  /** The practice of this game's mistakes, while that is open. @type {import('./practice.js').Drill | null} */
  drill: null,
});
/** The positions of `state.game`. The two change together. @type {Position[]} */
let game = [];
/** The positions that the board steps through: the game's, or a variation's. @type {Position[]} */
let line = [];
/** @type {Review | null} */
let review = null;
/** The mistake that is about to be played on the board, if it was chosen. @type {ReviewedMove | null} */
let inspected = null;
/** @type {Opener | null} */
let opener = null;

const [loading, branching] = [new Task(), new Task()];
const reviewing = new Task(() => {
  findings.showUnreviewed(game, reviewing.hasGivenUp ? 'The review failed.' : 'The review waits for the server.');
  button('review-again').hidden = !reviewing.hasGivenUp;
});
const board = new Board();
const analyser = new Analyser(draw);
const findings = new Findings(showMove, practise);
const practice = new Practice(board, (drill) => {
  remember('review', Object.assign(state, { drill }));
  if (drill) return;
  stepTo(state.ply);
  focusControls();
});
const editor = new Editor(board, {
  draft: () => state.draft ?? '',
  onChange: edit,
  onDone: (start) => choose({ game: { ...emptyGame(), start }, ply: Infinity }, focusControls),
});
const nets = new NetList('net', (net) => {
  state.net = net;
  stepTo(state.ply);
  haveReviewed();
});

/** After a dialog, whose buttons have gone with it. */
const focusControls = () => button('edit').focus({ preventScroll: true });
/** How many plies the line on the board shares with the game. */
const sharedPlies = () => line.findLastIndex((position, ply) => position.moves === game[ply]?.moves);
/** Whether there is only a named start on the board. */
const isBlank = () => state.game.moves === '' && state.variation === null && state.game.start.length < 64;
const isStepping = () => line.length > 0 && state.draft === null && !practice.isOpen;
const nextMistake = () => review?.moves.find(({ ply, verdict }) => verdict && ply > (inspected?.ply ?? sharedAt()));
const sharedAt = () => Math.min(state.ply, sharedPlies());

/**
 * Puts a game on the board, and then has it reviewed. Nothing changes until the server has replayed it.
 * @param {View & Partial<typeof state>} view
 * @param {() => void} [onReviewed]
 */
function load(view, onReviewed) {
  return loading.run(async (signal) => {
    const { start, moves } = view.game;
    const played = await call('game', { start, moves }, signal);
    const shown = view.variation === null ? played : await call('game', { start, moves: view.variation }, signal);
    Object.assign(state, view);
    [game, line] = [played, shown];
    branching.cancel();
    haveReviewed(onReviewed);
    opener?.library.mark(typeof state.origin === 'number' ? state.origin : null);
    button('previous').hidden = state.previous === null;
    stepTo(state.ply);
  });
}

/**
 * Changes to another game, and keeps a way back.
 * @param {Partial<View> & {game: NamedGame}} view
 * @param {() => void} [onReviewed]
 */
function choose({ game: chosen, origin = null, variation = null, ply = 0 }, onReviewed) {
  // The list may have changed by the time that it is wanted again.
  const left = { game: state.game, origin: typeof state.origin === 'string' ? state.origin : null };
  const previous = isBlank() ? state.previous : { ...left, variation: state.variation, ply: state.ply };
  part('skipped').textContent = '';
  revealBoard();
  load({ game: chosen, origin, variation, ply, previous, draft: null, drill: null }, onReviewed);
}

/** @param {() => void} [onReviewed] */
function haveReviewed(onReviewed) {
  const { start, moves, names } = state.game;
  review = null;
  reviewing.cancel();
  button('review-again').hidden = true;
  findings.showUnreviewed(game, 'Reviewing…');
  if (moves === '') return onReviewed?.();
  reviewing.run(async (signal) => {
    review = await call('review', { start, moves, net: state.net, size: sizeOf(part('graph')) }, signal);
    button('review-again').hidden = true;
    findings.show(game, review, names);
    draw();
    onReviewed?.();
  });
}

/**
 * @param {number} ply
 * @param {ReviewedMove | null} mistake
 */
function stepTo(ply, mistake = null) {
  if (line.length === 0) return;
  state.ply = Math.max(0, Math.min(ply, line.length - 1));
  // Stepping back to where a variation left the game returns to the game.
  if (state.game.moves !== '' && state.ply <= sharedPlies()) [line, state.variation] = [game, null];
  inspected = mistake;
  remember('review', state);
  if (isStepping()) analyser.look(line[state.ply], state.net);
  else analyser.rest();
  input('link').hidden = true;
  draw();
}

/**
 * Shows the position after one of the game's moves, or before it if it is a mistake.
 * @param {number} ply
 */
function showMove(ply) {
  const move = review?.moves[ply - 1];
  branching.cancel();
  [line, state.variation] = [game, null];
  if (move?.verdict) stepTo(ply - 1, move);
  else stepTo(ply);
  revealBoard();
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

/** @param {string | null} draft */
function edit(draft) {
  const isOpening = state.draft === null;
  state.draft = draft;
  stepTo(state.ply);
  if (draft === null) focusControls();
  else if (isOpening) button('editor-done').focus({ preventScroll: true });
}

/**
 * @param {Color} side
 * @param {number} given The moves at the start that were not the player's choice.
 */
function practise(side, given = 0) {
  const mistakes = review?.moves.filter(({ color, verdict, number }) => color === side && verdict && (number ?? 0) > given);
  if (!mistakes?.length) return tell('The review found no mistake to practise.');
  beginDrill({ mistakes, index: 0, found: 0 });
}

/** @param {import('./practice.js').Drill} progress */
function beginDrill(progress) {
  analyser.rest();
  practice.begin({ game, names: state.game.names, net: state.net, ...progress });
}

/** The game with its names and its ending, at the place that is on the board. */
function linkToHere() {
  const { start, moves, names, out_of_time, resigned } = state.game;
  const place = inspected ? { mistake: inspected.ply } : { ply: state.ply };
  const all = { start, moves, variation: state.variation, ...names, out_of_time, resigned, ...place };
  const given = Object.entries(all).filter(([name, value]) => value || name === 'ply');
  return pageAddress('review', Object.fromEntries(given.map(([name, value]) => [name, String(value)])));
}

async function share() {
  Object.assign(input('link'), { value: linkToHere(), hidden: false }).select();
  try {
    await navigator.clipboard.writeText(input('link').value);
    tell('The link is copied.');
  } catch {
    // Browsers keep the clipboard from a page that came over plain HTTP from another machine.
    tell('The link is selected: copy it from there.');
  }
}

/** The review's opinion of the move that the status is about. */
const reviewed = () => inspected ?? (state.variation === null ? review?.moves[state.ply - 1] : undefined);

function status() {
  const [position, opinion] = [line[state.ply], reviewed()];
  const sentences = [];
  if (opinion?.loss) {
    const { number, color, move, best, verdict } = opinion;
    const mark = verdict ? `: ${verdict === 'inaccuracy' ? 'an' : 'a'} ${verdict}` : '';
    sentences.push(`${number}. ${capital(color)}’s ${move} loses ${discsLost(opinion)}${mark}. Best was ${best}.`);
  } else if (position.played) {
    const mover = capital(line[state.ply - 1].to_move);
    if (position.played === 'pass') sentences.push(`${mover} has no move, and passes.`);
    else sentences.push(`${moveNumber(position)}. ${mover} plays ${position.played}${opinion ? ', the best move' : ''}.`);
  }
  if (position.result) {
    const { winner } = position.result;
    sentences.push(`${winner ? `${capital(winner)} wins` : 'A draw,'} ${finalCount(position)}.`);
  } else if (state.game.out_of_time && position === game.at(-1)) {
    sentences.push(`${capital(state.game.out_of_time)} has lost on time.`);
  } else if (state.game.resigned && position === game.at(-1)) {
    sentences.push(`${capital(state.game.resigned)} has resigned.`);
  }
  return sentences.join(' ') || 'Click a square to try a move.';
}

/** @param {ReviewedMove} mistake */
function opinionsOf({ best, after, loss, exact }) {
  return [{ ...after, move: best, margin: Number(after.margin) + loss, exact }];
}

function draw() {
  if (practice.isOpen) return;
  part('status').className = `status ${(isStepping() && reviewed()?.verdict) || ''}`;
  if (state.draft !== null) return editor.draw();
  const [position, history, { analysis }] = [line[state.ply], line.slice(0, state.ply + 1), analyser];
  showMode('game');
  // Another search would give other figures than the sentence has, so a mistake shows the review's own.
  const finding = analyser.isDeep ? null : inspected;
  const [best, opinions] = finding ? [finding.best, opinionsOf(finding)] : [analysis?.best, analysis?.moves];
  board.show(history, { onMove: tryMove, best, wrong: inspected?.move, opinions });
  part('legend').textContent = `A number on the board is the mover’s ${measure(opinions ?? [])} after that move. ${PRIOR}`;
  showSeats(position, state.game.names);
  announce(part('status'), status());
  const view = finding ? 'The cross is on the move that was played, and the ring on the best.' : analysis && advice(analysis);
  const turn = `${capital(position.to_move)} ${position.legal.length > 0 ? 'to move' : 'must pass'}.`;
  part('advice').textContent = position.result ? '' : `${turn} ${view ?? ''}`;
  part('opening-name').textContent = openingOf(history);
  part('place').textContent =
    state.variation === null
      ? `Move ${moveNumber(position)} of ${moveNumber(game[game.length - 1])}`
      : `Variation, move ${moveNumber(position)}`;
  button('resume').hidden = state.variation === null || state.game.moves === '';
  button('next-mistake').hidden = !review?.worst.length;
  button('next-mistake').disabled = !nextMistake();
  button('first').disabled = button('back').disabled = state.ply === 0;
  button('last').disabled = button('forward').disabled = state.ply === line.length - 1;
  anchor('play-on').href = pageAddress('play', { start: state.game.start, moves: position.moves });
  anchor('explore').href = pageAddress('study', { start: state.game.start, moves: position.moves });
  anchor('play-on').hidden = position.result !== null;
  findings.point(inspected?.ply ?? sharedAt());
}

function listen() {
  bindStepper(() => state.ply, stepTo, isStepping);
  bindReviewSaving({ shown: () => ({ game: state.game, review }), listed: () => opener?.library.found ?? [], net: () => state.net });
  onClicks({
    resume: () => {
      const ply = sharedPlies();
      [line, state.variation] = [game, null];
      stepTo(ply);
    },
    'next-mistake': () => showMove(nextMistake()?.ply ?? state.ply),
    'review-again': haveReviewed,
    previous: () => state.previous && choose(state.previous),
    edit: () => {
      edit(line[state.ply].board);
      revealBoard();
    },
    share,
  });
}

/**
 * A link holds a game or a position, and may name a net or ask for practice.
 * @param {URLSearchParams} link
 */
function followLink(link) {
  const [start, moves, ply, mistake] = ['start', 'moves', 'ply', 'mistake'].map((name) => link.get(name));
  if (start === null && moves === null) return;
  const names = { light: link.get('light') ?? '', dark: link.get('dark') ?? '' };
  const [late, resigned] = ['out_of_time', 'resigned'].map((name) => colorOf(link.get(name)));
  /** @type {NamedGame} */
  const linked = {
    // Moves without a start are from the usual centre, in whichever colours the switch says.
    start: start ?? (chosenStart() === 'standard' ? 'standard' : 'tournament'),
    moves: moves ?? '',
    names,
    out_of_time: late,
    resigned,
    event: link.get('event') ?? '',
    date: link.get('date'),
  };
  const side = colorOf(link.get('practise'));
  const begin = () => (side ? practise(side, Number(link.get('after'))) : Number(mistake) > 0 && showMove(Number(mistake)));
  const place = mistake ? parseInt(mistake) - 1 : parseInt(ply ?? '');
  choose({ game: linked, origin: start === null ? moves : null, variation: link.get('variation'), ply: place >= 0 ? place : Infinity }, begin);
}

/** @param {string | null} text */
const colorOf = (text) => (text === 'light' || text === 'dark' ? text : null);

const link = takeLinkParameters();

new Task().run(async (signal) => {
  const setup = await call('setup', {}, signal);
  analyser.minutes = setup.deep_minutes;
  nets.fill(setup.nets);
  const own = nets.choose(state.net);
  state.net = nets.choose(link.get('net') ?? own);
  if (state.net !== own) tell(`This link has changed the reviewing net to ${nets.name}.`);
  opener = new Opener({
    limits: setup,
    library: { net: () => ({ id: state.net, name: nets.name }), kept: state.library, onKept: () => remember('review', state) },
    onLink: followLink,
    origin: () => state.origin,
    list: state.list,
    onList: (list) => remember('review', Object.assign(state, { list })),
    // A few moves or a board are wanted for where they lead, and a whole game for how it went.
    onGame: (chosen, origin) => choose({ game: chosen, origin, ply: chosen.moves.length < 60 ? Infinity : 0 }),
    onReread: (reread) => {
      if (reread.moves !== state.game.moves || (reread.start === state.game.start && typeof state.origin === 'number')) return;
      const view = { game: reread, origin: state.origin, variation: null, ply: sharedAt() };
      // A variation may be illegal from the new start, so it is set aside.
      if (state.variation === null) load(view);
      else choose(view);
    },
  });
  listen();
  const { origin, variation, ply } = state;
  await load(isBlank() ? { game: emptyGame(), origin: '', variation, ply } : { game: state.game, origin, variation, ply });
  if (state.drill && state.drill.index < state.drill.mistakes.length && game.length > 0 && link.size === 0) beginDrill(state.drill);
  followLink(link);
});
