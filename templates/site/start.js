// Starts the builder on the site. What has been kept shows at once, and Python's answer follows.

async function download(address) {
  const answered = await python.ask({ method: "GET", address });
  if (answered.status !== 200) return toast(answered.refusal ?? parsed(textOf(answered)).querySelector(".trouble, #refusal").textContent, true);
  save(answered);
  if (address === "/backup.zip") byId("reminder")?.remove();
}

async function goTo(route) {
  const [address, anchor] = route.split("#");
  await visit(address, {}, null, anchor);
  if (anchor) byId(anchor)?.scrollIntoView();
}

// A real navigation would end the worker, and Python with it.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-route]");
  if (!link || event.defaultPrevented) return;
  const isDownload = link.hasAttribute("download");
  if (!isDownload && (link.target || event.ctrlKey || event.metaKey || event.shiftKey)) return;
  event.preventDefault();
  lastTap = null; // As on a new page, the second half of a double tap is dropped.
  inTurn(() => (isDownload ? download(link.dataset.route) : goTo(link.dataset.route)));
});

async function showKept(address) {
  const file = address.match(/^\/lists\/([^?]*)/)?.[1];
  const kept = await keptAnswer(file ? `/row?file=${file}` : "/");
  byId("first-visit").hidden = Boolean(kept || navigator.serviceWorker?.controller);
  if (kept && address === "/") show(parsed(textOf(kept)), "/");
  else if (kept?.isFresh && file) {
    Object.assign(byId("opening"), { innerHTML: textOf(kept), hidden: false });
    paint(byId("opening"));
  }
}

// A new release fetches its own packs as it starts. It does so now, while there is a network.
function startUnseen() {
  const frame = Object.assign(document.createElement("iframe"), { src: HOME, hidden: true });
  document.body.append(frame);
  setTimeout(() => frame.remove(), 120_000);
}

// It is registered late, so that the first visit does not fetch everything twice.
async function keepForOffline() {
  if (!navigator.serviceWorker) return toast("This site is not on HTTPS, so it will not open without a network.", true);
  let isKept = Boolean(navigator.serviceWorker.controller);
  navigator.serviceWorker.oncontrollerchange = () => {
    toast(isKept ? "The site has a new release. Reload to start it." : "It now works with no network.");
    if (isKept) startUnseen();
    isKept = true;
  };
  await navigator.serviceWorker.register("offline.js", { updateViaCache: "none" });
}

const opened = addressOf(location);
if (openSharedLink()) inTurn(() => byId("opening") && visit("/")); // A link that is refused leaves no page.
else {
  here = "";
  inTurn(async () => {
    await showKept(opened);
    const first = byId("page");
    await python.ready;
    // What the player has tapped meanwhile comes first, and may take the place of this page.
    inTurn(() => first.isConnected && visit(opened));
  });
}
python.ready.then(keepForOffline).catch(() => {});
