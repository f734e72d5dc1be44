// The page's end of the worker: it starts Python, shows how far that is, and passes requests on.

const { runtime, release, sizes } = document.documentElement.dataset;
const HOME = new URL(".", location).href;
const storage = new SiteStorage(HOME);

// The site has two pages, and the address of a route is their query.
const addressOf = (link) => (link.search.startsWith("?/") ? link.search.slice(1) : "/");
const linkTo = (address, standsAlone) => (standsAlone ? `${HOME}page.html?${address}` : address === "/" ? HOME : `${HOME}?${address}`);
const keptAnswer = (address) => storage.kept(address, release).catch(() => null);
const isFile = ({ kind, download }) => Boolean(download || (kind && !kind.startsWith("text/html")));
const textOf = (answer) => new TextDecoder().decode(answer.body);

class Python {
  constructor() {
    this.unanswered = new Map();
    this.requests = 0;
    this.job = null; // the one that is running, during which the worker answers nothing
    this.heap = 0;
    this.stopSignal = URL.createObjectURL(new Blob());
    this.ready = new Promise((resolve) => (this.onReady = resolve));
    this.worker = new Worker(`${release}/worker.js`, { type: "module" });
    this.worker.onmessage = ({ data }) => this.receive(data);
    this.worker.onerror = ({ message }) => this.isReady || this.receive({ failure: message ?? "its worker did not load" });
    this.worker.postMessage({ site: { home: HOME, runtime, release, sizes: JSON.parse(sizes) } });
  }

  receive(message) {
    const line = document.getElementById("starting");
    if (message.fetched) {
      line.firstChild.textContent = message.fetched < 1 ? `Loading the builder: ${Math.floor(100 * message.fetched)}%` : "Starting";
      message.fetched < 1 ? (line.lastChild.value = message.fetched) : line.lastChild.removeAttribute("value");
    } else if (message.failure) {
      line.classList.add("trouble");
      line.textContent = `The builder could not start. It needs a recent browser that may store data, and a network on the first visit. Reload to try again. (${message.failure})`;
    } else if (message.isReady) {
      this.isReady = line.hidden = true;
      this.onReady();
    } else if (message.progress) this.job.progress = message.progress;
    else if (message.isJobOver) this.job = null;
    else if (message.id) {
      if (message.answered.job) this.job = { ...message.answered.job, progress: "Starting" };
      this.heap = message.heap;
      this.unanswered.get(message.id)(message.answered);
      this.unanswered.delete(message.id);
    }
  }

  async ask(request) {
    await this.ready;
    const id = ++this.requests;
    this.worker.postMessage({ ...request, id, stopSignal: this.stopSignal });
    return new Promise((resolve) => this.unanswered.set(id, resolve));
  }

  stopJob() {
    URL.revokeObjectURL(this.stopSignal);
    this.stopSignal = URL.createObjectURL(new Blob());
  }
}
