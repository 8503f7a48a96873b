/** What a page keeps across reloads. Each tab has its own state; a new tab takes the latest. */

const PREFIX = 'flipside.v1.';
const STORES = /** @type {const} */ (['sessionStorage', 'localStorage']);

/**
 * @template {object} State
 * @param {string} page
 * @param {State} defaults
 * @returns {State}
 */
export function recall(page, defaults) {
  for (const store of STORES) {
    try {
      const stored = window[store].getItem(PREFIX + page);
      if (stored) return { ...defaults, ...JSON.parse(stored) };
    } catch {
      // Storage is switched off or damaged, and the page works without it.
    }
  }
  return defaults;
}

/**
 * @param {string} page
 * @param {object} state
 */
export function remember(page, state) {
  for (const store of STORES) {
    try {
      window[store].setItem(PREFIX + page, JSON.stringify(state));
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
