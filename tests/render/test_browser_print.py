"""The printout as a web page, read back from the PDF that Chromium prints of it."""

import io
import re
from itertools import pairwise

import pytest
from browsing import fits
from pdf_reading import MM, pieces, squeezed
from pypdf import PdfReader
from support import DRAGONS, EXAMPLES

from armybuilder.render.printouts import job

LONG_WORD = "Wm" * 400
# For each element, its box and those of its lines of text, in millimetres.
BOXES = """(elements, inner) => elements.map((element) => {
  const inMm = (box) => [box.left, box.top, box.right, box.bottom].map((n) => n * 25.4 / 96);
  const holder = element.querySelector(inner) ?? element;
  const texts = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
  const range = new Range(), lines = [];
  while (texts.nextNode()) {
    range.selectNode(texts.currentNode);
    if (texts.currentNode.data.trim()) lines.push(...range.getClientRects());
  }
  return [element.getBoundingClientRect(), ...lines].map(inMm);
})"""


def words(count):
    return " ".join(f"word{n}" for n in range(count))


def dragons(notes):
    heroes = f'heroes = [{{ name = "Elder Dragon", notes = "{notes}" }}, "Dragon Priest"]'
    return f'{DRAGONS}[army]\n{heroes}\ncore = ["Draugr", "Lesser Dragon"]\nsupport = ["Wisps"]'


@pytest.fixture
def printed(page, run, tmp_path):
    """Lays the cards of a list out on a phone, and gives the pages of their PDF."""

    def print_cards(path, *flags):
        assert run("print", path, "-o", "a.html", "--only", "cards", *flags).code == 0
        page.goto((tmp_path / "a.html").as_uri())
        page.get_by_role("button", name="Print").wait_for()
        assert fits(page)
        page.emulate_media(media="print")
        return PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages

    return print_cards


def cut_marks(paper):
    """The x of each vertical mark and the y of each horizontal one, in millimetres."""
    down, across = set(), set()

    def visit(operator, operands, matrix, _):
        if operator == b"re":
            x, y, width, height = map(float, operands)
            middle_x = ((x + width / 2) * matrix[0] + matrix[4]) / MM
            middle_y = ((y + height / 2) * matrix[3] + matrix[5]) / MM
            size = round(abs(width * matrix[0]) / MM), round(abs(height * matrix[3]) / MM)
            if size == (0, 4):
                down.add(round(middle_x, 2))
            if size == (4, 0):
                across.add(round(float(paper.mediabox.height) / MM - middle_y, 2))

    paper.extract_text(visitor_operand_before=visit)
    return sorted(down), sorted(across)


@pytest.mark.parametrize(
    ("paper", "card", "css"),
    [("a4", "poker", ""), ("letter", "tarot", ""), ("letter", "poker", ".body{font-size:13pt}")],
)
def test_cards_are_true_to_size_and_hold_all_their_text(paper, card, css, printed, page, write):
    notes, (width, height) = f"{words(600)} {LONG_WORD}", job.CARDS[card]
    flags = ["--paper", paper, "--card", card, "--css", write("own.css", css)]
    papers, bodies = printed(write("a.toml", dragons(notes)), *flags), ""
    assert len(papers) == page.locator(".card-page").count() > 1
    for one in papers:
        size = float(one.mediabox.width) / MM, float(one.mediabox.height) / MM
        assert size == pytest.approx(job.PAPERS[paper], abs=0.3)
        down, across = cut_marks(one)
        assert {round(b - a, 1) for a, b in pairwise(down)} == {width}
        assert {round(b - a, 1) for a, b in pairwise(across)} == {height}
        texts = (p.text for p in pieces(one) if 9 < (p.y - across[0]) % height < height - 6)
        bodies += squeezed("".join(texts))
    assert squeezed(notes) in bodies
    for (left, top, right, bottom), *lines in page.locator(".card").evaluate_all(BOXES, ".body"):
        assert (right - left, bottom - top) == pytest.approx((width, height), abs=0.05)
        assert all(left + 3 < a and top + 8 < b for a, b, _, _ in lines)
        assert all(c < right - 2.5 and d < bottom - 5.7 for _, _, c, d in lines)
    corners = re.findall(r"(\d+)/(\d+)", " ".join(page.locator(".footer b").all_inner_texts()))
    parts = int(corners[0][1])
    assert corners[:parts] == [(str(n + 1), str(parts)) for n in range(parts)]


def test_a_table_that_goes_on_to_a_further_card_keeps_its_headings(printed, page, write):
    css = write("own.css", ".grid tbody td { height: 30mm }")
    shouts = '["Fire Breath", "Frost Breath", "Unrelenting Force"]'
    army = f'{DRAGONS}army.heroes = {{ name = "Elder Dragon", options = {shouts} }}'
    printed(write("a.toml", army), "--css", css)
    assert page.locator(".grid tbody tr").count() == 3
    headings = [table.locator("thead").inner_text() for table in page.locator(".grid").all()]
    assert headings == [headings[0]] * 2


def test_only_a_datasheet_that_is_longer_than_a_page_is_split(printed, page, write):
    papers = printed(write("a.toml", dragons(words(2400))), "--card", "datasheet")
    text = squeezed("".join(piece.text for one in papers for piece in pieces(one)))
    assert re.findall(r"word\d+", text) == words(2400).split()
    assert text.count("ElderDragon,continued") == 1
    assert page.locator(".datasheet").count() == page.locator(".head").count() + 1
    for one in page.locator(".card-page").all():
        (_, top, _, _), *_ = one.evaluate(f"(page) => ({BOXES})([page], 'none')[0]")
        boxes = [box for box, *_ in one.locator(".datasheet").evaluate_all(BOXES, "none")]
        assert max(box[3] for box in boxes) - top <= job.PAPERS["a4"][1] - job.FOOT + 0.1
        for n, a in enumerate(boxes):
            assert not any(
                a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3] for b in boxes[:n]
            )


def test_without_scripts_every_card_is_still_printed_whole(browser, run, tmp_path):
    run("print", EXAMPLES / "dwarfs.toml", "-o", "a.html", "--only", "cards")
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((tmp_path / "a.html").as_uri())
        papers = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages
    assert [one.extract_text().count("regiment") for one in papers] == [9, 3]
    assert min(piece.points for piece in pieces(papers[0])) == pytest.approx(7, abs=0.02)
