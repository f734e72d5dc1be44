// Lays a printout out on pages, as render/printouts/pdf.py does for a PDF. Only the browser can tell
// how much room a text takes. Without this script a long card grows, and there are no cut marks.
"use strict";
const PIXELS_PER_MM = 96 / 25.4;
const PAGES_OPEN = 3; // A datasheet may fill a gap this far back, and so stays near its neighbours.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const copyOf = (template) => document.importNode(template.content, true);
const boxOf = (element) => element.getBoundingClientRect();
const isHeading = (element) => element.matches("colgroup, thead");
const preview = document.getElementById("preview");

// The places where `parent` may be cut, in order, each as a node and an offset in it. What should stay
// in one piece is entered only if it takes over half the `room`, and a word only if it is longer than a line.
function* cuts(parent, room) {
  for (const [index, node] of [...parent.childNodes].entries()) {
    if (node instanceof Text) {
      for (const word of node.data.matchAll(/\s*(\S{1,40})/gu)) {
        const start = word.index + word[0].length - word[1].length;
        if (word.index || start) yield [node, start];
      }
      continue;
    }
    const before = node.previousElementSibling;
    const style = getComputedStyle(node);
    const isHeld = before && (isHeading(before) || getComputedStyle(before).breakAfter === "avoid");
    if (isHeading(node)) continue;
    if (node.previousSibling && (before || node.previousSibling.data.trim()) && !isHeld && !node.matches("td, th, br")) yield [parent, index];
    const isOnePiece = style.breakInside === "avoid" || node.cells?.length > 1;
    if (!isOnePiece || boxOf(node).height > room / 2) yield* cuts(node, room);
  }
}

// Takes all that follows a cut out of `whole`, and gives it in a copy of `whole`.
function cutOff(whole, [node, offset]) {
  const range = new Range();
  range.selectNodeContents(whole);
  range.setStart(node, offset);
  const rest = whole.cloneNode(false);
  rest.append(range.extractContents());
  // A table that goes on keeps its columns and its headings.
  for (let [part, copy] = [whole, rest]; part !== node; ) {
    const [outer, outerCopy] = [part, copy];
    [part, copy] = [[...outer.childNodes].find((child) => child.contains(node)), outerCopy.firstChild];
    if (part.cellIndex) outerCopy.prepend(...Array.from({ length: part.cellIndex }, () => document.createElement("td")));
    if (outer.matches("table")) outerCopy.prepend(...[...outer.children].filter(isHeading).map((heading) => heading.cloneNode(true)));
  }
  return rest;
}

// Gives `whole` in parts that are each at most `room` pixels tall. They stand where it stood.
function inParts(whole, room) {
  const parts = [whole];
  for (let last = whole; boxOf(last).height > room; last = parts.at(-1)) {
    const count = [...cuts(last, room)].length;
    if (!count) break;
    const tried = (n) => {
      const first = last.cloneNode(true);
      last.after(first);
      const rest = cutOff(first, [...cuts(first, room)][n]);
      const fits = boxOf(first).height <= room;
      first.remove();
      return { first, rest, fits };
    };
    let [low, high] = [0, count - 1]; // The last cut that leaves a part which fits lies between these.
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (tried(middle).fits) low = middle;
      else high = middle - 1;
    }
    const { first, rest } = tried(low);
    if (rest.innerHTML.length >= last.innerHTML.length) break; // Repeated headings alone fill the room.
    last.replaceWith(first, rest);
    parts.splice(-1, 1, first, rest);
  }
  return parts;
}

// A card that runs over is set again more closely, and kept so if that saves it a face.
function bodiesOf(card) {
  const body = card.querySelector(".body");
  const { minHeight, paddingTop, paddingBottom } = getComputedStyle(card);
  const room = parseFloat(minHeight) - parseFloat(paddingTop) - parseFloat(paddingBottom);
  if (boxOf(body).height <= room) return [body];
  const snug = body.cloneNode(true);
  snug.className = "body dense snug";
  card.append(snug);
  const [usual, closer] = [inParts(body, room), inParts(snug, room)];
  return closer.length < usual.length ? closer : usual;
}

function facesOf(card, bodies) {
  return bodies.map((body, index) => {
    const face = card.cloneNode(false);
    const further = copyOf(card.querySelector("template"));
    const corner = further.querySelector(".footer b");
    corner.textContent = corner.textContent.replace(/\d+\/\d+$/, `${index + 1}/${bodies.length}`);
    const band = (index ? further : card).querySelector(".band");
    face.append(band, body, (bodies.length > 1 ? further : card).querySelector(".footer"));
    return face;
  });
}

function layOutCards(deck) {
  const cards = all(".card", deck);
  const bodies = cards.map(bodiesOf);
  const faces = cards.flatMap((card, index) => facesOf(card, bodies[index]));
  const blanks = all("template.blank-page"); // for one card, for two, and so on
  while (faces.length) {
    const onPage = faces.splice(0, blanks.length);
    const page = copyOf(blanks[onPage.length - 1]);
    all(".place", page).forEach((place, index) => place.append(onPage[index]));
    deck.before(page);
  }
  deck.remove();
}

// Each is half a page wide, unless that makes it longer than a page. page_layout.py explains the packing.
function layOutDatasheets(section) {
  const [room, gap] = [section.dataset.room, section.dataset.gap].map((mm) => mm * PIXELS_PER_MM);
  section.className = "measured";
  const parts = all(".datasheet", section).flatMap((sheet) => {
    const title = sheet.querySelector("h3").textContent;
    if (boxOf(sheet).height > room) sheet.classList.add("wide");
    return inParts(sheet, room).map((part, index) => ({ part, title, continues: index > 0, height: boxOf(part).height }));
  });
  const pages = [];
  for (const { part, title, continues, height } of parts) {
    const isWide = part.matches(".wide");
    const top = ({ filled }) => (isWide ? Math.max : Math.min)(...filled);
    let page = !continues && pages.slice(-PAGES_OPEN).find((open) => top(open) + height <= room);
    if (!page) {
      page = { element: copyOf(section.querySelector("template")).firstElementChild, filled: [0, 0] };
      pages.push(page);
      section.before(page.element);
    }
    if (continues) page.element.querySelector(".spot").textContent = `${title.slice(0, 80)}, continued`;
    const y = top(page);
    const columns = isWide ? [0, 1] : [page.filled.indexOf(y)];
    for (const column of columns) page.filled[column] = y + height + gap;
    Object.assign(part.style, { top: `${y}px`, [columns[0] ? "right" : "left"]: 0 });
    page.element.querySelector(".area").append(part);
  }
  section.remove();
}

// A narrow screen shows the pages smaller. Paper does not.
function fitToScreen() {
  const pages = preview.firstElementChild;
  const scale = Math.min(1, preview.clientWidth / pages.offsetWidth);
  preview.style.setProperty("--scale", scale);
  preview.style.setProperty("--height", `${pages.offsetHeight * scale}px`);
}

Promise.allSettled([...document.fonts].map((font) => font.load())).then(() => {
  all(".deck").forEach(layOutCards);
  all(".datasheets").forEach(layOutDatasheets);
  document.body.classList.add("laid-out");
  fitToScreen();
  addEventListener("resize", () => matchMedia("screen").matches && fitToScreen());
  document.getElementById("print").addEventListener("click", () => print());
});
