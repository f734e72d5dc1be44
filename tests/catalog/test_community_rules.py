"""A house file's own rules over community data."""

import pytest
from moth_fair import CATALOGUE, HEAD, catalogue, modifier, profile, rules, said, unit

HAWK = ("Hawk Moth", "Plumes")  # 37 points
BIG_CLOUD = ("Cloud", "5 Midge", "Lamp")  # 29 points


@pytest.fixture
def under(fair, write):
    def check(rule, *picks, top=""):
        write("club.toml", f'kind = "house"\n\n[[rule]]\nid = "ours"\n{rule}\n')
        return fair.check(*picks, top=f'house = "club.toml"\n{top}')

    return check


@pytest.mark.parametrize(
    ("rule", "kept", "broken"),
    [
        ('check = "copies(units) <= 2"', ["2 Cloud", HAWK], ["2 Cloud", "Cloud"]),
        ('each = "units"\ncheck = "count(this) <= 2"', ["2 Cloud", HAWK], ["3 Cloud"]),
        ('each = "units"\ncheck = "own(points) <= 28"', ["2 Cloud"], [BIG_CLOUD]),
        ('each = "picks"\ncheck = "cost(any in self) <= 28"', ["2 Cloud"], [BIG_CLOUD]),
        ('each = "picks"\ncheck = "cost(this in self) <= 28"', ["2 Cloud"], [BIG_CLOUD]),
        ('each = "Lamp"\ncheck = "cost(any in pick) <= 28"', [("Cloud", "Lamp")], [BIG_CLOUD]),
        ('check = "count(fliers) <= 1"', [HAWK], [HAWK, "Cloud"]),
        ('check = "count(hawk-moth) >= 1"', [HAWK], ["Cloud"]),
        ('check = "count(Lamp) == 0"', ["Cloud"], [BIG_CLOUD]),
        ('check = "count(models) <= 4"', ["2 Cloud"], [BIG_CLOUD]),
        ('check = "cost(Dust, any) <= 2"', [HAWK], [HAWK, HAWK]),
        ('each = "units"\ncheck = "own(Speed) <= 5"', ["Cloud"], [HAWK]),
        ('check = "sum(Speed, picks) <= 6"', [HAWK, "Cloud"], [HAWK, HAWK]),
        ('force = "Swarm"\ncheck = "count(picks where has(Hawk)) <= 0"', ["Cloud"], [HAWK]),
    ],
)
def test_a_rule_stops_one_list_and_passes_its_twin(under, rule, kept, broken):
    assert under(rule, *kept)["verdict"] == "legal"
    report = under(rule, *broken)
    assert (report["verdict"], rules(report)["ours"]) == ("illegal", "error")
    assert report["problems"][0]["source"] == "house file club.toml"


def test_a_share_of_no_limit_is_unverified(under):
    rule = 'check = "cost(Hawk Moth) <= 50% of limit(points)"'
    assert under(rule, HAWK)["verdict"] == "unverified"
    assert under(rule, HAWK, top="[limits]\npts = 74")["verdict"] == "legal"
    assert under(rule, HAWK, top="[limits]\npts = 73")["verdict"] == "illegal"


@pytest.mark.parametrize(
    ("check", "cause"),
    [
        ("count(Hawk Mot) <= 1", 'no entry or category "Hawk Mot"; did you mean "Hawk Moth"?'),
        ("count(Hawk) <= 1", "write picks where has(Hawk)"),
        ("highest(Sped, picks) <= 1", 'no stat "Sped"'),
        ("count(kind(race)) <= 1", "have no kinds"),
        ("count(Cloud) <=", "expected a name"),
    ],
)
def test_a_rule_that_could_never_fail_is_refused_at_its_line(under, check, cause):
    report = under(f'check = "{check}"', "Cloud")
    [problem] = report["problems"]
    assert (report["verdict"], problem["file"], problem["line"]) == ("unreadable", "club.toml", 3)
    assert cause in said(report)


def test_a_rule_may_name_another_factions_unit(fair, under):
    fair.put(CATALOGUE.replace("moths", "beetles"), catalogue(unit("Stag", 9), name="Beetles"))
    assert under('check = "count(Stag or Cloud) <= 1"', "Cloud")["verdict"] == "legal"
    assert under('check = "count(Stag or Cloud) <= 1"', "2 Cloud")["verdict"] == "illegal"


def test_hints_fix_and_fill_obey_it(fair, under, write):
    report = under('each = "units"\ncheck = "own(points) <= 28"', BIG_CLOUD)
    assert report["problems"][0]["suggestion"].startswith("remove")
    assert fair.run("fix", "list.toml", "-o", "fixed.toml").code == 0
    assert fair.report("fixed.toml")["totals"]["pts"] in (25, 26)
    write("empty.toml", f'{HEAD}house = "club.toml"\n[limits]\npts = 100\n[[force]]\n')
    assert fair.run("fill", "empty.toml", "-o", "full.toml").code == 0
    assert fair.report("full.toml")["verdict"] == "legal"
    assert "Hawk" not in (fair.folder / "full.toml").read_text()


@pytest.mark.parametrize(
    ("change", "name", "verdict"),
    [
        (("set", "name", "Owl"), "Owl", "illegal"),
        (("set", "name", "Owl"), "Lark", "legal"),
        (("set", "hidden", "true"), "Lark", "legal"),
        (("set", "speed", "9"), "Lark", "illegal"),
    ],
)
def test_has_goes_by_a_profile_as_its_modifiers_leave_it(fair, under, change, name, verdict):
    bat = unit("Bat", 9, profile("Lark", modifier(*change), Speed="3"))
    fair.put(CATALOGUE, catalogue(bat, unit("Decoy", 9, profile("Owl", Speed="3"))))
    assert under(f'each = "picks"\ncheck = "not has({name})"', "Bat")["verdict"] == verdict
