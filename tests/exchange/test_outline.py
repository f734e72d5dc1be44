"""Every form gives one outline without a catalog, and one placer takes any of them."""

import tomllib

import pytest
from moth_fair import CATALOGUE, unit
from moth_war import war_catalogue, war_system
from program_texts import TEXTS

from armybuilder.exchange.forms import FORMS, read_outlines
from armybuilder.exchange.outline import PickRow, TypedLine
from armybuilder.exchange.placer.name_forms import NameForms, name_forms_of
from armybuilder.exchange.text.marks import Marks
from armybuilder.exchange.text.paste import Paste
from armybuilder.library.catalogs import Library
from armybuilder.model.conventions import NamePatterns


def outline_of(text):
    return next(read_outlines(Paste(text)))


@pytest.mark.parametrize("form", TEXTS)
def test_a_programs_outline_keeps_each_cost_with_its_line(form):
    lines = TEXTS[form].split("\n")
    units = [unit for unit in outline_of(TEXTS[form]).units if unit.cost]
    assert [unit.cost for unit in units] == [90, 100, 120]
    assert [unit.name in lines[unit.line.number - 1] for unit in units] == [True] * 3


def test_a_stated_number_of_units_is_kept():
    line, count = outline_of(TEXTS["wtc"]).unit_count
    assert (line.number, count) == (8, 3)


def test_a_sheet_gives_its_names_and_counts():
    rows = outline_of("Unit,Qty\nNewt,2\n\nToad,\n").body
    assert {type(row) for row in rows} == {PickRow}
    stated = [(row.line.number, row.item.name, row.copies) for row in rows]
    assert stated == [(2, "Newt", 2), (4, "Toad", None)]


def test_our_own_text_is_in_no_other_form_whatever_its_lines_look_like():
    text = "Trip\nCatalog: pond (version 2)\n" + TEXTS["wtc"]
    (outline,) = read_outlines(Paste(text))
    assert (outline.title, outline.catalog.name, outline.is_whole) == ("Trip", "pond", True)
    assert {type(item) for item in outline.body} == {TypedLine}
    assert outline_of(text.replace(" (version 2)", "")).marks == Marks.PROGRAM


def test_every_form_of_text_that_is_written_has_a_reader():
    whole_lists = ["json", "toml", "link", "rosz"]
    assert [form.name for form in FORMS.values() if not form.reader] == whole_lists


@pytest.fixture
def moths(fair):
    catalogue = war_catalogue()
    catalogue.find("selectionEntries").append(unit("Old Moth [Legends]", 5))
    fair.put("data/fair.gst", war_system())
    fair.put(CATALOGUE, catalogue)


def test_a_tag_is_passed_over_only_where_the_conventions_name_it(moths, run):
    text = "Trip (5 pts)\nMoths\nDawn Patrol\nOld Moth (5)\n"
    assert "Old Moth [Legends]" in run("import", "--catalog", CATALOGUE, stdin=text).out
    for forms, is_same in (
        (name_forms_of(Library().open(CATALOGUE)), True),
        (NameForms(NamePatterns()), False),
    ):
        assert (forms.key_of("Old Moth [Legends]") == forms.key_of("Old Moths")) == is_same


def test_a_typed_unit_on_community_data_has_its_wargear_shared_out(moths, run):
    texts = (
        "10 Drone Swarm\n  - 1x Lance\n  - 2x Lantern\n",
        'Unit,Qty,Options\n10 Drone Swarm,,"1x Lance, 2x Lantern"\n',
        "Moths\n10 Drone Swarm (100): Lance, 2x Lantern\n",
    )
    results = [run("import", "--catalog", CATALOGUE, stdin=text) for text in texts]
    units = [tomllib.loads(result.out)["force"][0]["fliers"] for result in results]
    assert "2 Drone w/ lantern" in str(units[0])
    assert units[0] == units[1] == units[2]
