/** A plain file host, which serves a folder under a path and sends no special header. */

import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';

const PATH = '/some/path/';
/** @type {Record<string, string>} */
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml', '': 'text/plain' };

export class FileHost {
  /** Downloads whose paths match break off half way. @type {RegExp | null} */
  broken = null;
  /** The bytes of each file that it has sent. @type {Map<string, number>} */
  sent = new Map();
  address = '';
  #server = createServer(async ({ url = '' }, response) => {
    const path = new URL(url, this.address).pathname.replace(/\/$/, '/index.html');
    const bytes = path.startsWith(PATH) ? await readFile(join(this.folder, path.slice(PATH.length))).catch(() => null) : null;
    if (!bytes) return void response.writeHead(404).end();
    response.writeHead(200, { 'Content-Type': TYPES[extname(path)] ?? 'application/octet-stream', 'Content-Length': bytes.length });
    if (this.broken?.test(path)) return void response.write(bytes.subarray(0, bytes.length >> 1), () => response.destroy());
    this.sent.set(path, bytes.length);
    response.end(bytes);
  });

  /** @param {string} folder */
  constructor(folder) {
    this.folder = folder;
  }

  /** Listens at the address that it had before, if any. */
  async start() {
    await once(this.#server.listen(Number(this.address && new URL(this.address).port), '127.0.0.1'), 'listening');
    this.address = `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (this.#server.address()).port}${PATH}`;
    return this;
  }

  async stop() {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    this.#server.closeAllConnections();
    await closed;
  }
}
