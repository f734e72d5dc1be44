// The play view's game. Storage holds the one true copy, so each change reads it first, and tabs
// never undo each other's work. A game is:
//   values   what is marked, by keys such as "round" and "unit/3/ready"
//   units    who each unit number is, so that marks find their unit after the list is edited
//   history  for each change, its words and the values that it replaced
"use strict";
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const list = document.body.dataset;
const PREFIX = "armybuilder/game/";
const KEY = PREFIX + list.key;
const MOST_UNDONE = 100;
const UNITS = all("[data-unit]");
const pristine = document.documentElement.cloneNode(true);
let game;
let numbers; // of each element of UNITS, in `game.units`
let isSaving = true;
let needsServer = false; // to be reloaded

// ---- Keeping the game

function stored(action) {
  try {
    return action(localStorage);
  } catch {
    isSaving = false;
    byId("unsaved").hidden = false;
  }
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

const read = (key) => parsed(stored((storage) => storage.getItem(key)) ?? null);
const isGame = (found) => Boolean(found?.values) && Array.isArray(found.units) && Array.isArray(found.history);
const hasMarks = (found) => Object.keys(found.values).length > 0;

function describe(unit) {
  const { unit: name, label, loadout, place } = unit.dataset;
  return { name, label, loadout, place, fights: Boolean(unit.querySelector(".model")) };
}

const SAME = ["name", "label", "loadout"];
const LIKENESSES = [[...SAME, "place"], SAME, ["name", "label"], ["name", "loadout"], ["name"]];

// The likest are paired first, so that removing one of two squads leaves the other its own wounds.
// A unit that has left the list comes back only exactly as it was.
function pair(known) {
  const pairs = new Map();
  for (const fields of LIKENESSES) {
    for (const unit of UNITS.filter((one) => !pairs.has(one))) {
      const now = describe(unit);
      const taken = new Set(pairs.values());
      const fits = (was, n) => !taken.has(n) && (!was.left || fields.length >= SAME.length) && fields.every((field) => was[field] === now[field]);
      if (known.some(fits)) pairs.set(unit, known.findIndex(fits));
    }
  }
  return pairs;
}

// A file that now holds none of a game's units holds another list.
function isOurs(found) {
  if (!isGame(found)) return false;
  return !found.units.some((unit) => unit.fights) || [...pair(found.units).values()].some((n) => found.units[n].fights);
}

function load() {
  const copies = [isSaving ? read(KEY) : game, parsed(list.saved ?? null)].filter(isOurs);
  game = copies.sort((a, b) => b.changed - a.changed)[0] ?? { values: {}, units: [], history: [], changed: 0 };
  numbers = pair(game.units);
  game.units = game.units.map((unit) => ({ ...unit, left: true }));
  for (const unit of UNITS) {
    if (!numbers.has(unit)) numbers.set(unit, game.units.length);
    game.units[numbers.get(unit)] = describe(unit);
  }
}

function save() {
  Object.assign(game, { name: document.title, catalog: list.catalog });
  stored((storage) => storage.setItem(KEY, JSON.stringify(game)));
}

function update(edit) {
  load();
  edit();
  game.changed = Math.max(Date.now(), game.changed + 1);
  save();
  draw();
}

const value = (key) => game.values[key] ?? 0;
const round = () => value("round") + 1;

function assign(values) {
  for (const [key, now] of Object.entries(values)) {
    if (now) game.values[key] = now;
    else delete game.values[key];
  }
}

// `newValues` is a function, since it must see the game as another tab may have left it.
function change(words, newValues) {
  update(() => {
    const changed = Object.entries(newValues()).filter(([key, now]) => now !== value(key));
    if (!changed.length) return;
    const before = Object.fromEntries(changed.map(([key]) => [key, value(key)]));
    game.history = [...game.history, { words, before }].slice(-MOST_UNDONE);
    assign(Object.fromEntries(changed));
  });
}

function undo() {
  update(() => {
    const last = game.history.pop();
    if (!last) return;
    assign(last.before);
    say(`Undone: ${last.words}.`);
  });
}

const cleared = () => Object.fromEntries(Object.keys(game.values).map((key) => [key, 0]));
const unitKey = (unit, ...rest) => ["unit", numbers.get(unit), ...rest].join("/");
const unitOf = (element) => element.closest("[data-unit]");
const woundsKey = (model) => unitKey(unitOf(model), "wounds", model.dataset.model);

// A mark's key names the stretch of the game that it is for, so the next one starts unmarked.
function markKey({ dataset }) {
  const clock = ["round", "turn", "phase"];
  return ["used", dataset.mark, ...clock.slice(0, clock.indexOf(dataset.once) + 1).map(value)].join("/");
}

// ---- A game that may be this list's, which only the player can tell

// Version 1 of this page kept a game by the list's name, and a unit's ticks by their places. They
// are carried over only where they can mean one thing. Elsewhere the unit says how many there were.
function fromFirstVersion(old) {
  const values = { round: old.round - 1 };
  for (const unit of UNITS) {
    const { ticks = [], readyAt = 0 } = old.units[unit.dataset.firstKey] ?? {};
    const boxes = all(".model input", unit);
    const isInOrder = (n) => boxes[n] && (!boxes[n].previousElementSibling || ticks.includes(n - 1));
    values[unitKey(unit, "ready")] = readyAt;
    if (all(".track", unit).length > 1 || !ticks.every(isInOrder)) values[unitKey(unit, "unplaced")] = ticks.length;
    else for (const key of ticks.map((n) => woundsKey(boxes[n].parentElement))) values[key] = (values[key] ?? 0) + 1;
  }
  return values;
}

function fromOtherFile(other) {
  const units = new Map([...pair(other.units)].map(([unit, n]) => [String(n), unit]));
  const entries = Object.entries(other.values).flatMap(([key, marked]) => {
    const [kind, n, ...rest] = key.split("/");
    if (kind !== "unit") return [[key, marked]];
    return units.has(n) ? [[unitKey(units.get(n), ...rest), marked]] : [];
  });
  return Object.fromEntries(entries);
}

// A list whose file was renamed or moved looks just like a copy of it.
function earlierGame() {
  if (game.isSettled) return null;
  const old = read(`armybuilder/${list.firstKey}`);
  if (old?.units && old.round >= 1 && Object.values(fromFirstVersion(old)).some(Boolean)) {
    return { name: document.title, round: old.round, values: () => fromFirstVersion(old) };
  }
  if (game.history.length) return null;
  const keys = (stored(Object.keys) ?? []).filter((key) => key.startsWith(PREFIX) && key !== KEY);
  const isLike = (other) => isGame(other) && other.catalog === list.catalog && hasMarks(other) && UNITS.length && pair(other.units).size === UNITS.length;
  const [other] = keys.map(read).filter(isLike).sort((a, b) => b.changed - a.changed);
  return other && { name: other.name, round: (other.values.round ?? 0) + 1, values: () => fromOtherFile(other) };
}

// ---- Drawing

let toastTimer;
function say(words) {
  byId("said").textContent = words;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("said").textContent = ""), 3000);
}

const counted = (n, one, many) => `${n} ${n === 1 ? one : many}`;

// A further track, such as a gun's crew, is of a model that is counted already.
const MODELS = ".track:not(.further) .model";

function remaining(models) {
  const boxes = models.flatMap((model) => all("input", model));
  const left = boxes.filter((box) => !box.checked).length;
  if (left === boxes.length) return "";
  if (models.length === 1) return boxes.length > 1 ? `${left} of ${boxes.length} left` : "lost";
  const upright = models.filter((model) => !model.classList.contains("down"));
  const standing = upright.length;
  const wounds = upright.flatMap((model) => all("input:checked", model)).length;
  return [standing < models.length && `${standing} of ${models.length} left`, wounds && `${counted(wounds, "wound", "wounds")} taken`].filter(Boolean).join(" · ");
}

// Gives what the unit's fold says of it while closed.
function drawUnit(unit) {
  for (const model of all(".model", unit)) {
    const taken = value(woundsKey(model));
    all("input", model).forEach((box, n) => (box.checked = n < taken));
    model.classList.toggle("down", taken >= model.children.length);
  }
  const wait = Math.max(value(unitKey(unit, "ready")) - round(), 0);
  for (const button of all("[data-turns]", unit)) button.disabled = (wait > 0) === (button.dataset.turns !== "0");
  for (const text of all(".wait", unit)) text.textContent = wait ? counted(wait, "more turn", "more turns") : "ready";
  const unplaced = value(unitKey(unit, "unplaced"));
  const further = all(".further", unit).map((track) => {
    const left = remaining(all(".model", track));
    return left && `${track.querySelector("legend").textContent}: ${left}`;
  });
  return [unplaced && `${counted(unplaced, "box", "boxes")} to mark again`, remaining(all(MODELS, unit)), ...further, wait && `cooldown ${wait}`].filter(Boolean).join(" · ");
}

function drawFold(fold) {
  const members = UNITS.filter((unit) => fold.contains(unit));
  const named = (unit, status) => status && (members.length > 1 ? `${unit.dataset.unit}: ${status}` : status);
  fold.querySelector(".status").textContent = members.map((unit) => named(unit, drawUnit(unit))).filter(Boolean).join("; ");
  fold.classList.toggle("down", Boolean(fold.querySelector(".model")) && !fold.querySelector(`${MODELS}:not(.down)`));
}

function draw() {
  byId("round").textContent = round();
  byId("back").disabled = round() <= 1;
  byId("undo").disabled = !game.history.length;
  for (const select of all("#phase")) select.selectedIndex = Math.min(value("phase"), select.length - 1);
  for (const section of all("[data-phase]")) section.classList.toggle("now", section.dataset.phase === byId("phase")?.value);
  for (const field of all("[data-counter]")) field.value = value(`count/${field.dataset.counter}`);
  byId("standing").textContent = all(".counter:first-of-type input").map((field) => field.value).join("–");
  for (const box of all("[data-mark]")) box.checked = Boolean(value(markKey(box)));
  all("#army .status").forEach((status) => drawFold(status.closest("details")));
  byId("needs-server").hidden = !needsServer || game.isWarned;
  const earlier = earlierGame();
  byId("earlier").hidden = !earlier;
  if (earlier) byId("earlier-words").textContent = `This browser has a game of “${earlier.name}” in round ${earlier.round}. Was it played with this list?`;
}

// ---- What this tab shows, which is its own affair and outlives a reload

const FOLDS = all("details");
const view = { tab: "army", open: [], tops: {}, ...history.state };
const foldKey = (fold) => `${FOLDS.indexOf(fold)}/${fold.querySelector("summary h3, summary").firstChild?.textContent}`;
const keepView = () => history.replaceState(view, "", list.address);

function showTab(tab) {
  view.tab = tab;
  for (const button of all("[data-tab]")) {
    button.ariaPressed = button.dataset.tab === tab;
    byId(button.dataset.tab).hidden = button.dataset.tab !== tab;
  }
  keepView();
}

const showPhase = () => view.tab === "turn" && document.querySelector("#turn .now")?.scrollIntoView();

// ---- Copies of the page

// With `saved`, it is a file that holds that game and needs no server.
function pageText(saved) {
  const copy = pristine.cloneNode(true);
  const { dataset } = copy.querySelector("body");
  if (saved) {
    dataset.saved = saved;
    delete dataset.address;
    for (const link of all(".served", copy)) link.remove();
  }
  return `<!DOCTYPE html>\n${copy.outerHTML}`;
}

function saveCopy() {
  load();
  const text = pageText(JSON.stringify({ ...game, changed: Date.now() }));
  const href = URL.createObjectURL(new Blob([text], { type: "text/html" }));
  Object.assign(document.createElement("a"), { href, download: `${document.title}-play.html` }).click();
}

// The worker shows this copy when the server does not answer. Plain HTTP across a network has none.
async function keepForReload() {
  await navigator.serviceWorker.register(list.worker, { scope: "/play" });
  const cache = await caches.open("play");
  const headers = { "Content-Type": "text/html; charset=utf-8", "X-Frame-Options": "DENY" };
  for (const address of [list.address, list.alone]) await cache.put(address, new Response(pageText(), { headers }));
}

// A served page opens again with the opponent that this game had.
function rememberOpponent() {
  if (list.address !== list.alone) {
    if (game.address !== list.address) update(() => (game.address = list.address));
  } else if (game.address?.startsWith(`${list.alone}&`)) location.replace(game.address);
}

// ---- The controls

function on(selector, type, act) {
  for (const element of all(selector)) element.addEventListener(type, (event) => act(element, event));
}

function moveOn(words, newValues) {
  change(words, newValues);
  showPhase();
}

function count(field, newCount) {
  const key = `count/${field.dataset.counter}`;
  change(field.ariaLabel, () => ({ [key]: Math.min(Math.max(newCount(value(key)), 0), Number(field.max)) }));
}

// Ticking a model's fourth box ticks the three before it, so that damage takes one tap.
on("#army .model", "change", (model, { target }) => {
  const taken = all("input", model).indexOf(target) + Number(target.checked);
  change(`wounds of ${unitOf(model).dataset.unit}`, () => ({ [woundsKey(model)]: taken, [unitKey(unitOf(model), "unplaced")]: 0 }));
});
on("[data-turns]", "click", (button) => {
  const turns = Number(button.dataset.turns);
  change(`cooldown of ${unitOf(button).dataset.unit}`, () => ({ [unitKey(unitOf(button), "ready")]: turns && round() + turns }));
});
on("[data-mark]", "change", (box) => {
  const used = Number(box.checked);
  change(box.ariaLabel, () => ({ [markKey(box)]: used }));
});
on("[data-counter]", "change", (field) => {
  const typed = Math.trunc(field.valueAsNumber);
  count(field, (was) => (Number.isNaN(typed) ? was : typed));
});
on("[data-add]", "click", (button) => count(button.parentElement.querySelector("input"), (was) => was + Number(button.dataset.add)));
on("#next", "click", () => moveOn("the next round", () => ({ round: value("round") + 1, turn: 0, phase: 0 })));
on("#back", "click", () => change("the step back a round", () => ({ round: Math.max(value("round") - 1, 0) })));
on("#phase", "change", ({ selectedIndex }) => moveOn("the change of phase", () => ({ phase: selectedIndex })));
// The last phase ends a turn and not the round, in which each player may have one.
on("#next-phase", "click", () => {
  moveOn("the change of phase", () => (value("phase") + 1 < byId("phase").length ? { phase: value("phase") + 1 } : { phase: 0, turn: value("turn") + 1 }));
});
on("#undo", "click", undo);
on("#reset", "click", () => confirm("Clear all wounds, marks and counts, and go back to round 1?") && change("the reset", cleared));
on("#carry-on", "click", () => {
  change("carrying on the earlier game", () => {
    const values = earlierGame()?.values();
    game.isSettled = true;
    return values ? { ...cleared(), ...values } : {};
  });
});
on("#start-afresh", "click", () => update(() => (game.isSettled = true)));
on("#understood", "click", () => update(() => (game.isWarned = true)));
on(".save", "click", saveCopy);
on("[data-tab]", "click", (button) => {
  view.tops[view.tab] = scrollY;
  showTab(button.dataset.tab);
  scrollTo(0, view.tops[view.tab] ?? 0);
  showPhase();
});
on("details", "toggle", () => {
  view.open = FOLDS.filter((fold) => fold.open).map(foldKey);
  keepView();
});

function catchUp() {
  load();
  draw();
}

// A phone puts a tab to sleep, and it then hears of no change.
addEventListener("storage", catchUp);
addEventListener("pageshow", catchUp);
document.addEventListener("visibilitychange", catchUp);

document.body.classList.add("scripted");
for (const fold of FOLDS) fold.open ||= view.open.includes(foldKey(fold));
showTab((byId(location.hash === "#opponent" ? "opponent" : view.tab) ?? byId("army")).id);
catchUp();
if (game.changed) save(); // This notes which units have left the list.
if (list.address) {
  rememberOpponent();
  if (list.worker) {
    keepForReload().catch(() => {
      needsServer = true;
      draw();
    });
  }
}
