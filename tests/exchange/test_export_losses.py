"""An export keeps what its form can hold, and says what it cannot."""

import pytest
from moth_fair import (
    HEAD,
    category,
    chosen,
    entry,
    force,
    named,
    profile,
    roster,
    rules,
    system,
    unit,
)
from supplements import ship_supplement

import armybuilder
from armybuilder.exchange.forms import FORMS

SUPPLEMENT = """
[sources]
book = "the Moth Fair rulebook"
[attachments]
source = "book"
profiles = ["Aide"]
role = [{ name = "Aide", must_join = true }]
sentence = [{ means = "joins", patterns = ['It follows (?P<units>[^.]+)'] }]
"""


@pytest.fixture(autouse=True)
def game(fair, monkeypatch, tmp_path):
    nurse = unit("Nurse", 10, profile("Aide", Speed="It follows Midges."))
    twin = named("forceEntry", "Swarm", category("fliers"), id="second-swarm")
    fair.data(nurse, unit("Midges", 20, entry("Lantern", 1)), unit("Gnats", 5), game=system(twin))
    ship_supplement(monkeypatch, tmp_path / "supplement", "fair", SUPPLEMENT)
    fair.put("club.toml", b'kind = "house"\nban = ["Gnats"]\n')


def listed(picks, top="", kind="Swarm"):
    return f'{top}\n[[force]]\ntype = "{kind}"\nfliers = [{picks}]\n'


def copy_of(fair, text, form):
    """Gives the file's name, and the export's warnings."""
    fair.put("list.toml", (HEAD + text).encode())
    name = f"copy{FORMS[form].ending}"
    result = fair.run("export", "list.toml", "--to", form, "-o", name)
    assert result.code == 0, result.err
    said = " ".join(result.err.split())
    return name, said if "warning:" in said else ""


@pytest.mark.parametrize("form", [form for form in FORMS if form != "link"])  # Its game is a file.
def test_an_unattached_unit_is_as_illegal_in_the_copy(fair, form):
    name, warnings = copy_of(fair, listed('"Nurse", "Midges"'), form)
    report = fair.report(name, "--data", "data")
    assert (rules(report)["attach-required"], warnings) == ("error", "")


@pytest.mark.parametrize("form", ["text", "rosz"])
def test_a_list_that_could_not_state_attachments_stays_legal(fair, form):
    name, _ = copy_of(fair, listed('"Nurse", "Midges"', "attachments_unstated = true"), form)
    assert fair.report(name, "--data", "data")["verdict"] == "legal"


@pytest.mark.parametrize(("partner", "verdict"), [("Midges", "legal"), ("Gnats", "illegal")])
def test_a_roster_keeps_attachments_apart_from_notes(fair, partner, verdict):
    nurse = f'{{ name = "Nurse", attached = "{partner}", notes = "Kind" }}'
    text = listed(f'{nurse}, "Midges", {{ name = "Gnats", notes = "Attached to home" }}')
    name, _ = copy_of(fair, text, "rosz")
    assert fair.report(name, "--data", "data")["verdict"] == verdict
    fair.run("import", name, "--data", "data", "-o", "back.toml")
    picks = armybuilder.load(fair.folder / "back.toml").forces[0].picks
    kept = {(pick.attached, pick.notes.strip()) for pick in picks}
    assert kept == {(partner, "Kind"), ("", ""), ("", "Attached to home")}


@pytest.mark.parametrize("form", ["text", "csv", "short", "rosz"])
@pytest.mark.parametrize(
    "text",
    [
        listed('"Gnats"', 'house = "club.toml"'),
        listed('"2 Gnats"', "limits.fliers = 1"),
        listed('"Gnats"', 'limits.pts = "10-20"'),
        listed('"Gnats"', "limits.pts = 4"),
        listed('"Gnats"', 'unread = ["a line"]'),
        listed('{ name = "Midges", options = ["Lantren"] }'),
    ],
    ids=["house", "slot limit", "least cost", "most cost", "unread", "misspelt"],
)
def test_no_copy_turns_legal_without_a_warning(fair, form, text):
    name, warnings = copy_of(fair, text, form)
    verdict = fair.report("list.toml")["verdict"]
    is_kept = fair.report(name, "--data", "data")["verdict"] == verdict != "legal"
    assert is_kept != (f"may not check as {verdict}" in warnings)


@pytest.mark.parametrize(
    ("form", "lost"), [("text", ""), ("app", "list's notes"), ("rosz", "list's player's name")]
)
def test_an_export_names_what_it_leaves_out(fair, form, lost):
    _, warnings = copy_of(fair, listed('"Gnats"', 'player = "Ann"\nnotes = "Hello"'), form)
    assert (lost in warnings, bool(warnings), "may not" in warnings) == (True, bool(lost), False)


def test_a_house_file_that_is_imposed_is_not_in_the_copy(fair):
    fair.put("list.toml", (HEAD + listed('"Gnats"')).encode())
    result = fair.run("export", "list.toml", "--to", "text", "--house", "club.toml")
    assert "may not check as illegal" in " ".join(result.err.split())


def test_kinds_of_force_with_one_name_are_headed_by_it(fair):
    name, _ = copy_of(fair, listed('"Gnats"', kind="second-swarm"), "text")
    assert "Swarm 1 (5 pts, variant 2)" in (fair.folder / name).read_text("utf-8")
    fair.run("import", name, "-o", "back.toml")
    assert armybuilder.load(fair.folder / "back.toml").forces[0].type.id == "second-swarm"


def test_so_are_those_of_a_roster_without_its_data(fair):
    stored = roster(force(chosen("gnats")), force(chosen("midges")))
    stored.set("gameSystemId", "elsewhere")
    fair.put("night.ros", stored)
    text = fair.run("export", "night.ros", "--to", "text").out
    assert [line for line in text.split("\n") if line.startswith("Swarm")] == ["Swarm 1", "Swarm 2"]
