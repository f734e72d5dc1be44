// How the pages reach their routes on the site; web/server-host.js says what a host is.

const python = new Python();

async function contentsOf(form) {
  const entries = [...(form ?? [])];
  const chosen = entries.map(([, value]) => value).filter((value) => value instanceof File && value.name);
  return {
    fields: entries.filter(([, value]) => typeof value === "string"),
    uploads: await Promise.all(chosen.map(async (file) => ({ name: file.name, data: new Uint8Array(await file.arrayBuffer()) }))),
  };
}

function responseOf({ refusal, body, status = 200, address, kind = "text/html" }) {
  if (refusal) return new Response(Object.assign(document.createElement("p"), { id: "refusal", textContent: refusal }).outerHTML, { status: 507 });
  return new Response(body, { status, headers: { "Content-Type": kind, "X-Address": address || here } });
}

function save({ body, kind, download, address }) {
  const href = URL.createObjectURL(new Blob([body], { type: kind }));
  Object.assign(document.createElement("a"), { href, download: download || decodeURIComponent(address.split("/").pop()) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function ask(address, { method = "GET", body, headers } = {}) {
  if (python.job) {
    if (address === `${python.job.address}/state`) return new Response(python.job.progress, { status: 202 });
    if (!headers) return new Response("", { status: 503 });
    python.stopJob(); // Leaving a job's page ends it, since nothing else could be shown meanwhile.
  }
  const kept = /^\/(row|play)\?/.test(address) && (await keptAnswer(address));
  if (kept?.isFresh) return responseOf({ ...kept, address });
  const answered = await python.ask({ method, address, ...(await contentsOf(body)) });
  if (answered.hasStored) navigator.storage?.persist?.();
  // A file's address was opened as a page, as by "open in a new tab".
  if (headers?.["X-In-Place"] && isFile(answered)) {
    save(answered);
    return ask("/");
  }
  return responseOf(answered);
}

// Links lead to the site's own two pages, so that they also open in a new tab.
function adopt(within) {
  for (const link of within.querySelectorAll('a[href^="/"]')) {
    const address = link.getAttribute("href");
    // A job's files are in this tab's Python, where no other tab can ask for them.
    if (link.target && address.startsWith("/jobs/")) link.download = "";
    link.dataset.route = address;
    link.href = linkTo(address, Boolean(link.target));
  }
}

const host = {
  ask,
  addressOf,
  linkTo,
  adopt,
  goBack: () => (addressOf(location) !== here || byId("shared")) && inTurn(() => visit(addressOf(location))),
  postsInPlace: true,
};
