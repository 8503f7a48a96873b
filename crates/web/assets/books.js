/**
 * Choosing a book, opening one, and growing one. Each step of growth is stored, so a closed tab loses only moments.
 * @import {Setup} from './api.js'
 * @import {OwnBook} from './file-store.js'
 */

import { growBook } from './api.js';
import { button, download, onClicks, onFiles, part, select } from './dom.js';
import { deleteBook, loadBooks, newKey, storeBook } from './file-store.js';
import { NetList } from './nets.js';
import { sourcesOf } from './sources.js';
import { material, send } from './study-calls.js';
import { Task } from './tasks.js';
import { counted } from './words.js';

export class Books {
  #choosing = new Task();
  #growing = new Task(() => this.#growing.hasGivenUp && this.#showGrowing(false));
  #isGrowing = false;
  /** @type {OwnBook[]} */
  #books = [];
  #net = 'builtin';
  #nets = new NetList('net', (net) => (this.#net = net));
  #onChange;

  /**
   * @param {Setup} setup
   * @param {() => void} onChange
   */
  constructor({ nets, study_bytes }, onChange) {
    this.#onChange = onChange;
    this.#nets.fill(nets);
    select('book').addEventListener('change', () => this.#choose(select('book').value));
    onFiles('book-file', (files) => {
      this.#stopGrowing();
      this.#choosing.run(async (signal) => {
        const [source] = await sourcesOf(files, study_bytes);
        await this.#adopt({ ...source, key: newKey('book'), net: '' }, signal);
      });
    });
    onClicks({
      'book-new': () => this.#grow({ key: newKey('book'), name: `${this.#net.replace(/[^\w.-]+/g, '-')}.book`, net: this.#net, bytes: new ArrayBuffer(0) }),
      'book-grow': () => (this.#isGrowing ? this.#stopGrowing() : this.#own && this.#grow({ ...this.#own, net: this.#net })),
      'book-download': () => this.#own && download(new Blob([this.#own.bytes]), this.#own.name),
      'book-delete': () => this.#delete(),
    });
  }

  /** @param {string} key Of the book that this tab had. */
  async restore(key) {
    this.#books = await loadBooks();
    this.#show(null);
    await this.#choose(key);
  }

  get #own() {
    return this.#books.find(({ key }) => key === material.book);
  }

  /** @param {string} key */
  #choose(key) {
    this.#stopGrowing();
    const book = this.#books.find((own) => own.key === key);
    return this.#choosing.run(async (signal) => {
      const kept = book && (await send({ key, is_book: true }, { record: new Blob([book.bytes]) }, signal));
      material.book = book?.key ?? 'builtin';
      if (book?.net) this.#net = this.#nets.choose(book.net);
      this.#show(kept?.count ?? null);
      this.#onChange();
    });
  }

  /**
   * Takes a new book, or a new state of one, once the host has found it whole.
   * @param {OwnBook} book
   * @param {AbortSignal} signal
   */
  async #adopt(book, signal) {
    const { count } = await send({ key: book.key, is_book: true }, { record: new Blob([book.bytes]) }, signal);
    this.#books = [...this.#books.filter(({ key }) => key !== book.key), book];
    material.book = book.key;
    await storeBook(book);
    this.#show(count);
    this.#onChange();
  }

  /** @param {OwnBook} book */
  #grow(book) {
    this.#choosing.cancel();
    this.#growing.run(async (signal) => {
      this.#showGrowing(true);
      for (;;) {
        book = { ...book, bytes: await (await growBook(book.net, new Blob([book.bytes]), signal)).arrayBuffer() };
        await this.#adopt(book, signal);
        this.#growing.recovered();
      }
    });
  }

  #stopGrowing() {
    this.#growing.cancel();
    this.#showGrowing(false);
  }

  #delete() {
    const book = this.#own;
    if (!book || !confirm(`Delete the book ${book.name} from this browser?`)) return;
    this.#books = this.#books.filter((other) => other !== book);
    this.#choose('builtin').then(() => deleteBook(book.key)).catch(() => null);
  }

  /** @param {boolean} isGrowing */
  #showGrowing(isGrowing) {
    this.#isGrowing = isGrowing;
    button('book-new').hidden = isGrowing;
    button('book-grow').hidden = !isGrowing && !this.#own;
    button('book-grow').textContent = isGrowing ? 'Stop growing' : 'Go on growing';
  }

  /** @param {number | null} positions */
  #show(positions) {
    const options = this.#books.map(({ name, key }) => new Option(name, key));
    select('book').replaceChildren(new Option('The built-in book', 'builtin'), ...options);
    select('book').value = material.book;
    part('book-size').textContent = positions === null ? '' : counted(positions, 'position');
    button('book-download').hidden = button('book-delete').hidden = !this.#own;
    this.#showGrowing(this.#isGrowing);
  }
}
