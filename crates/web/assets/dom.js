/** Building and finding elements. Strings always enter the page as text, never as markup. */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return element;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);
/** @param {string} id */
export const button = (id) => find(id, HTMLButtonElement);
/** @param {string} id */
export const select = (id) => find(id, HTMLSelectElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes Those that begin with `--` are CSS properties.
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('--')) element.style.setProperty(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

/**
 * Checks the radio button of a group that has this value, and reports later choices.
 * @param {string} name
 * @param {string} value
 * @param {(value: string) => void} onChoice
 */
export function bindRadios(name, value, onChoice) {
  for (const radio of document.querySelectorAll('input')) {
    if (radio.name !== name) continue;
    radio.checked = radio.value === value;
    radio.addEventListener('change', () => onChoice(radio.value));
  }
}

/**
 * Shows a chart from the server.
 * @param {HTMLElement} holder
 * @param {import('./api.js').Chart} chart
 */
export function showChart(holder, chart) {
  holder.replaceChildren(new DOMParser().parseFromString(chart.svg, 'image/svg+xml').documentElement);
}

/**
 * @param {HTMLElement} holder
 * @returns {import('./api.js').Size}
 */
export function sizeOf(holder) {
  return { width: holder.clientWidth, height: holder.clientHeight };
}

/**
 * A small disc.
 * @param {string} color
 */
export function chip(color) {
  return make('i', { class: `chip ${color}`, role: 'img', 'aria-label': color });
}

/**
 * Screen readers announce every write, so an unchanged text is left alone.
 * @param {HTMLElement} holder
 * @param {string} text
 */
export function announce(holder, text) {
  if (holder.textContent !== text) holder.textContent = text;
}
