// The archives of a browser's tabs, in IndexedDB. Each tab has a record, which outlasts a reload. Once the tab is
// closed, a record with a drawing is offered to later ones, and any other is soon deleted.

import { host } from "../shared/host.js";
import { recall, remember } from "../shared/storage.js";

/** @import { Blobs, Store } from "../shared/start.js" */
/** @typedef {{ name: string, scope: string, time: number, isDrawn: boolean, blobs: number[] }} Record */

/** A browser can bring a closed tab back. */
const KEPT_MILLISECONDS = 7 * 24 * 3600e3;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const outcomeOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @param {string} name */
const blobsOf = (name) => IDBKeyRange.bound([name, 0], [name, Infinity]);

/** @param {string} name */
const lockOf = (name) => `cellerity ${name}`;

/** A page that is not secure has no locks. */
const heldLocks = async () =>
  (await navigator.locks?.query())?.held?.map((lock) => lock.name) ?? [];

/** @implements {Store} */
export class Records {
  /** @type {Promise<IDBDatabase> | undefined} */
  #database;
  #name = "";
  #releaseLock = () => {};

  /** The blobs that this tab had before it was reloaded, if any. */
  async read() {
    const { name, isOpen } = recall("sessionStorage", "record") ?? {};
    // A tab that is duplicated gets the other's storage while that is open, and must not write to its record.
    this.#take(name && !isOpen ? name : undefined);
    addEventListener("pagehide", () => this.#note(false));
    // A page that the browser had put aside is older than the record.
    addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
    const blobs = name ? await this.#readRecord(name) : new Map();
    if (isOpen && blobs.size > 0) await this.write(blobs, false);
    return blobs;
  }

  beginAnother() {
    this.#take(undefined);
  }

  /**
   * Moves a closed tab's record to this tab, and returns its blobs. Another tab that was offered it cannot then touch it.
   * @param {string} name
   */
  async adopt(name) {
    const blobs = await this.#readRecord(name);
    if (blobs.size === 0) throw new Error("Another tab has restored or discarded that drawing.");
    this.beginAnother();
    await this.write(blobs, true);
    await this.discard(name);
    return blobs;
  }

  /**
   * Only blob 0 ever changes, so of the others it writes those that the record lacks.
   * @param {Blobs} blobs
   * @param {boolean} isDrawn
   */
  async write(blobs, isDrawn) {
    const name = this.#name;
    const { records, store, finished } = await this.#begin("readwrite");
    /** @type {number[]} */
    const had = (await outcomeOf(records.get(name)))?.blobs ?? [];
    had.filter((number) => !blobs.has(number)).forEach((number) => store.delete([name, number]));
    for (const [number, bytes] of blobs)
      if (number === 0 || !had.includes(number)) store.put(bytes, [name, number]);
    records.put({ name, scope: host.scope, time: Date.now(), isDrawn, blobs: [...blobs.keys()] });
    await finished;
  }

  /**
   * Its tab may have been opened again since it was offered, and then it stays.
   * @param {string} name
   */
  async discard(name) {
    if ((await heldLocks()).includes(lockOf(name))) return;
    const { records, store, finished } = await this.#begin("readwrite");
    records.delete(name);
    store.delete(blobsOf(name));
    await finished;
  }

  /** The latest of this page's that no open tab has. It also deletes the records that nobody will want. */
  async latestDrawing() {
    const open = await heldLocks();
    /** @type {Record[]} */
    const all = await outcomeOf((await this.#begin("readonly")).records.getAll());
    const closed = all.filter(({ name }) => name !== this.#name && !open.includes(lockOf(name)));
    for (const { name, time, isDrawn } of closed)
      if (!isDrawn && time < Date.now() - KEPT_MILLISECONDS) await this.discard(name);
    const drawings = closed.filter(({ scope, isDrawn }) => isDrawn && scope === host.scope);
    return drawings.sort((one, other) => other.time - one.time).at(0);
  }

  /** @param {string | undefined} name */
  #take(name) {
    this.#name = name ?? `${Date.now()} ${Math.random()}`;
    this.#note(true);
    // The record that this tab had can now be offered.
    this.#releaseLock();
    const untilReleased = new Promise((release) => (this.#releaseLock = () => release(undefined)));
    navigator.locks?.request(lockOf(this.#name), () => untilReleased).catch(() => {});
  }

  /** @param {boolean} isOpen */
  #note(isOpen) {
    remember("sessionStorage", "record", { name: this.#name, isOpen });
  }

  /**
   * @param {string} name
   * @returns {Promise<Blobs>}
   */
  async #readRecord(name) {
    const { store } = await this.#begin("readonly");
    const [keys, values] = await Promise.all([
      outcomeOf(store.getAllKeys(blobsOf(name))),
      outcomeOf(store.getAll(blobsOf(name))),
    ]);
    return new Map(keys.map((key, index) => [Number(Object(key)[1]), values[index]]));
  }

  /** @param {IDBTransactionMode} mode */
  async #begin(mode) {
    const database = await (this.#database ??= openDatabase());
    const transaction = database.transaction(["records", "blobs"], mode);
    const finished = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const [records, store] = ["records", "blobs"].map((name) => transaction.objectStore(name));
    return { records, store, finished };
  }
}

async function openDatabase() {
  const request = indexedDB.open("cellerity", 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("records", { keyPath: "name" });
    request.result.createObjectStore("blobs");
  };
  return outcomeOf(request);
}
