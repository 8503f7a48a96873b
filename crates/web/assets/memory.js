/** What a page keeps across reloads. Each tab has its own state; a new tab takes the latest. */

/** Raise this when a stored field changes its meaning, and give `recall` a way to upgrade. */
const VERSION = 2;
const STORES = /** @type {const} */ (['sessionStorage', 'localStorage']);

/**
 * @param {string} page
 * @param {number} version
 */
export const keyOf = (page, version = VERSION) => `flipside.v${version}.${page}`;

/**
 * @template {object} State
 * @param {string} page
 * @param {State} defaults
 * @param {(old: any) => object} upgrade From what version 1 stored.
 * @returns {State}
 */
export function recall(page, defaults, upgrade = (old) => old) {
  for (const store of STORES) {
    try {
      const [own, old] = [VERSION, 1].map((version) => window[store].getItem(keyOf(page, version)));
      if (own) return fitted(defaults, JSON.parse(own));
      if (old) return fitted(defaults, upgrade(JSON.parse(old)));
    } catch {
      // Storage is switched off or damaged, and the page works without it.
    }
  }
  return defaults;
}

/**
 * Shows what this tab has stored of a page, and what the latest has.
 * @param {string} page
 * @param {(state: any) => void} visit
 */
export function eachRemembered(page, visit) {
  for (const store of STORES) {
    try {
      visit(JSON.parse(window[store].getItem(keyOf(page)) ?? '{}'));
    } catch {
      // Storage is switched off or damaged, and the page works without it.
    }
  }
}

/**
 * What was stored, with the default for each field that is missing or of another type.
 * @param {any} defaults
 * @param {any} stored
 * @returns {any}
 */
function fitted(defaults, stored) {
  if (defaults === null) return stored ?? null;
  const isAlike = typeof stored === typeof defaults && Array.isArray(stored) === Array.isArray(defaults);
  if (stored === null || !isAlike) return defaults;
  if (typeof stored !== 'object' || Array.isArray(stored)) return stored;
  const fields = Object.entries(defaults).map(([name, value]) => [name, fitted(value, stored[name])]);
  return { ...stored, ...Object.fromEntries(fields) };
}

/**
 * @param {string} page
 * @param {object} state
 */
export function remember(page, state) {
  for (const store of STORES) {
    try {
      window[store].setItem(keyOf(page, VERSION), JSON.stringify(state));
    } catch {
      // Storage is switched off or full, and the page works without it.
    }
  }
}

/** What a link handed to this page. It leaves the address, so that a reload does not apply it again. */
export function takeLinkParameters() {
  const parameters = new URLSearchParams(location.search);
  history.replaceState(null, '', location.pathname);
  return parameters;
}
