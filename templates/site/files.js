// Keeps Python's files, which are in memory, the same as the stored ones.
//
// Each tab has a Python of its own. Before a request, `pull` brings in what other tabs have stored.
// After it, `push` stores what has changed, all or nothing, unless another tab got to one of those
// files first. Packs can be fetched again, so they are stored apart, and a failure there is none.

const LISTS = "/lists";
const STORE = "/store";
const isPack = (path) => path.startsWith(`${STORE}/packs/`);

class ConflictError extends Error {}

class SyncedFiles {
  constructor(FS, storage) {
    Object.assign(this, { FS, storage });
    this.known = new Map(); // by path: its stored stamp, and how the file then stood in memory
    this.read = {}; // the stamps of the files that have been opened since the last pull
    [LISTS, STORE].forEach((folder) => FS.mkdirTree(folder));
    const open = FS.open;
    FS.open = (path, ...rest) => {
      if (this.known.has(path) && !isPack(path)) this.read[path] = this.known.get(path).stamp;
      return open(path, ...rest);
    };
  }

  // How each file stands. Python replaces a file to change it, which gives it another node.
  standing(folders = [LISTS, STORE], found = new Map()) {
    for (const folder of folders) {
      for (const [name, node] of Object.entries(this.FS.lookupPath(folder).node.contents)) {
        if (this.FS.isDir(node.mode)) this.standing([`${folder}/${name}`], found);
        else found.set(`${folder}/${name}`, stateOf(node));
      }
    }
    return found;
  }

  changed() {
    const now = this.standing();
    return [...new Set([...now.keys(), ...this.known.keys()])].filter((path) => now.get(path) !== this.known.get(path)?.state);
  }

  // Gives the paths that it has changed.
  async pull() {
    const fetched = await this.storage.transact("readonly", ({ files, stamps }) => {
      const paths = [...new Set([...Object.keys(stamps), ...this.known.keys()])].filter((path) => stamps[path] !== this.known.get(path)?.stamp);
      return Promise.all(paths.map(async (path) => [path, stamps[path], await resultOf(files.get(path))]));
    });
    for (const [path, stamp, file] of fetched) {
      this.remove(path);
      if (!file) continue;
      this.FS.mkdirTree(folderOf(path));
      this.FS.writeFile(path, file.data, { canOwn: true });
      this.FS.utime(path, file.time, file.time);
      this.known.set(path, { stamp, state: stateOf(this.FS.lookupPath(path).node) });
    }
    this.read = {};
    return fetched.map(([path]) => path);
  }

  // Gives whether any of the player's files had changed. With `needsPacks`, those must be stored too.
  async push(needsPacks = false) {
    const changed = this.changed();
    const own = changed.filter((path) => !isPack(path));
    await this.store(own, "strict");
    await this.store(changed.filter(isPack), "relaxed").catch((error) => {
      if (needsPacks) throw error;
    });
    return own.length > 0;
  }

  async store(paths, durability) {
    if (!paths.length) return;
    const stamp = crypto.getRandomValues(new Uint32Array(2)).join("-");
    const now = this.standing();
    const work = ({ files, index, stamps }) => {
      for (const path of paths) {
        if (stamps[path] !== this.known.get(path)?.stamp) throw new ConflictError();
        if (now.has(path)) {
          files.put({ data: this.FS.readFile(path), time: this.FS.lookupPath(path).node.mtime }, path);
          stamps[path] = stamp;
        } else {
          files.delete(path);
          delete stamps[path];
        }
      }
      index.put(stamps, "stamps");
    };
    await this.storage.transact("readwrite", work, durability);
    for (const path of paths) now.has(path) ? this.known.set(path, { stamp, state: now.get(path) }) : this.known.delete(path);
  }

  // Drops what could not be stored. The next pull puts the stored files in its place.
  takeBack() {
    for (const path of this.changed().filter((one) => !isPack(one))) this.remove(path);
  }

  // Only files are stored, so a folder goes with its last one.
  remove(path) {
    this.known.delete(path);
    if (!this.FS.analyzePath(path).exists) return;
    this.FS.unlink(path);
    for (let folder = folderOf(path); folderOf(folder) && this.FS.readdir(folder).length <= 2; folder = folderOf(folder)) this.FS.rmdir(folder);
  }
}

const stateOf = (node) => `${node.id} ${node.mtime} ${node.usedBytes}`;
const folderOf = (path) => path.slice(0, path.lastIndexOf("/"));
