// What the site keeps in the browser, in IndexedDB. The pages and the worker share this.
//   files  each file's bytes and time, by its path
//   index  one record, with a stamp for each path that changes whenever its file does
//   kept   answers that can be shown without Python, each with the stamps of the files that it read
"use strict";

const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

class SiteStorage {
  // Sites on one host share its storage, so each has a database of its own.
  constructor(home) {
    this.name = `armybuilder ${new URL(home).pathname}`;
  }

  async open() {
    const request = indexedDB.open(this.name, 1);
    request.onupgradeneeded = () => ["files", "index", "kept"].forEach((store) => request.result.createObjectStore(store));
    const database = await resultOf(request);
    // A phone closes the database of a tab that sleeps.
    database.onclose = database.onversionchange = () => {
      database.close();
      this.database = null;
    };
    return database;
  }

  // Gives what `work` gives, once all that it wrote is stored. If it throws, nothing is.
  async transact(mode, work, durability = "default") {
    this.database ??= await this.open();
    const transaction = this.database.transaction(["files", "index", "kept"], mode, { durability });
    const ended = new Promise((resolve) => (transaction.oncomplete = transaction.onabort = resolve));
    const [files, index, kept] = ["files", "index", "kept"].map((store) => transaction.objectStore(store));
    let result;
    try {
      result = await work({ files, index, kept, stamps: (await resultOf(index.get("stamps"))) ?? {} });
    } catch (error) {
      if (!transaction.error) transaction.abort();
      throw error;
    }
    if ((await ended).type === "abort") throw transaction.error ?? new Error("the browser gave up");
    return result;
  }

  keep(address, answer) {
    return this.transact("readwrite", ({ kept }) => kept.put(answer, keyOf(address)));
  }

  // It is fresh if this release made it, and no file that it read has changed since.
  kept(address, release) {
    return this.transact("readonly", async ({ kept, stamps }) => {
      const answer = await resultOf(kept.get(keyOf(address)));
      const isFresh = answer?.release === release && Object.entries(answer.read).every(([path, stamp]) => stamps[path] === stamp);
      return answer && { ...answer, isFresh };
    });
  }
}

// One spelling of an address, however its query was quoted.
function keyOf(address) {
  const url = new URL(address, "http://site");
  return `${url.pathname}?${url.searchParams}`;
}
