"""Nothing that a text states is lost, and a problem keeps its cause wherever it is shown."""

import tomllib

import pytest
from moth_fair import CATALOGUE, category, entry, group, limit, modifier, profile, unit, when
from moth_war import between, fixed, model, war_catalogue, war_system
from program_texts import APP, TEXTS

import armybuilder
from armybuilder.builder import edits, moves
from armybuilder.builder.outcomes import carried_out
from armybuilder.engine.checker import check_army
from armybuilder.exchange.any_list import read_list_data
from armybuilder.exchange.programs.writer import shape
from armybuilder.library.catalogs import Library
from armybuilder.lists.writer import to_toml
from armybuilder.model.report import InputError

WTC, RECRUIT = TEXTS["wtc"], TEXTS["new recruit"]
FOOTER = "Exported with App"


def more_units():
    """A Beetle has a horn in its head and may have two more on its arms."""
    head = entry("Horn and shell", 0, *between("head", 1, 1), fixed("head", "Horn"))
    pair = entry("2 horns", 0, fixed("pair", "Horn", 2))
    arms = group("Arms", *between("arms", 1, 1), pair, entry("Paws", 0, profile("Paws", A="1")))
    guns = [entry(name, 0, profile(name, A="1")) for name in ("Dart", "Spit")]
    ant = model(
        "Ant",
        *between("ant", 3, 3),
        fixed("ant", "Jaw"),
        group("Gun", *between("gun", 1, 1), *guns),
    )
    sting = entry("Sting", 0, *between("sting", 1, 2), profile("Sting", A="1"))
    tails = group("Tails", *between("tails", 2, 2), sting, entry("Whip", 0, profile("Whip", A="1")))
    foreman = model("Bee Foreman", *between("foreman", 1, 1), fixed("foreman", "Comb"))
    bee = model("Bee", *between("bee", 0, 6), fixed("bee", "Comb"))
    burner = model("Bee w/ torches", *between("burner", 0, 2), fixed("burner", "Torch", 2))
    at_dawn = when("atLeast", 1, "dawn-patrol", includeChildSelections=True)
    by_dawn = modifier("set", "hidden", False, at_dawn)
    by_seer = modifier("set", "hidden", False, when("atLeast", 1, "seer"))
    by_switch = modifier("set", "hidden", False, when("atLeast", 1, "show-owls"))
    is_led = when("instanceOf", 1, "characters", "self")
    if_led = modifier("set", "hidden", False, is_led)
    return (
        unit("Page", 10, if_led, hidden=True),
        unit("Beetle", 40, head, arms),
        unit("Ants", 30, ant),
        unit("Hive", 30, foreman, bee, burner),
        unit("Wasp", 30, model("Flier", *between("flier", 1, 1), tails)),
        unit("Lark", 20, by_dawn, hidden=True),
        unit("Familiar", 20, by_seer, hidden=True),
        unit("Owl", 20, by_switch, hidden=True),
        entry("Show Owls", 0, category("setup", primary=True), limit("no-owls", "max", 0, "force")),
    )


@pytest.fixture
def read(fair, run):
    moths = war_catalogue()
    moths.find("selectionEntries").extend(more_units())
    fair.put("data/fair.gst", war_system())
    fair.put(CATALOGUE, moths)
    assert run("data", "add", "data", "--as", "fair").code == 0
    library = Library()
    return lambda text: check_army(read_list_data(text.encode(), "pasted", library))


def faults(checked):
    return [p.message for p in checked.report.problems if p.severity in ("error", "unchecked")]


def trip(total, units, heading="Dawn Patrol\n"):
    return f"Trip ({total} points)\nMoths\n{heading}\n{units}\n"


BEETLE = trip(40, "Beetle (40 points)\n  • 3x Horn")
ANTS = trip(30, "Ants (30 points)\n  • 3x Ant\n    • 3x Jaw\n      3x Spit")
FOREMAN = "\n  • 1 Bee Foreman with Comb"
HIVE = trip(30, f"Hive (30 points){FOREMAN}\n  • 3 Bee with Comb\n  • 2 Bee with 2 Torch")
CHANGES = [
    (HIVE, FOREMAN, "", '"Bee Foreman for Hive" is a guess'),
    (HIVE, "2 Torch", "1 Torch", "gives Torch to 1 of Hive, not to 2"),
    (BEETLE, "3x", "5x", "2 × Arms"),
    (BEETLE, "3x", "4x", "Horn"),
    (BEETLE, "3x", "2x", "3 × Horn in Beetle, not 2"),
    (APP, "7x Barb", "6x Barb", "Barb"),
    (APP, "9x Claws", "8x Claws", "9 × Claws in Drone Swarm, not 8"),
    (APP, "9x Claws", "10x Claws", "Claws"),
    (APP, "1x Drone Queen", "2x Drone Queen", "2x Drone Queen"),
    (APP, FOOTER, "  • 1x Hawk Moth\n" + FOOTER, "a line of its own"),
    (APP, "Dawn Patrol", "Dawn Patrol\nNight Flight", "2 × Detachments"),
    (ANTS, "\n      3x Spit", "", '"Dart for Ants" is a guess'),
    (WTC, "UNITS: 3", "UNITS: 4", "the list has 3 units"),
    (WTC, "• 9x Drone", "• 8x Drone", "its wargear is for 9 models"),
    (WTC, "7 with", "6 with", "9 × Claws in Drone Swarm, not 8"),
    (WTC, "10x Drone", "11x Drone", "Drone"),
    (RECRUIT, "Detachment: Dawn Patrol", "Detachment", 'as Detachment" is a guess'),
    (RECRUIT, "2x Drone w/", "3x Drone w/", "3 × Drone w/ lantern"),
    (RECRUIT, "## Characters", "Detachment\nDetachment\n## Characters", "2 × Detachment"),
]


def test_what_is_stated_and_not_held_is_named_in_the_stored_list_too(read):
    assert [faults(read(text)) for text in {change[0] for change in CHANGES}] == [[]] * 6
    for text, old, new, words in CHANGES:
        pasted = read(text.replace(old, new))
        for checked in (pasted, read(to_toml(pasted.roster.army))):
            assert words in " ".join(faults(checked)), (new, faults(checked))


def test_a_choice_between_the_faction_and_the_last_bar_counts(read):
    for names, words in [("Night Flight", "2 × Detachments"), ("High Noon", "no such choice")]:
        head = f"Trip 60/500 pts\nInsects | Moths | {names} | Dawn Patrol\n"
        assert words in " ".join(faults(read(head + "Faction Terrain\nSeer (60)\n")))
    assert not faults(read(head.replace(" High Noon |", "") + "Faction Terrain\nSeer (60)\n"))


def test_a_unit_with_no_cost_is_not_taken_for_wargear(read):
    checked = read(APP.replace(FOOTER, f"1x Hawk Moth\n  • 1x Tongue\n{FOOTER}"))
    assert checked.report.totals["pts"] == 430


def test_wargear_with_no_count_is_for_all_of_its_models(read):
    counted, bare = (read(text) for text in (ANTS, ANTS.replace("3x Spit", "Spit")))
    assert (shape(bare.roster.forces[0]), faults(bare)) == (shape(counted.roster.forces[0]), [])


def test_a_brief_text_is_told_what_it_gets(read):
    report = read(trip(30, "Ants (30 points)")).report
    assert report.verdict == "legal"
    assert any("Ants has the usual Dart" in problem.message for problem in report.problems)


def test_a_brief_text_is_told_of_the_models_that_it_has_no_line_for(read):
    for lines, is_told in [("", True), ("\n  • 1x Bee Foreman", False)]:
        report = read(trip(30, f"Hive (30 points){lines}\n  • 3x Bee")).report
        assert report.verdict == "legal"
        assert any("the usual Bee Foreman" in p.message for p in report.problems) == is_told


@pytest.mark.parametrize(("wargear", "is_told"), [("", True), ("\n  • 2x Sting", False)])
def test_a_second_copy_of_compulsory_wargear_is_a_choice(read, wargear, is_told):
    report = read(trip(30, f"Wasp (30 points){wargear}")).report
    assert any("has the usual Sting" in problem.message for problem in report.problems) == is_told


def test_two_lists_are_not_added_up(read):
    forms = [APP, WTC, RECRUIT, TEXTS["battlescribe"], TEXTS["old world builder"]]
    ours = armybuilder.export(read(APP).roster.army, "text")
    for first, second in [*zip(forms, forms, strict=True), (APP, WTC), (WTC, APP), (ours, ours)]:
        with pytest.raises(InputError, match="holds two lists") as caught:
            read(f"{first}\n{second}")
        assert caught.value.problems[0].line > first.count("\n")
    assert not faults(read(APP.replace("Moths\n", "Moths\nMoths\n")))


def test_a_cause_is_stored_and_outlasts_the_dismissal_of_another_line(read):
    pasted = read(APP.partition("Hawk Moth")[0].replace("CHARACTERS", "CHARACTERS\nwho knows"))
    text = to_toml(pasted.roster.army)
    stored = read(text)
    assert faults(stored) == faults(pasted)
    kept = edits.SetKeys(unread=tuple(tomllib.loads(text)["unread"][:1]))
    (line,) = carried_out(kept, stored.roster, Library()).army.unread
    assert "add up to 190" in line.why


def test_what_follows_from_an_unknown_name_or_a_guess_is_held_back(read):
    for text, only in [
        (trip(80, "Familiar (20)\nSeeer (60)"), 'has no "Seeer"'),
        (trip(70, "Seeer (60)\nPage (10)"), 'has no "Seeer"'),
        (trip(10, "Page (10)"), "Page is not available"),
        (trip(20, "Familiar (20)"), "Familiar is not available"),
        (trip(20, "Lark (20)", heading=""), '"Night Flight as Detachment" is a guess'),
        (trip(20, "Lark (20)", heading="Night Flight\n"), "Lark is not available"),
    ]:
        assert [only in fault for fault in faults(read(text))] == [True], faults(read(text))
    assert read(trip(20, "Familiar (20)", heading="")).report.verdict == "illegal"


def test_a_switch_that_the_list_may_not_have_is_not_turned_on(read):
    (fault,) = faults(read(trip(20, "Owl (20)")))
    assert fault.startswith("Owl is not available")
    assert not faults(read(trip(30, "Bat (30)")))


def test_respelling_a_name_gives_the_list_that_was_meant(read):
    for text, old, new in [
        (APP, "Lance", "Lnce"),
        (APP, "9x Claws", "9x Clawz"),
        (APP, "9x Drone", "9x Drome"),
        (RECRUIT, "Detachment: Dawn Patrol", "Detachment: Dawn Patrolling"),
    ]:
        roster = read(text.replace(old, new)).roster
        (node,) = [pick for pick in moves.distinct_picks(roster) if pick.unresolved]
        mended = check_army(carried_out(next(moves.name_moves(node)).edit, roster, Library()).army)
        assert (shape(mended.roster.forces[0]), faults(mended)) == (
            shape(read(text).roster.forces[0]),
            [],
        )
