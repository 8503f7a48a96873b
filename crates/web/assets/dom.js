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
/** @param {string} id */
export const input = (id) => find(id, HTMLInputElement);
/** @param {string} id */
export const anchor = (id) => find(id, HTMLAnchorElement);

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
 * A button that is made by a script.
 * @param {() => void} onClick
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function makeButton(onClick, attributes, ...children) {
  const element = make('button', { type: 'button', ...attributes }, ...children);
  element.addEventListener('click', onClick);
  return element;
}

/**
 * @param {Record<string, () => void>} actions By the id of the button.
 */
export function onClicks(actions) {
  for (const [id, action] of Object.entries(actions)) button(id).addEventListener('click', () => action());
}

/**
 * @param {string} id
 * @param {(files: File[]) => void} onChoice
 */
export function onFiles(id, onChoice) {
  input(id).addEventListener('change', () => {
    const files = [...(input(id).files ?? [])];
    // The same file can then be chosen again, after it was mended.
    input(id).value = '';
    if (files.length > 0) onChoice(files);
  });
}

/** @param {string} name */
const radios = (name) => [...document.querySelectorAll('input')].filter((radio) => radio.name === name);

/**
 * @param {string} name
 * @param {string} value
 */
export function checkRadio(name, value) {
  for (const radio of radios(name)) radio.checked = radio.value === value;
}

/**
 * Checks the radio button of a group that has this value, and reports later choices.
 * @param {string} name
 * @param {string} value
 * @param {(value: string) => void} onChoice
 */
export function bindRadios(name, value, onChoice) {
  checkRadio(name, value);
  for (const radio of radios(name)) radio.addEventListener('change', () => onChoice(radio.value));
}

/**
 * Shows the elements whose `data-modes` include this one, and hides the others.
 * @param {string} mode
 */
export function showMode(mode) {
  for (const element of document.querySelectorAll('[data-modes]')) {
    element.classList.toggle('off', !element.getAttribute('data-modes')?.split(' ').includes(mode));
  }
}

/** Scrolls back to the board and the words beside it, where a small screen has left them behind. */
export function revealBoard() {
  const isAbove = (/** @type {string} */ id) => part(id).getBoundingClientRect().top < 0;
  if (isAbove('score') || isAbove('status')) scrollTo({ top: 0 });
}

/**
 * Shows a chart from the host.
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

/**
 * Has the browser save a file.
 * @param {Blob} contents
 * @param {string} name
 */
export function download(contents, name) {
  const href = URL.createObjectURL(contents);
  make('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

/**
 * Lets Escape press this button, whenever it is on show.
 * @param {string} id
 */
export function closeOnEscape(id) {
  document.addEventListener('keydown', ({ key }) => key === 'Escape' && button(id).checkVisibility() && button(id).click());
}

/**
 * Binds the four buttons of a stepper, and their keys.
 * @param {() => number} ply The one that is on the board.
 * @param {(ply: number) => void} stepTo
 * @param {() => boolean} isStepping Whether the keys step just now.
 */
export function bindStepper(ply, stepTo, isStepping) {
  /** @type {[string, string, () => number][]} */
  const steps = [
    ['first', 'Home', () => 0],
    ['back', 'ArrowLeft', () => ply() - 1],
    ['forward', 'ArrowRight', () => ply() + 1],
    ['last', 'End', () => Infinity],
  ];
  for (const [id, key, target] of steps) {
    button(id).addEventListener('click', () => stepTo(target()));
    document.addEventListener('keydown', (event) => {
      // A list that was just used keeps the focus, and must not take these keys.
      const typing = event.target instanceof Element && event.target.matches('textarea, input:not([type="file"])');
      if (event.key !== key || typing || event.defaultPrevented || event.altKey || event.metaKey || !isStepping()) return;
      event.preventDefault();
      stepTo(target());
    });
  }
}

/**
 * Ignores the second click of a double one, which would hit the button that has taken the first one's place.
 * @param {HTMLElement} holder
 */
export function singleClicks(holder) {
  holder.addEventListener('click', (event) => event.detail > 1 && event.stopPropagation(), { capture: true });
}
