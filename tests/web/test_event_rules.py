"""An event's rules, made and edited on the page."""

import pytest
from moth_fair import as_xml, category, named, system, unit
from published import archive
from support import DISKWARS, DRAGONS, regiment

OWN = """kind = "house"  # ours
name = "Gala"
catalog = "diskwars"
ban = ["Miners"]

[limits]
regiments = "1-2"

[severity]
recruitment-points = "warning"
"""


def verdict(tab, house, text):
    tab.send("/jobs?kind=event", {"upload": ("Ann.toml", text)}, house=house)
    tab.open(f"{tab.finish()}/files/table.json")
    return tab.answer.json()["lists"][0]["verdict"]


@pytest.mark.long
def test_new_rules_are_chosen_and_then_decide_the_verdict(site):
    tab = site.tab("/event/rules?game=diskwars")
    assert tab.field("limit") == "regiments"
    tab.send("/event/rules", game="diskwars", name="Gala", bans="Miners\r\n\r\n")
    assert 'value="gala.toml" required checked' in tab.page
    miners = DISKWARS + regiment("Helga", "Miners")
    assert [verdict(tab, house, miners) for house in ("gala.toml", "")] == ["illegal", "legal"]


def test_the_form_waits_for_a_choice_of_rules_and_for_its_button(site, write):
    write("lists/gala.toml", OWN)
    write("lists/diskwars.house.toml", OWN)
    page = site.tab("/event").page
    assert ("?file=gala.toml" in page, "diskwars.house" in page) == (True, False)
    assert (" checked>" in page, 'data-drop="gather"' in page) == (False, True)


@pytest.mark.parametrize(("tick", "expected"), [("yes", "legal"), ("", "unverified")])
def test_rules_take_the_saved_figures_only_when_asked(site, write, tick, expected):
    figures = 'kind = "house"\n[[entry]]\nname = "Elder Dragon"\npoints = 7.5\n'
    write("lists/scrollhammer-dragons.house.toml", figures)
    tab = site.tab("/event/rules?game=scrollhammer-dragons")
    assert 'name="figures"' in tab.page
    typed = {"name": "Gala", "figures": tick, "limit": "points", "bound": "8"}
    tab.send("/event/rules", game="scrollhammer-dragons", **typed)
    assert verdict(tab, "gala.toml", DRAGONS + 'army.heroes = ["Elder Dragon"]') == expected


def test_the_result_says_each_refusal_plainly(site, write):
    write("lists/gala.toml", OWN)
    texts = {"ann": DRAGONS, "bo": DISKWARS + regiment("Helga", "Miners"), "cy": DISKWARS + "a = ["}
    tab = site.tab()
    tab.send(
        "/jobs?kind=event",
        [("upload", (f"{n}.toml", t)) for n, t in texts.items()],
        house="gala.toml",
    )
    tab.finish()
    assert 'ann Another game The list is for another game, "Scrollhammer: Dragons"' in tab.words
    assert "is banned by the event's rules" in tab.words
    assert "cy Unreadable The text has a typing mistake on line 2" in tab.words


def test_an_edit_keeps_all_that_the_form_does_not_show(site, write):
    path = write("lists/gala.toml", OWN)
    tab = site.tab("/event/rules?file=gala.toml")
    assert (tab.field("bound"), ">Miners</textarea>" in tab.page) == ("1-2", True)
    typed = {"name": "Gala", "bans": "Gyrocopter", "limit": "regiments", "bound": "2"}
    stale = tab.field("digest")
    tab.send("/event/rules", file="gala.toml", digest=stale, **typed)
    edited = OWN.replace("Miners", "Gyrocopter").replace('"1-2"', "2")
    assert path.read_text().replace("write_ins = false\n", "") == edited
    assert tab.send("/event/rules", file="gala.toml", digest=stale, name="Lost") == 422
    assert "Lost" not in path.read_text()


@pytest.mark.parametrize(
    ("typed", "cause"),
    [({"bans": "Minors"}, "Minors"), ({"limit": "regiments", "bound": "lots"}, "regiments:")],
)
def test_a_mistake_is_shown_with_what_was_typed_and_nothing_is_saved(site, typed, cause):
    tab = site.tab()
    assert tab.send("/event/rules", game="diskwars", name="Gala", **typed) == 422
    assert (cause in tab.words, 'value="Gala"' in tab.page) == (True, True)
    assert list(site.folder.iterdir()) == []


@pytest.mark.long
def test_an_installed_game_has_versions_and_kinds_of_force(site, run, tmp_path):
    game = as_xml(system(named("forceEntry", "Raid", category("fliers"))))
    (tmp_path / "fair.zip").write_bytes(archive(unit("Wasp", 10), game_system=game))
    run("data", "add", "fair.zip")
    tab = site.tab("/event/rules?game=fair")
    assert all(part in tab.page for part in ('value="a1b2c3d" selected', 'value="Swarm" checked'))
    typed = {
        "name": "Gala",
        "version": "a1b2c3d",
        "force": "Raid",
        "limit": "points",
        "bound": "15",
    }
    tab.send("/event/rules", game="fair", **typed)
    text = 'catalog = "fair/Moths"\n[[force]]\ntype = "{}"\nfliers = ["{} Wasp"]'
    cases = [("Raid", 1), ("Raid", 2), ("Swarm", 1)]
    verdicts = [verdict(tab, "gala.toml", text.format(*case)) for case in cases]
    assert verdicts == ["legal", "illegal", "illegal"]
