/**
 * Training on the static site: one worker has the run, and further ones play for it.
 * A lock lets one tab train at a time, so two cannot spoil a run.
 * @import {Coach, Recipe} from '../api.js'
 * @import {StoredRun} from './store.js'
 */

import { stamped } from './nets.js';
import { read, remove, write } from './store.js';
import { Thread } from './thread.js';

const LOCK = 'flipside-training';
/** A reload loses at most about this much training. */
const SAVE_MILLISECONDS = 3000;
/** A net is kept when it has trained this many times as long as the last that was. */
const STAGE_GROWTH = 2.5;
/** More would only wait for the worker that learns, and each takes about 60 MB. */
const MAX_HELPERS = 3;
/** A helper hands in so many games at a time. */
const BATCH_GAMES = 64;
const OFF = 'This browser lets a page train only over HTTPS, or from localhost.';

const pauses = new BroadcastChannel('flipside-pause');
/** The run that this tab trains. @type {{run: StoredRun, isPaused: boolean} | null} */
let current = null;
/** @type {string | null} */
let failure = null;

pauses.addEventListener('message', () => current && (current.isPaused = true));

/** @returns {Promise<Coach>} */
export async function status() {
  const { held = [] } = (await navigator.locks?.query().catch(() => null)) ?? {};
  const running = held.find(({ name }) => name?.startsWith(`${LOCK}/`))?.name?.slice(LOCK.length + 1);
  return { off: navigator.locks ? null : OFF, running: current?.run.name ?? running ?? null, failure };
}

/** The run in training, with the metrics that are not yet stored. */
export const liveRun = () => current?.run;

/**
 * Runs a job under a lock, or refuses if another tab has that.
 * @template T
 * @param {string} name
 * @param {() => Promise<T>} job
 * @returns {Promise<T>}
 */
async function locked(name, job) {
  if (!navigator.locks) throw new Error(OFF);
  let isAsked = false;
  const take = (/** @type {Lock | null} */ lock) => {
    isAsked = true;
    return lock ? job() : Promise.reject(new Error('A run is in training, perhaps in another tab: pause it first.'));
  };
  // A browser that forbids storage gives no lock either, and its tabs then share no run.
  return navigator.locks.request(name, { ifAvailable: true }, take).catch((error) => (isAsked ? Promise.reject(error) : job()));
}

/**
 * Trains in the background, and gives the run's name once it has begun.
 * @param {() => Promise<string>} choose Names the run.
 * @param {Recipe} [recipe] For a new one.
 * @returns {Promise<string>}
 */
export function train(choose, recipe) {
  return new Promise((resolve, reject) => {
    const sitting = async (/** @type {string} */ name) => {
      const [trainer, helpers] = [new Thread(), /** @type {Thread[]} */ ([])];
      try {
        const run = recipe ? await begin(trainer, name, recipe) : await resume(trainer, name);
        [current, failure] = [{ run, isPaused: false }, null];
        resolve(name);
        const count = Math.min(navigator.hardwareConcurrency - 1, MAX_HELPERS);
        for (let helper = 0; helper < count; helper++) helpers.push(new Thread());
        await play(trainer, helpers, current).catch((error) => (failure = `${name} has stopped: ${error.message}`));
      } finally {
        current = null;
        for (const thread of [trainer, ...helpers]) thread.close();
      }
    };
    const alone = async () => {
      if (current) throw new Error(`${current.run.name} is in training: pause it first.`);
      const name = await choose();
      await locked(`${LOCK}/${name}`, () => sitting(name));
    };
    locked(LOCK, alone).catch(reject);
  });
}

/** Returns once the run is saved, in whichever tab. */
export async function pause() {
  if (current) current.isPaused = true;
  pauses.postMessage(null);
  await navigator.locks?.request(LOCK, () => null).catch(() => null);
}

/** @param {string} name */
export async function deleteRun(name) {
  if (current?.run.name === name) throw new Error(`${name} is in training: pause it first.`);
  await locked(`${LOCK}/${name}`, async () => {
    /** @type {StoredRun | undefined} */
    const run = await read(`run/${name}`);
    await remove([`run/${name}`, `state/${name}`, ...(run?.stages ?? []).map(({ generation }) => `stage/${name}@${generation}`)]);
  });
}

/**
 * @param {Thread} trainer
 * @param {string} name
 * @param {Recipe} recipe
 */
async function begin(trainer, name, recipe) {
  await trainer.do(['begin', recipe]);
  /** @type {StoredRun} */
  const run = { name, changed: 0, open: true, metrics: [], stages: [] };
  await save(trainer, run, await trainer.do(['checkpoint']));
  return run;
}

/**
 * @param {Thread} trainer
 * @param {string} name
 * @returns {Promise<StoredRun>}
 */
async function resume(trainer, name) {
  const [run, state] = await Promise.all([read(`run/${name}`), read(`state/${name}`)]);
  if (!run?.open || !state) throw new Error(`${name} is finished, or gone.`);
  await trainer.do(['resume', state]).catch((error) => {
    throw trainer.end ?? new Error(`${name} cannot go on: its stored state ${error.message}. Its nets are still there.`);
  });
  return structuredClone(run);
}

/**
 * Stores the run with its newest net. The net before that stays only if it is a stage worth keeping.
 * @param {Thread} trainer
 * @param {StoredRun} run
 * @param {Blob} checkpoint
 */
async function save(trainer, run, checkpoint) {
  const { generation, seconds } = run.metrics.at(-1) ?? { generation: 0, seconds: 0 };
  const [kept, last] = [run.stages.at(-2), run.stages.at(-1)];
  const key = (/** @type {{generation: number}} */ stage) => `stage/${run.name}@${stage.generation}`;
  const dropped = kept && last && last.seconds < STAGE_GROWTH * kept.seconds ? run.stages.splice(-1) : [];
  run.stages.push({ generation, seconds });
  run.changed = Date.now();
  await write([
    ...dropped.map((stage) => /** @type {[string, unknown]} */ ([key(stage), undefined])),
    [key({ generation }), stamped(checkpoint)],
    [`state/${run.name}`, run.open ? await trainer.do(['state']) : undefined],
    [`run/${run.name}`, structuredClone(run)],
  ]);
}

/**
 * Generation after generation, until the run is finished or paused.
 * @param {Thread} trainer
 * @param {Thread[]} helpers
 * @param {{run: StoredRun, isPaused: boolean}} sitting
 */
async function play(trainer, helpers, sitting) {
  const [{ run }, config] = [sitting, await trainer.do(['config'])];
  /** What the helpers play with, the games that are still wanted of them, and those that they have played. */
  const board = { checkpoint: /** @type {Blob | null} */ (null), wanted: 0, batches: /** @type {Blob[]} */ ([]) };
  const idle = helpers.map((thread) => ({ thread, checkpoint: board.checkpoint }));
  const help = async (/** @type {(typeof idle)[0]} */ helper) => {
    while (board.wanted > 0) {
      const [games, news] = [Math.min(board.wanted, BATCH_GAMES), helper.checkpoint === board.checkpoint ? null : board.checkpoint];
      [board.wanted, helper.checkpoint] = [board.wanted - games, board.checkpoint];
      const batch = await helper.thread.do(['help', config, news, games]);
      board.batches.push(batch);
    }
    idle.push(helper);
  };
  for (let saved = performance.now(); run.open && !sitting.isPaused; ) {
    const { metrics, games, finished } = await trainer.do(['generation', board.batches.splice(0)]);
    run.metrics.push(metrics);
    run.open = !finished;
    const mustSave = finished || sitting.isPaused || performance.now() - saved > SAVE_MILLISECONDS;
    if (!mustSave && helpers.length === 0) continue;
    const checkpoint = await trainer.do(['checkpoint']);
    Object.assign(board, { checkpoint, wanted: games });
    // The trainer plays whatever a helper does not, so one that fails is only left out.
    for (const helper of idle.splice(0)) help(helper).catch(() => helper.thread.close());
    if (!mustSave) continue;
    await save(trainer, run, checkpoint);
    saved = performance.now();
  }
  const isSaved = run.stages.at(-1)?.generation === (run.metrics.at(-1)?.generation ?? 0);
  if (!isSaved) await save(trainer, run, await trainer.do(['checkpoint']));
}
