"""Printouts and reports that are enough to play from."""

import html
import json
import re
from pathlib import Path

import pytest
from pypdf import PdfReader
from support import DISKWARS, DRAGONS, EXAMPLES, regiment

from armybuilder.render.printouts import pdf

SHOUTING = (
    f"{DRAGONS}[army]\nheroes = ["
    '{ name = "Elder Dragon", options = ["Fire Breath", "Teleport"] },'
    ' { name = "Draugr Deathlord", options = ["Fire Breath"], points = 5 },'
    ' { name = "Draugr Scourge", points = 7 }]'
)


@pytest.fixture
def page(run, write):
    def printed(text, *flags):
        run("print", write("a.toml", text), "-o", "a.html", *flags)
        return Path("a.html").read_text("utf-8").partition("<main")[2].partition("</main>")[0]

    return printed


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def test_a_cooldown_track_is_on_the_model_and_not_on_the_shout(page):
    cards = page(SHOUTING, "--only", "cards").split('<div class="card"')[1:]
    tracks = [re.findall("<b>Cooldown</b>(.*)", card) for card in cards]
    assert [[track.count('"box"') for track in own] for own in tracks] == [[3], [], [], [3], [], []]
    assert "Dragon cooldown Fire Breath 1 Teleport 3" in words(cards[0])
    assert "Shouts Cooldown Fire Breath 3" in words(cards[3])


def test_a_keywords_number_is_filled_in_and_an_unknown_one_gets_a_line(page):
    printed = page(
        DISKWARS + regiment("Thorgrim", "Hammerers", cards=["Shield Wall"]), "--only", "cards"
    )
    assert words(printed).count("takes 1 physical damage") == 2
    assert re.search(r'to-write"><b class="title">Resistant', printed)


def test_no_research_remark_is_in_rules_text():
    catalog = (EXAMPLES.parent / "catalogs" / "diskwars.toml").read_text("utf-8")
    assert re.findall(r"(?m)^text = .*(?:infer|fan data|BSData).*", catalog) == []


def test_a_disputed_figure_is_marked_and_has_a_footnote(page, write):
    army = regiment("Helga", "Runic Cannon")
    assert "Dice 4* Damage 4 physical*" in words(page(DISKWARS + army))
    assert "* Where the sources disagree Runic Cannon No one source" in words(page(DISKWARS + army))
    stats = 'profiles = [{ type = "ranged", stats = { Dice = 2, Damage = 4 } }]'
    write("h.toml", f'kind = "house"\n[[entry]]\nname = "Runic Cannon"\n{stats}')
    assert "*" not in words(page(f'house = "h.toml"\n{DISKWARS}{army}'))


def test_the_sheet_has_ranged_attacks_keywords_and_boxes_to_write_in(page):
    sheet = words(page(DISKWARS + regiment("Thorgrim", "Thunderers"), "--only", "sheet"))
    assert "Movement Attack Counter Toughness Stamina" in sheet
    assert "Dwarfs, Small, Missile 4 2 2 5 -" in sheet
    assert "Ranged attack Range medium Dice 2 Damage 4 physical" in sheet
    blanks = page(DRAGONS + 'army.core = "Draugr"', "--only", "sheet")
    assert blanks.count('<td><span class="blank">') == 10


def test_notes_of_one_kind_are_said_once(run, write, page):
    sheet = words(page(SHOUTING, "--only", "sheet"))
    assert "is unknown: Elder Dragon and Draugr Deathlord." in sheet
    assert "write-in costs: Draugr Deathlord 5 and Draugr Scourge 7." in sheet
    assert run("check", "a.toml").out.count("note:") == 3
    assert len(json.loads(run("check", "--json", "a.toml").out)["lists"][0]["problems"]) == 5
    for number in range(22):
        write(f"event/{number}.toml", SHOUTING)
    said = run("check", "event").out
    assert (said.count("note:"), said.count("Draugr Scourge 7")) == (3, 22)


def test_the_cards_of_a_printout_share_one_type_size(page):
    printed = page((EXAMPLES / "dwarfs.toml").read_text() + regiment("Grombrindal", "Gyrocopter"))
    assert len(set(re.findall('class="body ?(.*?)"', printed))) == 1
    assert len(set(re.findall('class="body ?(.*?)"', page(SHOUTING)))) == 1


@pytest.mark.long
def test_a_last_page_never_holds_a_few_stray_lines(run, write, monkeypatch):
    def last_pages():
        for count in range(36, 48, 2):
            picks = ", ".join(f'{{ name = "Draugr", label = "n{n}" }}' for n in range(count))
            run("print", write("a.toml", f"{DRAGONS}army.core = [{picks}]"), "--only", "sheet")
            yield len(PdfReader("a.pdf").pages[-1].extract_text().splitlines())

    assert min(last_pages()) > 8
    monkeypatch.setattr(pdf, "SPACINGS", ())
    assert min(last_pages()) <= 8
