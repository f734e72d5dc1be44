"""Printouts, read back as a PDF or as a page."""

import json
import re
import subprocess
import sys
from itertools import pairwise

import pytest
from pdf_reading import MM, cut_lines, pieces, squeezed, text_of
from pypdf import PdfReader
from run_length import long_case
from support import DISKWARS, DRAGONS, EXAMPLES, load_text, regiment

from armybuilder.cli import output
from armybuilder.engine.checker import check_army
from armybuilder.library.catalogs import Library
from armybuilder.render.printouts import cards, html, job, pdf
from armybuilder.render.printouts.reference import reference_sections
from armybuilder.resources import bundled_catalogs

NOTE = " ".join(f"word{n}" for n in range(900))
LONG_NAME = "Wm" * 60
AWKWARD = f"""{DRAGONS}name = "Żółć <b>&amp;</b>"
[army]
heroes = [{{ name = "Elder Dragon", label = "{LONG_NAME}", notes = "{NOTE}" }}]
core = [{{ name = "Draugr", label = "Żółć", notes = "<b>&amp;</b>" }}, "{LONG_NAME}"]
"""


def cards_of(text, per_copy=False):
    return cards.list_cards(check_army(load_text(text)), per_copy=per_copy)


def test_the_flags_offer_what_the_renderer_has():
    assert (tuple(job.PAPERS), job.LAYOUTS) == (output.PAPERS, output.LAYOUTS)
    assert output.PARTS == job.PARTS


@pytest.mark.parametrize(
    "catalog_id",
    [name if name == "scrollhammer-dragons" else long_case(name) for name in bundled_catalogs()],
)
def test_every_entry_prints_with_all_its_text(catalog_id, run, write, tmp_path):
    catalog = Library().open(catalog_id)
    slots, wanted = {}, []
    for option in catalog.root.choices:
        slots.setdefault(option.entry.slots[0], []).append(option.entry.id)
        wanted += [option.entry, *(part.entry for part, _ in option.implied)]
    pairs = "".join(f"{slot} = {json.dumps(ids)}\n" for slot, ids in slots.items())
    write("all.toml", f'catalog = "{catalog_id}"\n[{catalog.force_key}]\n{pairs}')
    assert run("print", "all.toml", "--catalog", catalog_id, "--only", "cards").code == 0
    bodies = "".join(_card_bodies(tmp_path / "all.pdf", job.Layout()))
    texts = [keyword.text for keyword in catalog.keywords.values()]
    for entry in (*wanted, *catalog.references, *catalog.own_card_entries):
        texts += [entry.name, *(info.text for info in entry.info)]
        texts += [cell.value for info in entry.info for cell in info.cells if cell.value]
    assert [text for text in texts if squeezed(text) not in bodies] == []


def _card_bodies(path, layout):
    """The text between each band and footer, so that a text over several cards reads on."""
    height = job.CARDS[layout.card_size][1]
    for page in PdfReader(path).pages:
        for piece in pieces(page):
            if 9 < (piece.y - layout.corner(0, 0)[1]) % height < height - 6:
                yield squeezed(piece.text)


@pytest.mark.parametrize(
    ("paper", "card", "css"),
    [
        ("a4", "poker", ""),
        long_case("letter", "tarot", ""),
        long_case("letter", "poker", ".body{font-size:13pt}"),
    ],
)
def test_long_and_awkward_text_stays_whole_and_inside(paper, card, css, run, write, tmp_path):
    write("a.toml", AWKWARD)
    flags = ["--paper", paper, "--card", card, "--css", write("own.css", css)]
    assert run("print", "a.toml", "--only", "cards", *flags).code == 0
    layout, (width, height) = job.Layout(paper, card), job.CARDS[card]
    bodies = "".join(_card_bodies(tmp_path / "a.pdf", layout))
    assert squeezed(NOTE) in bodies
    assert bodies.count(LONG_NAME) == 2
    assert "Żółć" in bodies
    assert "<b>&amp;</b>" in bodies
    assert re.search(r"illegallist·2/\d", text_of(tmp_path / "a.pdf"))
    for page in PdfReader(tmp_path / "a.pdf").pages:
        size = float(page.mediabox.width) / MM, float(page.mediabox.height) / MM
        assert size == pytest.approx(job.PAPERS[paper], abs=0.1)
        down, across = cut_lines(page)
        assert {round(b - a) for a, b in pairwise(down)} == {width}
        assert {round(b - a) for a, b in pairwise(across)} == {height}
        for piece in pieces(page):
            assert down[0] < piece.x < down[-1]
            assert across[0] < piece.y < across[-1]
            assert 2 < (piece.x - down[0]) % width < width - 2
            assert 2 < (piece.y - across[0]) % height < height - 2
            assert piece.points > 6.99


@pytest.mark.parametrize("card", job.CARDS)
def test_no_line_runs_past_the_edge_of_its_card(card):
    layout = job.Layout(card=card)
    deck = cards_of(AWKWARD) + cards_of((EXAMPLES / "dragons.toml").read_text())
    edge = (job.CARDS[card][0] - 3) * pdf.PIXELS_PER_MM
    bodies = html.card_bodies(deck, layout, "")
    pages = [page for parts in pdf._lay_out(pdf._Press(layout), bodies) for page in parts]
    texts = [box for page in pages for box in page._page_box.descendants() if hasattr(box, "text")]
    assert len(texts) > 200
    assert [box.text for box in texts if box.position_x + box.width > edge] == []


def test_the_sheet_holds_awkward_text_and_the_verdict(run, write, tmp_path):
    write("a.toml", AWKWARD)
    result = run("print", "a.toml", "--only", "sheet")
    assert (result.code, "illegal" in result.err) == (0, True)
    text = text_of(tmp_path / "a.pdf")
    assert all(f"word{n}" in text for n in range(900))
    assert all(part in text for part in ("Żółć<b>&amp;</b>", "Thislistisillegal", LONG_NAME))


def test_an_event_is_one_pdf_with_title_bookmarks_and_embedded_fonts(run, tmp_path):
    lists = [EXAMPLES / "dwarfs.toml", EXAMPLES / "dwarfs-illegal.toml"]
    assert run("print", *lists, "-o", "event.pdf", "--ink-saver").code == 0
    reader = PdfReader(tmp_path / "event.pdf")
    assert reader.metadata.title == "2 army lists"
    titles = [item.title for item in reader.outline if not isinstance(item, list)]
    assert titles == ["Throng of Karak Azul", "Thorgrim overreaches"]
    fonts = [f.get_object() for f in reader.pages[0]["/Resources"]["/Font"].values()]
    descriptors = [font["/DescendantFonts"][0].get_object()["/FontDescriptor"] for font in fonts]
    assert all("/FontFile2" in d and "Roster-Sans" in d["/FontName"] for d in descriptors)
    text = text_of(tmp_path / "event.pdf")
    assert all(part in text for part in ("Initiativebonus", "Readyarmy", "Rulesreference"))


def test_identical_picks_share_a_card_unless_per_copy():
    text = DISKWARS + regiment("Helga", "2 Hammerers", "Hammerers", cards=())
    assert [card.copies for card in cards_of(text)] == [1, 3]
    assert [card.copies for card in cards_of(text, per_copy=True)] == [1, 1, 1, 1]


@pytest.mark.parametrize(("bearer", "boxes"), [("Elder Dragon", 1), ("Dragon Priest", 3)])
def test_a_cooldown_track_is_right_for_the_bearer(bearer, boxes):
    text = f'{DRAGONS}army.heroes = {{ name = "{bearer}", options = ["Fire Breath"] }}'
    assert [b.boxes for b in cards_of(text)[0].blocks if b[0] == "Cooldown"] == [boxes]


def test_the_reference_has_only_what_the_army_uses():
    text = DISKWARS + regiment("Helga", "Hammerers", cards=["Unyielding"])
    sections = dict(reference_sections(check_army(load_text(text)).roster))
    keywords = {card.title for card in sections["Keywords"]}
    assert {"Guard X", "Stalwart"} <= keywords
    assert not {"Poison", "Fear", "Setup"} & keywords


def test_a_page_is_self_contained_escaped_and_names_what_was_agreed(run, write, tmp_path):
    write(
        "a.toml",
        f"""{DRAGONS}name = "<script>x</script>"
        waive = ["one-elder-dragon"]
        [army]
        heroes = [{{ name = "2 Elder Dragon", points = 400, label = "<img src='/etc/passwd'>" }},
                  {{ name = "Dragon Priest", options = ["Frost Staff"] }}]""",
    )
    assert run("print", "a.toml", "-o", "a.html", "--css", write("x.css", "</style><p>")).code == 0
    page = (tmp_path / "a.html").read_text()
    assert [page.count(part) for part in ("<script", "<img src='", "</style>")] == [1, 0, 1]
    assert set(re.findall(r'(?:src="|url\(")(\w+):', page)) == {"data"}
    assert all(part in page for part in ("waives one-elder-dragon", "write-in", "Frost Staff"))
    assert [page.count(f'<{tag}><span class="blank">') for tag in ("td", "b")] == [10, 10]
    assert "<b>-</b>" in page  # the Priest's save


def test_a_stylesheet_fetches_nothing(run, write, tmp_path):
    secret = write("secret.css", 'h1::after { content: "SECRET" }')
    write("own.css", f'@import "{secret.as_uri()}"; h1::before {{ content: "MINE" }}')
    run("print", EXAMPLES / "dwarfs.toml", "--only", "sheet", "--css", "own.css")
    text = text_of(tmp_path / "dwarfs.pdf")
    assert ("MINE" in text, "SECRET" in text) == (True, False)


@pytest.mark.parametrize(("name", "code"), [("a.pdf", 2), ("a.html", 0)])
def test_without_pango_a_pdf_says_how_to_get_it_and_html_works(name, code, write, tmp_path):
    write("weasyprint.py", "print('a banner'); raise OSError('cannot load library')")
    command = [sys.executable, "-m", "armybuilder", "print", EXAMPLES / "dwarfs.toml", "-o", name]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout, (tmp_path / name).exists()) == (code, "", not code)
    assert ("install" in result.stderr.lower() and ".html file" in result.stderr) == bool(code)
