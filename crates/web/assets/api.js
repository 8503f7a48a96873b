/** What the pages ask of their host: the server, or the static site's workers. It knows the rules and does the thinking. */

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
 * @typedef {{margin: number | null, value: number, exact: boolean}} Score For the side to move. A net of outcomes estimates no margin.
 * @typedef {Score & {move: string, prior: number, line: string[]}} MoveAnalysis
 * @typedef {Score & {move: string, prior?: number}} Opinion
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
 * @property {Score} after For the side that played it.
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
 * @typedef {{record_bytes: number, study_bytes: number, most_games: number, deep_minutes: number}} Limits
 * @typedef {Limits & {levels: Level[], default_level: number, nets: NetGroup[], openings: string[]}} Setup
 * @typedef {{event?: string, date?: string | null, stated?: object}} Details What a file says besides, for saving the game again.
 * @typedef {GameSpec & Details & {names: Record<Color, string>, out_of_time?: Color | null, resigned?: Color | null}} NamedGame
 * @typedef {NamedGame & {result: string, event: string, date: string, over: boolean}} ListedGame
 * @typedef {Attempt & {lead: number | null, best: string}} SavedOpinion
 * @typedef {NamedGame & {format: string, opinions?: SavedOpinion[]}} SaveRequest
 *
 * @typedef {object} Workers
 * @property {[string, number][]} players Names and games.
 * @property {number} stale
 * @property {number} set_aside
 *
 * @typedef {object} Run
 * @property {string} name
 * @property {string} color
 * @property {number} place Of its colour in the palette.
 * @property {boolean} open Whether a page began it and it is not finished.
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
 * @typedef {{off: string | null, running: string | null, failure: string | null}} Coach
 *   Why a page may not train, the run that one trains, and why the last has failed.
 * @typedef {{folder: string, runs: Run[], latest: string | null, panels: Panel[], coach: Coach}} Dashboard
 * @typedef {{seconds: number, simulations: number | null, rate: number | null, detours: boolean}} Recipe
 * @typedef {{game: GameSpec, squares: (number | null)[] | null}} Insight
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
 * @property {[GameSpec & {is_dark: boolean}, {moves: string, margin: number, best: string | null}]} defend
 * @property {[{book: string, files: string[], question: object}, any]} study `study-calls.js` has its questions.
 * @property {[SaveRequest, {text: string, file_name: string}]} save
 * @property {[{shown: Record<string, boolean>, places: Record<string, number>, axis: string, size: Size}, Dashboard]} dashboard
 * @property {[{net: string}, Insight]} insight
 * @property {[{net: string}, Blob]} checkpoint
 * @property {[Recipe, string]} train It gives the new run's name.
 * @property {[{run: string}, null]} resume
 * @property {[{}, null]} pause
 * @property {[{run: string}, null]} delete Only on the static site.
 * @property {[{file: File}, string]} adopt Likewise. It gives the net's id.
 *
 * Each long call with its request and its reports.
 * @typedef {object} Streams
 * @property {[Question, Analysis]} deep
 * @property {[{games: NamedGame[], net: string}, {games: number, players: PlayerSummary[]}]} summary
 */

import { whileWaiting } from './banners.js';
import { isStaticSite } from './host.js';
import * as server from './server.js';

/** @type {Promise<typeof server>} */
const host = isStaticSite ? import('./site/answers.js') : Promise.resolve(server);
host.catch(() => dispatchEvent(new Event('flipside-unloaded')));

/**
 * @template {keyof Calls} Name
 * @param {Name} name
 * @param {Calls[Name][0]} request
 * @param {AbortSignal} signal Aborting also stops the search.
 * @param {{isUnhurried?: boolean}} options Whether nobody waits for it.
 * @returns {Promise<Calls[Name][1]>}
 */
export async function call(name, request, signal, { isUnhurried = false } = {}) {
  const answer = (await host).ask(name, request, signal);
  return isUnhurried ? answer : whileWaiting(answer);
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
  const { promise: begun, resolve } = Promise.withResolvers();
  whileWaiting(begun);
  const report = (/** @type {Streams[Name][1]} */ found) => {
    resolve(null);
    onReport(found);
  };
  await (await host).follow(name, request, signal, report).finally(() => resolve(null));
}

/** @typedef {{record: Blob, players?: Blob, events?: Blob}} Parts WTHOR keeps its names in two more files. */

/**
 * @param {string} name
 * @param {object} request
 * @param {Parts} parts
 * @param {AbortSignal} signal
 */
async function upload(name, request, { record, players = new Blob(), events = new Blob() }, signal) {
  const sizes = { players: players.size, events: events.size };
  return (await host).upload(name, { ...request, ...sizes }, new Blob([players, events, record]), signal);
}

/**
 * Reads games or positions in any format.
 * @param {Parts} parts
 * @param {string} start Where a bare transcript begins.
 * @param {AbortSignal} signal
 * @returns {Promise<{games: ListedGame[], skipped: string[]}>}
 */
export const openRecord = (parts, start, signal) => whileWaiting(upload('open', { start }, parts, signal));

/**
 * Has the host keep a file of games or a book, for as long as it has room.
 * @param {{key: string, is_book: boolean}} request
 * @param {Parts} parts
 * @param {AbortSignal} signal
 * @returns {Promise<{count: number, players: string[], warnings: string[]}>}
 */
export const keepFile = (request, parts, signal) => whileWaiting(upload('keep', request, parts, signal));

/**
 * The book after it has grown for a moment. An empty one is a new one.
 * @param {string} net
 * @param {Blob} book
 * @param {AbortSignal} signal
 * @returns {Promise<Blob>}
 */
export const growBook = (net, book, signal) => upload('grow', { net }, { record: book }, signal);
