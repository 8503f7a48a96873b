/**
 * The nets on offer, under the ids that the server would give them.
 * @import {NetChoice, NetGroup} from '../api.js'
 * @import {Net} from './searches.js'
 * @import {StoredRun} from './store.js'
 */

import { builtinBook, builtinNet } from './downloads.js';
import { names, read, storedRuns } from './store.js';

/**
 * @param {StoredRun} run
 * @returns {NetChoice[]}
 */
export function netsOf({ name, stages }) {
  const each = stages.map(({ generation }) => ({ id: `${name}@${generation}`, label: `${name}, generation ${generation}` }));
  return [{ id: `${name}@newest`, label: `${name}, newest` }, ...each.reverse()];
}

/** @returns {Promise<NetGroup[]>} */
export async function listNets() {
  const runs = (await storedRuns()).map((run) => ({ name: run.name, nets: netsOf(run) }));
  const files = (await names('file')).map((name) => ({ id: name, label: name }));
  const builtin = { name: 'Flipside', nets: [{ id: 'builtin', label: 'The built-in net' }] };
  return [builtin, ...runs, { name: 'Files', nets: files }].filter(({ nets }) => nets.length > 0);
}

/** A game goes on with its net even if the run no longer keeps it. @type {{id: string, net: Net} | null} */
let latest = null;

/**
 * @param {string} id
 * @returns {Promise<Net>}
 */
export async function findNet(id) {
  if (id === 'builtin') return { stamp: id, label: id, read: builtinNet, readBook: builtinBook };
  // A run in training may delete its newest net between the two readings.
  const net = (await findStored(id)) ?? (await findStored(id)) ?? (latest?.id === id ? latest.net : null);
  if (!net) throw new Error(`there is no net "${id}", or no longer: choose another`);
  latest = { id, net };
  return net;
}

/**
 * @param {string} id
 * @returns {Promise<Net | null>}
 */
async function findStored(id) {
  const [, name, stage] = id.match(/^(.*)@(\d+|newest)$/) ?? [];
  /** @type {StoredRun | undefined} */
  const run = name && (await read(`run/${name}`));
  const label = run ? `${name}@${stage === 'newest' ? run.stages.at(-1)?.generation : stage}` : id;
  /** @type {{bytes: Blob, stamp: string} | undefined} */
  const entry = await read(run ? `stage/${label}` : `file/${id}`);
  return entry ? { stamp: entry.stamp, label, read: async () => entry.bytes } : null;
}

/** A checkpoint as it is stored. @param {Blob} bytes */
export const stamped = (bytes) => ({ bytes, stamp: String(Math.random()) });
