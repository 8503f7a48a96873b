/** The browser's IndexedDB, as databases of one store each. */

/**
 * Runs one transaction, and gives the result of the request that `act` returns. Reading a database
 * that was never written gives `undefined`.
 * @param {{name: string, version: number, store: string}} database
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest | void} act
 * @returns {Promise<any>}
 */
export async function transact({ name, version, store }, mode, act) {
  // A page that is left while it creates a database is frozen for the back button, and blocks all
  // others. So merely loading a page creates none.
  if (mode === 'readonly' && !(await indexedDB.databases()).some((known) => known.name === name)) return undefined;
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => opening.result.createObjectStore(store);
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(store, mode);
      transaction.onabort = () => reject(transaction.error);
      try {
        const request = act(transaction.objectStore(store));
        transaction.oncomplete = () => resolve(request?.result);
      } catch (error) {
        reject(error);
        transaction.abort();
      }
      opening.result.close();
    };
  });
}
