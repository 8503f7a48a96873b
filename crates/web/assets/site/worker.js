/** A Web Worker around Flipside's WebAssembly. It does one job at a time, and the first message starts it. */

/** @type {any} */
let flipside;
/** With the net of the latest search. @type {any} */
let searcher;
/** @type {any} */
let run;
/** @type {any} */
let helper;

const seed = () => crypto.getRandomValues(new Uint32Array(1))[0];
const bytesOf = async (/** @type {Blob} */ blob) => new Uint8Array(await blob.arrayBuffer());

/** Bytes go back and forth as blobs, which are not copied. @type {Record<string, (...values: any[]) => any>} */
const JOBS = {
  async start(name, module) {
    flipside = await import(new URL(`${name}.js`, import.meta.url).href);
    await flipside.default({ module_or_path: module });
  },
  answer: (name, request, known) => JSON.parse(flipside.answer(name, JSON.stringify(request), JSON.stringify(known))),
  upload: async (name, request, body) => JSON.parse(flipside.upload(name, JSON.stringify(request), await bytesOf(body))),
  adopt: async (file, isExport) => new Blob([flipside.adopt(await bytesOf(file), isExport)]),

  async load(checkpoint, book) {
    searcher?.free();
    searcher = null;
    searcher = new flipside.Searcher(await bytesOf(checkpoint), book && (await bytesOf(book)));
  },
  grow: async (book) => new Blob([searcher.grow(await bytesOf(book))]),
  search(name, request, label, isFresh) {
    if (isFresh) searcher.forget();
    const report = (/** @type {string} */ text) => postMessage({ report: JSON.parse(text) });
    return JSON.parse(searcher.answer(name, JSON.stringify(request), label, seed(), report));
  },

  begin: (recipe) => void (run = flipside.Run.begin(JSON.stringify(recipe), seed())),
  resume: async (state) => void (run = flipside.Run.resume(await bytesOf(state))),
  async generation(batches) {
    for (const batch of batches) run.take_in(await bytesOf(batch));
    return JSON.parse(run.generation());
  },
  config: () => run.config(),
  checkpoint: () => new Blob([run.checkpoint()]),
  state: () => new Blob([run.state()]),

  async help(config, checkpoint, games) {
    if (checkpoint) {
      helper?.free();
      helper = new flipside.Helper(config, await bytesOf(checkpoint));
    }
    return new Blob([helper.play(games, seed())]);
  },
};

addEventListener('message', async ({ data: [job, ...values] }) => {
  try {
    postMessage({ answer: await JOBS[job](...values) });
  } catch (error) {
    // After a trap, as when memory runs out, the module is of no further use.
    const isFatal = error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
    postMessage({ error: error instanceof Error ? error.message : String(error), isFatal });
  }
});
