"""One frozen sample of each format that users store still opens, whole."""

import json
import tomllib
from pathlib import Path

import pytest
from support import DRAGONS, check_text

import armybuilder
from armybuilder.encounter.procedure import Encounter
from armybuilder.encounter.saves import read_save

FROZEN = Path(__file__).parent / "data" / "format-1"


@pytest.mark.parametrize("name", ["list.toml", "list.json"])
def test_a_list_with_its_house_file(name):
    army = armybuilder.load(FROZEN / name)
    report = armybuilder.check(army)
    assert (report.verdict, report.totals) == ("legal", {"points": 1140})
    stored = tomllib.loads((FROZEN / "list.toml").read_text("utf-8"))
    exported = tomllib.loads(armybuilder.export(army))
    assert {**exported, "catalog_version": "1.0"} == stored


def test_a_link(run):
    report = json.loads(run("check", "--json", FROZEN / "link.txt").out)["lists"][0]
    assert (report["verdict"], report["totals"]) == ("legal", {"points": 1140})
    stored = tomllib.loads((FROZEN / "list.toml").read_text("utf-8"))
    imported = tomllib.loads(run("import", FROZEN / "link.txt").out)
    assert {**imported, "house": "house.toml"} == stored


def test_a_spreadsheet_house_file():
    report = check_text(DRAGONS + 'house = "house.csv"\narmy.core = "7 Draugr"', FROZEN / "a.toml")
    assert (report.totals, report.problems[0].rule) == ({"points": 315}, "limit-core")


def test_a_catalog():
    troops = '[{ name = "Spearmen", options = ["4 models", "Shields"] }, "Moth Swarm"]'
    text = (
        'catalog = "catalog.toml"\nlimits.points = 200\n[warband]\n'
        f'leaders = "Warden"\ntroops = {troops}'
    )
    report = check_text(text, FROZEN / "a.toml")
    assert (report.verdict, report.totals) == ("legal", {"points": 103})


def test_an_encounter_save():
    state = Encounter(*read_save(FROZEN / "encounter.json")).state
    assert (state.round, state.winners, state.glory(1)) == (2, [1], 20)
    assert "Khazgan Drakkskewer takes 1 damage (2 left)." in state.log  # a seeded roll
