// The worker, which runs Python so that no page ever waits for it. It does one thing at a time.
// web/site/worker.py is its other half, and python.js is the page's end.

const MOST_TRIES = 5;
const STOP_POLL_MILLISECONDS = 100;
let site; // its addresses, and the sizes of its files
let storage, files, python, pyodide;
let turn = Promise.resolve();
const drawAheadAt = new Map(); // by address: the seconds of quiet that it waits for
let quietTimer;

const inTurn = (work) => (turn = turn.then(work).catch((error) => console.error(error)));

// ---- Starting

// Pyodide fetches some files itself, so every download is counted here.
function countDownloads(names) {
  const urls = new Map(names.map((name) => [site.home + name, site.sizes[name]]));
  const total = [...urls.values()].reduce((sum, size) => sum + size);
  const plainFetch = fetch;
  let done = 0;
  self.fetch = async (url, options) => {
    const answer = await plainFetch(url, options);
    if (urls.has(String(url))) {
      if (!answer.ok) throw new Error(`the site has no ${url}`);
      const count = (piece) => postMessage({ fetched: (done += piece.length) / total });
      answer.clone().body.pipeTo(new WritableStream({ write: count })).catch(() => {});
      // A browser compiles only what is sent as WebAssembly, a type that some hosts do not know.
      const WASM = "application/wasm";
      if (String(url).endsWith(".wasm") && answer.headers.get("Content-Type") !== WASM) return new Response(answer.body, { headers: { "Content-Type": WASM } });
    }
    return answer;
  };
}

async function unbundled(name) {
  const { body } = await fetch(site.home + name);
  const bytes = new Uint8Array(await new Response(body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
  let end = bytes.indexOf(10) + 1;
  const index = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  return new Map(index.map(([path, size]) => [`/${path}`, bytes.subarray(end, (end += size))]));
}

// A printout carries its fonts within it, so Python needs them too.
async function fontFile(name) {
  const data = await (await fetch(site.home + name)).arrayBuffer();
  return [`/libraries/font_source_sans_pro/files/SourceSansPro-${name.split("/").pop()}`, new Uint8Array(data)];
}

async function startPython() {
  const runtime = `${site.home}${site.runtime}/`;
  const large = [`${site.runtime}/libraries.bin`, `${site.release}/app.bin`, `${site.runtime}/pyodide.asm.wasm`];
  countDownloads(large);
  const [libraries, app] = large.slice(0, 2).map(unbundled);
  const fonts = Promise.all(Object.keys(site.sizes).filter((name) => name.endsWith(".ttf")).map(fontFile));
  const games = fetch(`${site.home}${site.release}/games.json`).then((answer) => answer.text());
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([import(`${runtime}pyodide.js`), import(`${runtime}pyodide.asm.js`)]);
  const STDLIB = "/libraries/stdlib.zip";
  const stdLibURL = URL.createObjectURL(new Blob([(await libraries).get(STDLIB)]));
  pyodide = await loadPyodide({ indexURL: runtime, createPyodideModule, stdLibURL, env: { ARMYBUILDER_HOME: STORE }, jsglobals: {} });
  URL.revokeObjectURL(stdLibURL);
  for (const [path, data] of [...(await libraries), ...(await app), ...(await fonts)]) {
    if (path === STDLIB) continue;
    pyodide.FS.mkdirTree(folderOf(path));
    pyodide.FS.writeFile(path, data, { canOwn: true });
  }
  pyodide.registerJsModule("site_host", { solve });
  files = new SyncedFiles(pyodide.FS, storage);
  const pulled = files.pull();
  pyodide.runPython("import sys; sys.path[:0] = ['/app', '/libraries']; sys.dont_write_bytecode = True");
  // Nothing is thrown away while the package loads, so there is nothing to look for.
  pyodide.runPython("import gc; gc.disable(); import armybuilder.web.site.worker; gc.freeze(); gc.enable()");
  const worker = pyodide.pyimport("armybuilder.web.site.worker");
  worker.use_compiled_templates();
  python = worker.SiteWorker(LISTS, site.home);
  await pulled;
  python.take_games(await games, readSite);
  await files.push().catch(() => {}); // Another tab may have taken them in the same moment.
}

// Python cannot wait for a promise, so this request holds the worker up.
function fetchNow(url) {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return [0, null];
  }
  return [request.status, new Uint8Array(request.response)];
}

const readSite = (path) => fetchNow(site.home + path);

// ---- Answering

async function pull() {
  if ((await files.pull()).some((path) => path.startsWith(`${STORE}/games/`))) python.forget_games();
}

function whyUnsaved(error) {
  if (error instanceof ConflictError) return "Another tab keeps changing this, so nothing was done. Try again.";
  if (error?.name === "QuotaExceededError") return "This browser has no room left, so that was not saved. All is as it was before. Save a backup, and make room.";
  return `This browser could not store that, so it was not saved (${error?.message}).`;
}

function callRoutes({ method, address, fields = [], uploads = [] }) {
  const asked = JSON.stringify([method, address, fields, uploads.map(({ name }) => name)]);
  const result = python.answer(asked, uploads.map(({ data }) => data));
  const [head, body] = result.toJs();
  result.destroy();
  return { ...JSON.parse(head), body };
}

// A change is answered only once it is stored. If another tab was quicker, it is made again on that
// tab's files, where the routes see it just as they see an editor's change under `serve`.
async function answer(request) {
  for (let tries = 1; ; tries++) {
    await pull();
    const answered = callRoutes(request);
    const read = { ...files.read };
    try {
      answered.hasStored = await files.push();
    } catch (error) {
      if (request.method === "GET") return answered;
      files.takeBack();
      python.take_back();
      if (error instanceof ConflictError && tries < MOST_TRIES) continue;
      return { refusal: whyUnsaved(error) };
    }
    if (answered.mayBeKept) await storage.keep(answered.address, { body: answered.body, read, release: site.release }).catch(() => {});
    return answered;
  }
}

// A busy worker hears no message. So the page says "stop" by revoking the address of a blob.
async function runJob(stopSignal) {
  // Python cannot wait for the solver to load, and even an event's messages use it.
  await loadSolver(`${site.home}${site.runtime}/`).catch((error) => console.error(error));
  let polled = 0;
  const needsPacks = python.run_job((progress) => {
    if (performance.now() - polled < STOP_POLL_MILLISECONDS) return false;
    polled = performance.now();
    postMessage({ progress });
    return fetchNow(stopSignal)[0] !== 200;
  });
  await files.push(needsPacks).catch((error) => {
    files.takeBack();
    python.forget_games();
    python.fail_job(whyUnsaved(error));
  });
}

async function serve(request) {
  const answered = await answer(request).catch((error) => {
    console.error(error);
    return { refusal: `The builder has failed, and nothing was changed. Reload the page. (${error?.message})` };
  });
  postMessage({ id: request.id, answered, heap: pyodide._module.HEAP8.length });
  if (answered.job) await runJob(request.stopSignal).finally(() => postMessage({ isJobOver: true }));
  for (const [address, seconds] of answered.drawAhead ?? []) drawAheadAt.set(address, seconds);
  if (answered.hasStored) drawAheadAt.set("/", 0);
}

// While the player does nothing, the pages that must later show at once are drawn and kept.
function drawAheadWhenQuiet() {
  clearTimeout(quietTimer);
  const [next] = [...drawAheadAt].sort((a, b) => a[1] - b[1]);
  if (!next) return;
  const [address, seconds] = next;
  const draw = async () => {
    drawAheadAt.delete(address);
    // A new list changes the home page, though no file that it had read.
    if (address === "/" || !(await storage.kept(address, site.release))?.isFresh) await answer({ method: "GET", address });
  };
  quietTimer = setTimeout(() => inTurn(draw).then(drawAheadWhenQuiet), Math.max(1000 * seconds, 300));
}

onmessage = ({ data }) => {
  if (data.site) {
    site = data.site;
    storage = new SiteStorage(site.home);
    const started = startPython().then(() => ({ isReady: true }), (error) => ({ failure: error?.message ?? String(error) }));
    inTurn(async () => postMessage(await started));
  } else {
    clearTimeout(quietTimer);
    inTurn(() => serve(data)).then(drawAheadWhenQuiet);
  }
};
