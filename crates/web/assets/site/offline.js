/**
 * The service worker, which lets the site work offline after one visit. `.ci/site` fills in its first
 * two constants.
 *
 * A build's assets lie in a folder that is named after their contents, so no page mixes two builds.
 */

const ASSETS = '{assets}';
const FILES = '{files}'.split(' ');

const worker = /** @type {any} */ (self);
/** Other sites may share the origin, and so its caches. */
const PREFIX = `flipside ${worker.registration.scope} `;
/** A connection that is slower than this counts as none. */
const PATIENCE_MILLISECONDS = 3000;

async function install() {
  const cache = await caches.open(PREFIX + ASSETS);
  const request = (/** @type {string} */ file) => new Request(file, { cache: file.endsWith('.html') ? 'reload' : 'default' });
  await cache.addAll(FILES.map(request)).catch(async (error) => {
    await caches.delete(PREFIX + ASSETS);
    throw error;
  });
  await worker.skipWaiting();
}

/** The build before stays, for tabs that are still open. */
async function activate() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== PREFIX + ASSETS);
  await Promise.all(older.slice(0, -1).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/**
 * A page comes from the network if it can, so that a reload brings the newest build.
 * @param {Request} request
 */
async function respond(request) {
  if (request.mode !== 'navigate') return (await caches.match(request, { ignoreVary: true })) ?? fetch(request);
  const page = new URL(request.url).pathname.replace(/\/$/, '/index.html');
  const kept = await caches.match(page, { cacheName: PREFIX + ASSETS, ignoreVary: true });
  if (!kept) return fetch(request);
  const fresh = fetch(request.url, { cache: 'no-cache', redirect: 'manual' });
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS, kept));
  return Promise.race([fresh.then((found) => (found.status >= 400 ? kept : found)).catch(() => kept), late]);
}

worker.addEventListener('install', (/** @type {any} */ event) => event.waitUntil(install()));
worker.addEventListener('activate', (/** @type {any} */ event) => event.waitUntil(activate()));
worker.addEventListener('fetch', (/** @type {any} */ event) => {
  // Whatever else the host has is left to the browser.
  const path = event.request.url.replace(worker.registration.scope, '');
  if (/^(assets-|(\w+\.html)?(\?|#|$))/.test(path)) event.respondWith(respond(event.request));
});
