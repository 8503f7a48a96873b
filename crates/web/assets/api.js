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
 * @property {{winner: Color | null} | null} result
 *
 * @typedef {{margin: number, value: number, exact: boolean}} Score For the side to move.
 * @typedef {Score & {move: string, prior: number, visits: number}} MoveAnalysis
 * @typedef {Score & {best: string | null, line: string[], moves: MoveAnalysis[]}} Analysis
 *
 * @typedef {object} ReviewedMove
 * @property {number} ply Counted from 1, passes included.
 * @property {Color} color
 * @property {string} move
 * @property {string} best
 * @property {number} loss
 * @property {boolean} exact
 * @property {'inaccuracy' | 'mistake' | 'blunder' | null} verdict
 *
 * @typedef {{svg: string, left: number, right: number, top: number, bottom: number}} Chart
 *   The numbers are the edges of the plotting area, as shares of the picture.
 * @typedef {{moves: ReviewedMove[], worst: number[], lost: Record<Color, number>, graph: Chart}} Review
 *
 * @typedef {{id: string, label: string}} NetChoice
 * @typedef {{name: string, nets: NetChoice[]}} NetGroup
 * @typedef {{number: number, name: string}} Level
 * @typedef {{levels: Level[], default_level: number, nets: NetGroup[]}} Setup
 * @typedef {GameSpec & {names: Record<Color, string>}} NamedGame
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
 * @property {Chart | null} chart
 * @property {{run: string, color: string, latest: string}[]} legend
 *
 * @typedef {{folder: string, runs: Run[], panels: Panel[]}} Dashboard
 * @typedef {{width: number, height: number}} Size
 */

/**
 * Each call with its request and its answer.
 * @typedef {object} Calls
 * @property {[{}, Setup]} setup
 * @property {[GameSpec, Position[]]} game
 * @property {[{board: string, net: string, level: number}, {move: string}]} move
 * @property {[{board: string, net: string}, Analysis]} analyze
 * @property {[GameSpec & {net: string, size: Size}, Review]} review
 * @property {[NamedGame & {format: string}, {text: string, file_name: string}]} save
 * @property {[{shown: Record<string, boolean>, axis: string, size: Size}, Dashboard]} dashboard
 */

/**
 * @template {keyof Calls} Name
 * @param {Name} name
 * @param {Calls[Name][0]} request
 * @param {AbortSignal} [signal] Aborting also stops the server's search.
 * @returns {Promise<Calls[Name][1]>}
 */
export function call(name, request, signal) {
  return post(name, new Blob([JSON.stringify(request)], { type: 'application/json' }), signal);
}

/**
 * Reads a game record in any format.
 * @param {Blob} record
 * @param {string} start Where a bare transcript begins.
 * @returns {Promise<{games: NamedGame[], skipped: string[]}>}
 */
export function openRecord(record, start) {
  return post(`open?${new URLSearchParams({ start })}`, record);
}

/**
 * @param {string} path
 * @param {Blob} body
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
async function post(path, body, signal) {
  const response = await fetch(`/api/${path}`, { method: 'POST', body, signal }).catch((cause) => {
    signal?.throwIfAborted();
    throw new Error('Flipside does not answer. Is `flipside serve` still running?', { cause });
  });
  const answer = await (response.ok ? response.json() : response.text());
  signal?.throwIfAborted();
  if (!response.ok) throw new Error(answer);
  return answer;
}
