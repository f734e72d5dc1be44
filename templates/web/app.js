// The pages work as plain forms. This shows their answers in place, and fetches what comes into view.
"use strict";
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const parsed = (text) => new DOMParser().parseFromString(text, "text/html");
const folded = (text) => text.normalize("NFD").toLowerCase().replace(/[^\p{L}\p{N} ]/gu, "");
const SHARED_LIST = /^#army-v/; // how the fragment of a list's link starts
let toastTimer;
let queue = Promise.resolve();
let loading = Promise.resolve(); // of the parts that are fetched at once
let waiting = 0;
let here = host.addressOf(location); // of the page that is shown

// Requests that change the page go one at a time.
function inTurn(work) {
  waiting += 1;
  queue = queue.then(work).catch(reportError).finally(() => (waiting -= 1));
  return queue;
}

function toast(text, isFault) {
  const box = byId("toast");
  box.textContent = text;
  box.classList.toggle("fault", Boolean(isFault));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.textContent = ""), isFault ? 12000 : 3000);
}

const watcher = new IntersectionObserver((entries) => entries.filter((e) => e.isIntersecting).forEach((e) => fill(e.target)), { rootMargin: "150px" });
// A judgement has no box of its own, so the line that holds it is watched.
const boxOf = (part) => (part.matches(".judged") ? part.parentElement : part);

// The target and the switches of the odds hold for all of a list's units, while this tab is open.
const oddsKey = () => `odds ${document.querySelector("[data-file]")?.dataset.file}`;
const ODDS_PARTS = '#odds, .judged[data-fetch*="odds=yes"]';
const addressOfPart = (part) => [part.dataset.fetch, part.matches(ODDS_PARTS) && sessionStorage.getItem(oddsKey())].filter(Boolean).join("&");

function chooseOdds(form) {
  sessionStorage.setItem(oddsKey(), new URLSearchParams([...new FormData(form)].filter(([, value]) => value)));
  for (const part of all(ODDS_PARTS)) watcher.observe(boxOf(part));
}

async function fill(box) {
  watcher.unobserve(box);
  const part = box.dataset.fetch ? box : box.querySelector(".judged");
  const address = addressOfPart(part);
  const answer = await host.ask(address).catch(() => null);
  if (!answer || answer.status === 409 || !part.isConnected || address !== addressOfPart(part)) return;
  const text = await answer.text();
  const focused = document.activeElement;
  const top = focused.getBoundingClientRect().top;
  const folds = all("details[id]", part).map(({ id, open }) => [id, open]);
  if (answer.ok) part.innerHTML = text;
  else part.textContent = parsed(text).querySelector(".trouble, #refusal")?.textContent ?? "";
  paint(part);
  for (const [id, open] of folds) byId(id)?.toggleAttribute("open", open);
  const control = focused.isConnected ? focused : byId(focused.id);
  if (control !== focused) control?.focus({ preventScroll: true });
  if (control && top > 0 && top < innerHeight) keepAt(control, top);
}

// The control that was last used stays under the finger, whatever grows above it.
function keepAt(control, top) {
  const pane = control.closest("#pane");
  if (pane) (pane.scrollHeight > pane.clientHeight ? pane : window).scrollBy(0, control.getBoundingClientRect().top - top);
}

function paint(within) {
  for (const element of all("[data-style]", within)) element.style.cssText = element.dataset.style;
  host.adopt(within);
}

async function poll(line) {
  while (line.isConnected) {
    await new Promise((wake) => setTimeout(wake, 250));
    const answer = await host.ask(`${line.dataset.poll}/state`).catch(() => null);
    if (answer?.status !== 202) return inTurn(() => line.isConnected && visit(line.dataset.poll));
    line.textContent = await answer.text();
  }
}

function search() {
  const words = folded(byId("search").value).split(" ");
  for (const row of all("[data-words]")) row.hidden = !words.every((word) => folded(row.dataset.words).includes(word));
  for (const group of all("[data-group]")) group.hidden = !group.querySelector("[data-words]:not([hidden])") || ("forSearch" in group.dataset && !words.join(""));
  byId("no-match").hidden = Boolean(document.querySelector("[data-group]:not([hidden])"));
}

function start() {
  watcher.disconnect();
  paint(document);
  for (const part of all("[data-fetch]:not([data-eager])")) watcher.observe(boxOf(part));
  loading = Promise.all(all("[data-eager]").map(fill));
  all("[data-poll]").forEach(poll);
  const notice = byId("notice");
  if (notice.textContent) toast(notice.textContent, notice.className);
}

// Two pages have the same view if they show the same pane, on the same pick or force.
const viewOf = (page, address) => [address.split("?")[0], page.querySelector("[data-view]")?.dataset.view].join();
const isTyped = (field) => field.matches("textarea, input:not([type=checkbox], [type=radio], [type=file])") && field.value !== field.defaultValue;

// Typed text stays in its field. Where that is gone, or would be another pick's, it is shown apart.
function keepTyping(old, fresh, isSameView, sent) {
  const homeless = [];
  for (const was of all("input, textarea", old).filter((field) => isTyped(field) && !field.closest("[data-odds]"))) {
    const isSent = was.form === sent?.form && sent.data.getAll(was.name).includes(was.value);
    const now = isSameView && was.id && fresh.querySelector(`#${CSS.escape(was.id)}`);
    if (isSent && sent.isAccepted) continue;
    if (sent?.isAccepted && was.dataset.spent === was.value) continue; // The search has found its unit.
    if ("submit" in was.dataset) {
      // A stepper's field shows the true count, except while it is typed in or has just been refused.
      if (now && (isSent || (was === document.activeElement && now.defaultValue === was.defaultValue))) now.value = was.value;
    } else if (now) now.value = was.value;
    else if (was.form && (isSent || old.querySelector("[data-view]"))) homeless.push(was.value);
  }
  const shown = isSameView ? all("input, textarea", fresh).map((field) => field.value.trim()) : [];
  const lost = homeless.filter((text) => text.trim() && !shown.includes(text.trim()));
  if (lost.length) showUnsaved([byId("unsaved-text").value, ...lost].join("\n").trim());
}

function showUnsaved(text) {
  byId("unsaved-text").value = text;
  byId("unsaved").hidden = !text;
}

// Puts a new page in the place of this one. On the same view, what the player was doing stays as it was.
function show(page, address, sent) {
  const old = byId("page");
  const isSameView = viewOf(page, address) === viewOf(old, here);
  const focused = document.activeElement;
  const top = focused.getBoundingClientRect().top;
  const scrolls = { window: scrollY, army: byId("army")?.scrollTop, pane: byId("pane")?.scrollTop };
  const fresh = document.adoptNode(page.getElementById("page"));
  for (const was of isSameView ? all("details[id], [data-fetch][id]:not([data-eager])", old) : []) {
    const now = fresh.querySelector(`#${CSS.escape(was.id)}`);
    if (now && was.matches("details")) now.open = was.open;
    if (now?.dataset.fetch && was.dataset.fetch && !was.querySelector("[form]")) now.replaceChildren(...was.cloneNode(true).childNodes);
  }
  keepTyping(old, fresh, isSameView, sent);
  if (sent?.isAccepted) toast(""); // An earlier refusal no longer holds.
  old.replaceWith(fresh);
  document.title = page.title;
  const hasMoved = here !== host.addressOf(location); // The browser has gone there already, as by Back.
  here = address;
  const leavesSharedList = SHARED_LIST.test(location.hash) && !byId("shared");
  if (address !== host.addressOf(location) || leavesSharedList) history[isSameView || hasMoved ? "replaceState" : "pushState"](null, "", host.linkTo(address));
  start();
  if (byId("search")) search();
  byId("army")?.scrollTo(0, scrolls.army);
  scrollTo(0, isSameView ? scrolls.window : 0);
  if (isSameView) byId("pane")?.scrollTo(0, scrolls.pane);
  const again = isSameView && focused.id && byId(focused.id);
  const next = [again, byId("pane-title"), byId("army")].find((element) => element && !element.disabled && element.offsetParent);
  next?.focus({ preventScroll: true });
  if (next === again && typeof focused.selectionStart === "number") again.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  if (again && next === again) keepAt(again, top);
  else if (isSameView && next?.matches(":focus-visible")) next.scrollIntoView({ block: "nearest" });
}

async function visit(address, request = {}, sent = null, anchor = "") {
  document.body.setAttribute("aria-busy", "true");
  try {
    const answer = await host.ask(address, { ...request, headers: { "X-In-Place": "1" } });
    const text = await answer.text();
    const to = answer.headers.get("X-Address") ?? (answer.ok ? host.addressOf(new URL(answer.url)) : here);
    const standsAlone = answer.ok && !text.includes('<div id="page">');
    if (standsAlone) return location[here ? "assign" : "replace"](host.linkTo(to, true) + (anchor && `#${anchor}`));
    const page = parsed(text);
    const trouble = page.querySelector("#refusal") ?? (request.method && !answer.ok && !page.querySelector("form") && page.querySelector(".trouble"));
    if (trouble) return toast(trouble.textContent, true);
    show(page, to, sent && { ...sent, isAccepted: answer.ok });
  } catch {
    toast("armybuilder does not answer. Is it still running?", true);
  } finally {
    document.body.removeAttribute("aria-busy");
  }
}

// Shows the list that the address holds, and says whether it holds one. The list is posted, since a
// query would reach a web host's log. It stays in the address, so that a reload shows it again.
function openSharedLink() {
  const link = location.hash;
  if (!SHARED_LIST.test(link)) return false;
  inTurn(async () => {
    await visit("/shared", { method: "POST", body: new URLSearchParams({ link }) });
    if (byId("shared")) history.replaceState(null, "", host.linkTo("/") + link);
  });
  return true;
}

const unanswered = new Set();

document.addEventListener("submit", (event) => {
  if ("leaves" in event.target.dataset && !host.postsInPlace) return; // Its answer is a page with a script of its own.
  event.preventDefault();
  const { target: form, submitter } = event;
  if ("odds" in form.dataset) return chooseOdds(form);
  if (submitter?.formMethod === "get") {
    const address = `${submitter.getAttribute("formaction")}?${new URLSearchParams(new FormData(form))}`;
    return void window.open(host.linkTo(address, true), "_blank");
  }
  const control = submitter ?? form.querySelector("[data-submit]");
  const tap = control?.id ? `${control.id} ${submitter ? "" : control.value}` : (control ?? event);
  if (unanswered.has(tap) && !submitter?.matches("[data-counts]")) return;
  unanswered.add(tap);
  if (submitter?.closest(".offer")) byId("search").dataset.spent = byId("search").value;
  const view = viewOf(document, here);
  const asTapped = { form, data: new FormData(form, submitter) };
  // Quick taps go in turn, each as its control stands after the one before, and only to its own pick.
  inTurn(() => {
    if (view !== viewOf(document, here)) return;
    let sent = asTapped;
    if (control?.id && !control.isConnected) {
      const now = byId(control.id);
      if (!now || now.disabled || now.type !== control.type) return;
      if (!submitter) now.value = control.value;
      sent = { form: now.form, data: new FormData(now.form, submitter && now) };
    }
    const body = form.enctype === "multipart/form-data" ? sent.data : new URLSearchParams(sent.data);
    return visit(sent.form.getAttribute("action"), { method: "POST", body }, sent);
  }).then(() => unanswered.delete(tap));
});

// The answer to a tap can come before the second half of a double tap, which would then press whatever
// has moved under the finger. So that half is dropped or, after a stepper, goes to that same stepper.
const DOUBLE_TAP = { milliseconds: 500, pixels: 16 };
let lastTap = null;

function isSecondHalf(event, control) {
  if (!lastTap) return Boolean(control) && event.detail > 1; // The first half was on the link that led here.
  if (event.timeStamp - lastTap.time > DOUBLE_TAP.milliseconds) return false;
  const isSameControl = control?.id ? control.id === lastTap.control.id : control === lastTap.control;
  if (isSameControl) return !control.matches("[data-counts]");
  return event.detail > 0 && Math.hypot(event.clientX - lastTap.x, event.clientY - lastTap.y) < DOUBLE_TAP.pixels;
}

function catchSecondHalf(event) {
  const control = event.target.closest("a, button");
  if (!isSecondHalf(event, control)) {
    lastTap = { control: control ?? event.target, time: control?.form ? event.timeStamp : -Infinity, x: event.clientX, y: event.clientY };
    return;
  }
  event.preventDefault();
  event.stopPropagation();
  const stepper = lastTap && byId(lastTap.control.id);
  if (stepper?.matches("[data-counts]:enabled")) {
    lastTap.time = event.timeStamp;
    stepper.form.requestSubmit(stepper);
  }
}
document.addEventListener("click", catchSecondHalf, { capture: true });
document.addEventListener("input", () => lastTap && (lastTap.time = -Infinity));

async function copy(id) {
  // The text on the screen may be about to give way to the one that was asked for.
  while (waiting) await queue;
  if (!byId(id)) await loading;
  if (!byId(id)) return toast("There is no text to copy.", true);
  byId(id).select();
  // The clipboard's own interface is withheld from a page on the local network.
  toast(document.execCommand("copy") ? "Copied." : "Selected; copy it by hand.");
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-in-place]");
  if (link && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    inTurn(() => visit(host.addressOf(link)));
  }
  const source = event.target.closest("[data-copy]")?.dataset.copy;
  if (source) copy(source);
  if (event.target.id === "discard") showUnsaved("");
  if (event.target.id === "toast") toast("");
});

document.addEventListener("input", (event) => event.target.id === "search" && search());
document.addEventListener("change", ({ target }) => target.form?.matches("[data-odds]") && chooseOdds(target.form));
document.addEventListener("change", ({ target }) => "submit" in target.dataset && target.isConnected && target.form.requestSubmit());

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (key === "Enter" && "submit" in target.dataset) {
    event.preventDefault();
    if (isTyped(target)) target.form.requestSubmit();
  }
  const match = key === "Enter" && target.id === "search" && all("a[data-words], [data-words] > button").find((row) => row.offsetParent);
  if (match) {
    event.preventDefault();
    match.focus();
  }
  if (target.matches("input, textarea, select")) return;
  if (key.toLowerCase() === "z" && (event.ctrlKey || event.metaKey)) byId(event.shiftKey ? "redo" : "undo")?.click();
  if (key === "/") {
    event.preventDefault();
    byId("search") ? byId("search").focus() : byId("tab-add")?.click();
  }
  const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[key];
  if (step && target.matches("[role=radio]")) {
    event.preventDefault();
    const radios = all(":scope > [role=radio]", target.parentElement);
    radios.at((radios.indexOf(target) + step) % radios.length).focus();
  }
});

document.addEventListener("dragover", (event) => document.querySelector("[data-drop]") && event.preventDefault());
document.addEventListener("drop", (event) => {
  const input = document.querySelector("[data-drop] [type=file]");
  if (input && event.dataTransfer.files.length) {
    event.preventDefault();
    // A form that gathers files adds these to its own, and waits for its button.
    const gathers = input.form.dataset.drop === "gather";
    const dropped = [...event.dataTransfer.files];
    const kept = gathers ? [...input.files].filter((old) => !dropped.some((file) => file.name === old.name)) : [];
    const files = new DataTransfer();
    for (const file of [...kept, ...dropped]) files.items.add(file);
    input.files = files.files;
    if (gathers) toast(`${input.files.length} ready to check.`);
    else input.form.requestSubmit();
  }
});

// Another tab or an editor may have changed the list meanwhile.
function catchUp() {
  const shown = byId("edit");
  inTurn(async () => {
    if (!shown?.isConnected) return;
    const query = new URLSearchParams({ part: "none", file: shown.parentElement.dataset.file, rev: shown.elements.rev.value });
    const answer = await host.ask(`/part?${query}`).catch(() => null);
    if (answer?.status !== 409) return;
    await visit(here);
    if (!shown.isConnected && !byId("notice").textContent) toast("The list was changed elsewhere; this is how it stands.");
  });
}
addEventListener("focus", catchUp);
addEventListener("pageshow", (event) => event.persisted && catchUp());
// This also comes when only the part after # has changed.
addEventListener("popstate", (event) => openSharedLink() || host.goBack(event));
// An address that names a pick by its position alone is given its revision, for Back and reload.
if (byId("edit") && new URLSearchParams(location.search).has("at")) {
  here = byId("edit").elements.view.value;
  history.replaceState(null, "", here + location.hash);
}
start();
document.querySelector("#army [aria-current]")?.scrollIntoView({ block: "nearest" });
