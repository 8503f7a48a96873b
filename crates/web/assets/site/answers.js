/** The static site's host: it answers the pages' calls as the server would, with Web Workers. */

import * as coach from './coach.js';
import { builtinBook } from './downloads.js';
import { findNet, listNets, netsOf, stamped } from './nets.js';
import { search } from './searches.js';
import { names, storedRuns, write } from './store.js';
import { Thread } from './thread.js';

/** As for a checkpoint anywhere. */
const MAX_NET_BYTES = 192 << 20;

/** The worker for all that takes no time, so that no search holds up the rules. */
let quick = new Thread('small');

/** @param {unknown[]} job */
function atOnce(...job) {
  if (quick.end) quick = new Thread('small');
  return quick.do(job);
}

/** The calls that are no search. @type {Record<string, (request: any) => Promise<any>>} */
const CALLS = {
  setup: async () => atOnce('answer', 'setup', null, await listNets()),
  game: (request) => atOnce('answer', 'game', request, null),
  graph: (request) => atOnce('answer', 'graph', request, null),
  save: (request) => atOnce('answer', 'save', request, null),
  async study(request) {
    const answer = await atOnce('answer', 'study', request, null);
    if (!answer.missing?.includes('builtin')) return answer;
    await atOnce('upload', 'keep', { key: 'builtin', is_book: true, players: 0, events: 0 }, await builtinBook());
    return atOnce('answer', 'study', request, null);
  },
  async dashboard(request) {
    const [status, live] = [await coach.status(), coach.liveRun()];
    const runs = (await storedRuns()).map((stored) => {
      const { name, changed, open: isOpen, metrics } = stored.name === live?.name ? live : stored;
      return { name, changed, is_open: isOpen, is_training: name === status.running, metrics: { Ok: metrics }, nets: netsOf(stored) };
    });
    return { ...(await atOnce('answer', 'dashboard', request, runs)), coach: status };
  },
  checkpoint: async ({ net }) => (await findNet(net)).read(),
  train: (recipe) => coach.train(async () => atOnce('answer', 'name', recipe, await names('run')), recipe),
  resume: ({ run }) => coach.train(async () => run),
  pause: coach.pause,
  delete: ({ run }) => coach.deleteRun(run),
  adopt: ({ file }) => adopt(file),
};

/**
 * Keeps a net from a file, under a name that no other has.
 * @param {File} file
 */
async function adopt(file) {
  if (file.size > MAX_NET_BYTES) throw new Error(`${file.name} is too large: a net takes at most ${MAX_NET_BYTES >> 20} MB.`);
  const reader = new Thread();
  const bytes = await reader
    .do(['adopt', file, /\.safetensors$/i.test(file.name)])
    .catch((error) => Promise.reject(reader.end ?? new Error(`${file.name} ${error.message}`)))
    .finally(() => reader.close());
  const [taken, stem] = [await names('file'), file.name.replace(/\.[^.]*$/, '')];
  let name = `${stem}.flip`;
  for (let copy = 2; taken.includes(name); copy++) name = `${stem} (${copy}).flip`;
  await write([[`file/${name}`, stamped(bytes)]]);
  return name;
}

/** @type {typeof import('../server.js').ask} */
export async function ask(name, request, signal) {
  if (name in CALLS) return CALLS[name](request).finally(() => signal.throwIfAborted());
  return search(name, request, await findNet(request.net ?? 'builtin'), signal);
}

/** @type {typeof import('../server.js').follow} */
export async function follow(name, request, signal, onReport) {
  await search(name, request, await findNet(request.net), signal, onReport);
}

/** @type {typeof import('../server.js').upload} */
export async function upload(name, request, body, signal) {
  if (name === 'grow') return search(name, body, await findNet(/** @type {{net: string}} */ (request).net), signal);
  return atOnce('upload', name, request, body).finally(() => signal.throwIfAborted());
}

// The rest of the site is fetched for offline use only once the board works.
atOnce('answer', 'setup', null, [])
  .then(() => navigator.serviceWorker?.register('offline.js'))
  .catch(() => null);
