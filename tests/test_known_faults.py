"""Counting, cost and data-update faults that army builders have shipped, each ruled out."""

import json
import tomllib

import pytest
from lantern_wars import CATALOG, WITCH, check, list_text, pick, warband
from support import broken, check_text, only

GAME = CATALOG.read_text("utf-8")
HOUNDS = 'name = "Marsh Hound"\naliases = ["Bog Dog"]'


def cost_of(*troops):
    return check(warband([], troops)).totals["points"]


@pytest.fixture
def saved(write):
    """Saves a list, and beside it the game with one text replaced."""

    def save(text, old="", new=""):
        assert old in GAME
        write(CATALOG.name, GAME.replace(old, new))
        return write("list.toml", text)

    return save


def report_on(path):
    return check_text(path.read_text("utf-8"), path)


def test_a_list_wide_cap_is_summed_over_forces():
    band = warband(troops=["2 Marsh Hound"])
    report = check(band, band)
    assert broken(report) == {"marsh-hound-max": "error"}
    assert only(report, "marsh-hound-max").working == ("4 × Marsh Hound = 4",)


def test_a_cap_on_each_force_is_not_summed_over_forces():
    band = warband(support=["2 Beacon Cart"])
    assert broken(check(band, band, points=300)) == {}


def test_a_requirement_is_not_met_by_another_force():
    report = check(warband(), warband([WITCH], support=["Beacon Cart"]), points=300)
    assert broken(report) == {"beacon-cart-requires": "error"}
    assert only(report, "beacon-cart-requires").line == 10


def test_an_option_is_counted_within_its_own_pick():
    witches = [WITCH, pick("Wick Witch", "Gloom", "Mend")]
    scouts = pick("Scouts", "Archer", "Torchbearer", count=3)
    assert broken(check(warband(witches, [scouts]))) == {}


def test_a_share_of_the_list_is_summed_over_forces():
    band = warband([WITCH], ["Spearmen"])
    assert broken(check(band, band, points=200)) == {}
    assert broken(check(band, band, points=199)) == {"leader-share": "error"}


def test_a_shared_cap_is_summed_over_variants():
    report = check(warband(support=["2 Fire Thrower", "Beacon Cart"]))
    assert broken(report) == {"machine-cap": "error"}
    assert only(report, "machine-cap").working == ("2 × Fire Thrower + Beacon Cart = 3",)


def test_an_unset_points_limit_is_not_zero():
    report = check(warband(support=["Fire Thrower"]), points=None)
    assert report.verdict == "unverified"
    rules = ("fire-thrower-max", "leader-share", "troop-share")
    assert broken(report) == dict.fromkeys(rules, "unchecked")
    assert "[limits] has no points" in only(report, "leader-share").message


def test_a_refusal_names_its_rule_and_its_working(run, saved):
    result = run("check", saved(list_text(warband(support=["Fire Thrower", "2 Beacon Cart"]))))
    assert result.code == 1
    for part in (
        "list.toml:6: error:",
        "[machine-cap]",
        "Fire Thrower + 2 × Beacon Cart = 3",
        "at most 2 machines, of any kinds (Lantern Wars catalog)",
    ):
        assert part in result.out


@pytest.mark.parametrize(
    ("cost", "verdict"), [(1000, "legal"), (1001, "illegal"), (1010, "illegal")]
)
def test_1010_of_2000_does_not_pass_a_cap_of_50_percent(write, cost, verdict):
    game = GAME.replace("40% of limit", "50% of limit").replace("points = 30", f"points = {cost}")
    write(CATALOG.name, game)
    report = report_on(write("list.toml", list_text(warband(troops=["17 Spearmen"]), points=2000)))
    assert report.verdict == verdict
    if verdict == "illegal":
        working = (f"Warden {cost} = {cost}", "50% of 2000 = 1000")
        assert only(report, "leader-share").working == working


def test_an_option_for_each_model_is_multiplied_by_the_models():
    assert cost_of(pick("Spearmen", "Shields")) == 3 * 12
    assert cost_of(pick("Spearmen", "Shields", "5 models")) == 5 * 12
    assert cost_of(pick("Spearmen", "4 models", "Shields", count=2)) == 2 * 4 * 12
    assert cost_of(pick("Spearmen", "5 models"), pick("Spearmen", "Shields")) == 50 + 36


def test_size_tiers_are_not_added_together():
    costs = [cost_of(pick("Moth Swarm", f"{size} models")) for size in (2, 3, 4, 5)]
    assert costs == [25, 45, 45, None]
    assert cost_of(pick("Moth Swarm", "2 models", count=2)) == 50


def test_models_of_one_unit_can_have_different_gear():
    report = check(warband(troops=[pick("Scouts", "2 Archer", "Torchbearer")]), points=100)
    assert (report.verdict, report.totals) == ("legal", {"points": 30 + 2 * 12 + 9})


def test_a_renamed_entry_is_found_by_its_alias_with_its_size(saved):
    text = list_text(warband(troops=[pick("Spearmen", "5 Spearmen", "Shields")]))
    report = report_on(saved(text, 'name = "Spearmen"', 'name = "Pikes"\naliases = ["Spearmen"]'))
    assert (report.verdict, report.totals) == ("legal", {"points": 90})


def test_a_removed_entry_is_reported_and_stays_in_the_file(run, saved):
    text = list_text(warband(troops=["2 Spearmen", "2 Marsh Hound"]))
    path = saved(text, HOUNDS, 'name = "Otter"')
    report = report_on(path)
    assert broken(report) == {"unknown-name": "error"}
    assert (only(report, "unknown-name").line, report.totals) == (5, {"points": None})
    assert run("check", path).code == 1
    assert path.read_text("utf-8") == text
    assert "2 Marsh Hound" in run("export", path, "--to", "toml").out
    run("add", path, "Beacon Cart")
    assert all(name in path.read_text("utf-8") for name in ("2 Marsh Hound", "Beacon Cart"))


def test_loading_keeps_what_an_update_made_illegal(run, saved):
    text = list_text(warband(troops=["Spearmen", "3 Marsh Hound"]))
    path = saved(text, "points = 15\nmax = 3", "points = 15\nmax = 1")
    report = report_on(path)
    assert (broken(report), report.totals) == ({"marsh-hound-max": "error"}, {"points": 105})
    assert "3 Marsh Hound" in run("export", path, "--to", "toml").out


def test_a_list_records_the_data_version_and_notes_another(run, saved):
    exported = run("export", saved(list_text(warband())), "--to", "toml").out
    assert tomllib.loads(exported)["catalog_version"] == "1.0"
    assert not report_on(saved(exported)).problems
    report = report_on(saved(exported, 'version = "1.0"', 'version = "1.1"'))
    note = only(report, "catalog-version")
    assert (report.verdict, note.severity) == ("legal", "note")
    assert "1.0" in note.message
    assert "1.1" in note.message


def test_no_total_is_stored_to_go_stale(run, saved):
    path = saved(list_text(warband()))
    assert report_on(path).totals == {"points": 90}
    exported = run("export", path, "--to", "toml").out
    assert "90" not in json.dumps(tomllib.loads(exported))
    assert report_on(saved(exported, "points = 30", "points = 35")).totals == {"points": 95}


@pytest.mark.parametrize("form", ["json", "text", "markdown", "csv"])
def test_import_keeps_options(run, saved, write, form):
    troops = [pick("Spearmen", "4 models", "Shields"), pick("Scouts", "2 Archer", "Torchbearer")]
    path = saved(list_text(warband([pick("Warden", "Horn"), WITCH], troops)))
    shared = run("export", path, "--to", form).out
    result = run("import", "--catalog", CATALOG.name, "-o", "back.toml", stdin=shared)
    assert result.code == 0, result
    before, after = (
        tomllib.loads(run("export", file, "--to", "toml").out) for file in (path, "back.toml")
    )
    assert after["warband"] == before["warband"]
    assert report_on(path.with_name("back.toml")).totals == {"points": 75 + 48 + 33}


@pytest.mark.parametrize(
    "wrong", [{"count": "many"}, {"count": True}, {"options": 7}, {"points": []}, {"name": None}]
)
def test_import_refuses_a_value_of_the_wrong_type(run, write, wrong):
    write(CATALOG.name, GAME)
    sent = {"catalog": CATALOG.name, "warband": [{"leaders": [{"name": "Warden", **wrong}]}]}
    path = write("sent.json", json.dumps(sent))
    result = run("import", path, "-o", "back.toml")
    assert result.code == 2
    assert "[bad-value]" in result.err
    assert not path.with_name("back.toml").exists()
