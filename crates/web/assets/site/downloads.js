/** The site's large files. They are packed, since a file host need not compress them. */

import { Unavailable } from '../host.js';

export const BROKEN_OFF = 'A download has broken off. Check the connection.';

/**
 * Downloads a file once. After a failure, the next call tries again.
 * @template T
 * @param {string} name
 * @param {(contents: Blob) => T | Promise<T>} prepare
 * @returns {() => Promise<T>}
 */
function once(name, prepare) {
  /** @type {Promise<T> | null} */
  let download = null;
  const fetchWhole = async () => {
    try {
      const response = await fetch(new URL(name, import.meta.url));
      if (!response.ok) throw new Error(`there is no ${name}`);
      const packed = await response.blob();
      return await new Response(packed.stream().pipeThrough(new DecompressionStream('gzip'))).blob();
    } catch (cause) {
      download = null;
      throw new Unavailable(BROKEN_OFF, { cause });
    }
  };
  return () => (download ??= fetchWhole().then(prepare));
}

const compile = async (/** @type {Blob} */ wasm) => WebAssembly.compile(await wasm.arrayBuffer());

/** The WebAssembly. The small one has only the calls that need no net. */
export const PROGRAMS = { small: once('small.wasm.packed', compile), whole: once('whole.wasm.packed', compile) };
export const builtinNet = once('builtin.flip.packed', (checkpoint) => checkpoint);
export const builtinBook = once('builtin.book.packed', (book) => book);
