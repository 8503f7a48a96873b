/** The server's interface. It knows the rules and does the thinking; the pages only show it. */

/**
 * @typedef {'light' | 'dark'} Color
 * @typedef {{start: string, moves: string}} GameSpec A start's name or board, and a transcript.
 *
 * @typedef {object} Position
 * @property {string} board The 64 squares as X, O or -, then the side to move.
 * @property {Color} to_move
 * @property {string[]} legal
 * @property {Record<Color, number>} discs
 * @property {string | null} played The move or pass that led here.
 * @property {string} moves The transcript up to here.
 * @property {string | null} opening Its name, if it has one.
 * @property {{winner: Color | null} | null} result
 *
 * @typedef {{margin: number, value: number, exact: boolean}} Score For the side to move.
 * @typedef {Score & {move: string, prior: number, line: string[]}} MoveAnalysis
 * @typedef {Score & {best: string | null, line: string[], moves: MoveAnalysis[], simulations: number}} Analysis
 *
 * @typedef {'inaccuracy' | 'mistake' | 'blunder'} Verdict
 * @typedef {{loss: number, exact: boolean, verdict: Verdict | null}} Attempt
 *
 * @typedef {object} ReviewedMove
 * @property {number} ply Counted from 1, passes included.
 * @property {number | null} number As players count. A pass has none.
 * @property {Color} color
 * @property {string} move
 * @property {string} best
 * @property {number} loss
 * @property {boolean} exact
 * @property {Verdict | null} verdict
 *
 * @typedef {object} PlayerSummary
 * @property {string} player
 * @property {number} games
 * @property {number} moves
 * @property {number} mean_loss
 * @property {number} inaccuracies
 * @property {number} mistakes
 * @property {number} blunders
 * @property {string | null} worst_phase
 *
 * @typedef {{svg: string, left: number, right: number, top: number, bottom: number}} Chart
 *   The numbers are the edges of the plotting area, as shares of the picture.
 *
 * @typedef {object} Review
 * @property {ReviewedMove[]} moves
 * @property {number[]} worst The plies of the marked moves, the worst first.
 * @property {number[]} leads Light's, at the start and after each disc.
 * @property {Record<Color, number>} lost
 * @property {PlayerSummary[]} sides Named by colour.
 * @property {Chart} graph
 *
 * @typedef {{id: string, label: string}} NetChoice
 * @typedef {{name: string, nets: NetChoice[]}} NetGroup
 * @typedef {{number: number, name: string, after_win: number, after_loss: number}} Level
 * @typedef {{record_bytes: number, most_games: number, deep_minutes: number}} Limits
 * @typedef {Limits & {levels: Level[], default_level: number, nets: NetGroup[]}} Setup
 * @typedef {GameSpec & {names: Record<Color, string>, out_of_time?: Color | null}} NamedGame
 * @typedef {NamedGame & {result: string, event: string, date: string, over: boolean}} ListedGame
 * @typedef {NamedGame & {format: string, date: string | null}} SaveRequest
 *
 * @typedef {object} Workers
 * @property {[string, number][]} players Names and games.
 * @property {number} stale
 * @property {number} set_aside
 *
 * @typedef {object} Run
 * @property {string} name
 * @property {string} color
 * @property {boolean} training
 * @property {boolean} shown
 * @property {[string, string][]} figures Labels and values.
 * @property {NetChoice[]} nets
 * @property {{moves: string, share: number}[]} openings
 * @property {Workers | null} workers
 * @property {string | null} problem
 *
 * @typedef {object} Panel
 * @property {string} title
 * @property {string} unit
 * @property {string} [explanation]
 * @property {Chart | null} chart
 * @property {{run: string, color: string, latest: string, dashed: string | null}[]} legend
 *
 * @typedef {{folder: string, runs: Run[], panels: Panel[]}} Dashboard
 * @typedef {{width: number, height: number}} Size
 */

/**
 * Each call with its request and its answer.
 * @typedef {{board: string, net: string}} Question
 * @typedef {object} Calls
 * @property {[{}, Setup]} setup
 * @property {[GameSpec, Position[]]} game
 * @property {[{start: string}, GameSpec]} opening
 * @property {[Question & {level: number, milliseconds?: number}, {move: string, net: string, milliseconds: number}]} move
 * @property {[Question, Analysis]} analyze
 * @property {[Question & {best: string, tried: string}, Attempt]} attempt
 * @property {[GameSpec & {net: string, size: Size}, Review]} review
 * @property {[{leads: number[], marked: number[], size: Size}, Chart]} graph
 * @property {[SaveRequest, {text: string, file_name: string}]} save
 * @property {[{shown: Record<string, boolean>, axis: string, size: Size}, Dashboard]} dashboard
 *
 * Each long call with its request and its reports.
 * @typedef {object} Streams
 * @property {[Question, Analysis]} deep
 * @property {[{games: NamedGame[], net: string}, {games: number, players: PlayerSummary[]}]} summary
 */

import { whileWaiting } from './banners.js';

/** The server is away or busy, so the same request may succeed later. */
export class Unavailable extends Error {}

const AWAY = 'Flipside does not answer. Is `flipside serve` still running?';
/** What a proxy in front of the server says when that is away. */
const GATEWAY_STATUSES = [502, 504];
const BUSY_STATUS = 503;

/**
 * @template {keyof Calls} Name
 * @param {Name} name
 * @param {Calls[Name][0]} request
 * @param {AbortSignal} signal Aborting also stops the server's search.
 * @returns {Promise<Calls[Name][1]>}
 */
export function call(name, request, signal) {
  return whileWaiting(ask(name, asJson(request), signal));
}

/**
 * Passes on each report of a long call, until that ends.
 * @template {keyof Streams} Name
 * @param {Name} name
 * @param {Streams[Name][0]} request
 * @param {AbortSignal} signal
 * @param {(report: Streams[Name][1]) => void} onReport
 */
export async function follow(name, request, signal, onReport) {
  const { body } = await whileWaiting(post(name, asJson(request), signal));
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let unread = ''; reader; ) {
    const { value, done } = await connected(reader.read(), signal);
    if (done) break;
    const lines = (unread + value).split('\n');
    unread = lines.pop() ?? '';
    for (const line of lines.map((text) => JSON.parse(text))) {
      onReport(line.report);
      if (line.done) return;
    }
  }
  throw new Error('The server failed at this request.');
}

/**
 * Reads games or positions in any format.
 * @param {{record: Blob, players?: Blob, events?: Blob}} parts WTHOR keeps its names in two more files.
 * @param {string} start Where a bare transcript begins.
 * @param {AbortSignal} signal
 * @returns {Promise<{games: ListedGame[], skipped: string[]}>}
 */
export function openRecord({ record, players = new Blob(), events = new Blob() }, start, signal) {
  const query = new URLSearchParams({ start, players: `${players.size}`, events: `${events.size}` });
  return whileWaiting(ask(`open?${query}`, new Blob([players, events, record]), signal));
}

/** @param {object} request */
const asJson = (request) => new Blob([JSON.stringify(request)], { type: 'application/json' });

/**
 * @param {string} path
 * @param {Blob} body
 * @param {AbortSignal} signal
 * @returns {Promise<any>}
 */
async function ask(path, body, signal) {
  const response = await post(path, body, signal);
  return JSON.parse(await connected(response.text(), signal));
}

/**
 * @param {string} path
 * @param {Blob} body
 * @param {AbortSignal} signal
 */
async function post(path, body, signal) {
  const response = await connected(fetch(`/api/${path}`, { method: 'POST', body, signal }), signal);
  if (response.ok) return response;
  if (GATEWAY_STATUSES.includes(response.status)) throw new Unavailable(AWAY);
  const cause = await connected(response.text(), signal);
  throw response.status === BUSY_STATUS ? new Unavailable(cause) : new Error(cause);
}

/**
 * A step that needs the connection. Once it is aborted, its outcome is stale and is not given.
 * @template T
 * @param {Promise<T>} step
 * @param {AbortSignal} signal
 */
async function connected(step, signal) {
  try {
    return await step;
  } catch (cause) {
    throw new Unavailable(AWAY, { cause });
  } finally {
    signal.throwIfAborted();
  }
}
