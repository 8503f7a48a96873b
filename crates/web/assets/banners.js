/** What floats over every page: a problem, a notice, and the sign that the page is waiting. */

import { announce, button, onClicks, part } from './dom.js';
import { isStaticSite } from './host.js';
import { capital } from './words.js';

/** An answer that comes sooner than this needs no sign. */
const PATIENCE_MILLISECONDS = 700;
const WAITING = isStaticSite ? 'Working…' : 'Waiting for the server…';
const NOTICE_MILLISECONDS = 12_000;

/** @typedef {{text: string, retry?: () => void, closed?: boolean}} Problem */

/** The problems that still hold, by who has them. The latest is on show. @type {Map<object, Problem>} */
const problems = new Map();
/** The requests that are overdue. @type {Set<object>} */
const overdue = new Set();
let noticeTimer = 0;
/** Where the focus was before it went to the problem's buttons. @type {EventTarget | null} */
let focusBefore = null;

const problemOnShow = () => [...problems.values()].findLast(({ closed }) => !closed);

function drawProblem() {
  const problem = problemOnShow();
  if (!problem && part('problem').contains(document.activeElement) && focusBefore instanceof HTMLElement) focusBefore.focus();
  part('problem').hidden = !problem;
  announce(part('problem-text'), problem?.text ?? '');
  button('problem-retry').hidden = !problem?.retry;
}

/**
 * @param {object} owner
 * @param {string} cause
 * @param {() => void} [retry] Left out if the page tries again by itself.
 */
export function reportProblem(owner, cause, retry) {
  // A file's name keeps its case.
  const sentence = (/^[a-z]+ /.test(cause) ? capital(cause) : cause).replace(/[^.?]$/, '$&.');
  const text = retry ? sentence : `${sentence} This page keeps trying.`;
  // Another failed try does not bring back a banner that was closed.
  if (problems.get(owner)?.text !== text) problems.set(owner, { text, retry });
  drawProblem();
}

/** @param {object} owner */
export function clearProblem(owner) {
  if (problems.delete(owner)) drawProblem();
}

/**
 * Says something for a while, or until the next click or key.
 * @param {string} text
 */
export function tell(text) {
  announce(part('notice'), text);
  clearTimeout(noticeTimer);
  if (text) noticeTimer = setTimeout(() => tell(''), NOTICE_MILLISECONDS);
}

/**
 * Shows that the page is waiting, if this takes long.
 * @template T
 * @param {Promise<T>} request
 */
export async function whileWaiting(request) {
  const draw = () => announce(part('waiting'), overdue.size > 0 ? WAITING : '');
  const timer = setTimeout(() => overdue.add(request) && draw(), PATIENCE_MILLISECONDS);
  try {
    return await request;
  } finally {
    clearTimeout(timer);
    overdue.delete(request);
    draw();
  }
}

onClicks({
  'problem-retry': () => problemOnShow()?.retry?.(),
  'problem-close': () => {
    for (const problem of problems.values()) problem.closed = true;
    drawProblem();
  },
});
part('problem').addEventListener('focusin', ({ relatedTarget }) => {
  if (relatedTarget instanceof Node && !part('problem').contains(relatedTarget)) focusBefore = relatedTarget;
});
// Whoever does something else has seen a refusal. A problem that the page is still working on stays.
document.addEventListener(
  'click',
  ({ target }) => {
    if (target instanceof Node && part('problem').contains(target)) return;
    for (const problem of problems.values()) problem.closed ||= Boolean(problem.retry);
    drawProblem();
  },
  { capture: true },
);
for (const kind of ['click', 'keydown']) document.addEventListener(kind, () => tell(''), { capture: true });
