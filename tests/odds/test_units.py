"""What is read of a unit, what it chooses, and what is said not to be counted."""

import json

import pytest
from moth_fair import entry, group, limit
from odds_games import OddsGame, ability, blade, gun, part, rule
from pdf_reading import text_of

import armybuilder
from armybuilder.web.app import WebApp
from armybuilder.web.http import Request


@pytest.fixture
def game(tmp_path):
    made = OddsGame(tmp_path, "wh40k-10e")
    made.unit("Swarm", made.models("Midge", 10, T=3, Sv="6+"))
    made.unit("Beetle", made.models("Beetle", 1, T=10, W=12, keywords=["Vehicle"]))
    return made


def used(odds, phase):
    return [(weapon["count"], weapon["name"]) for weapon in odds["phases"][phase]["weapons"]]


def test_the_best_mode_is_taken_and_named_for_each_target(game):
    modes = gun("➤ Horn - spray", A=6), gun("➤ Horn - lance", S=12, AP=-3, D=6)
    game.unit("Ours", game.models("Moth", 2, part("Horn", *modes)))
    odds = game.odds()
    assert used(odds("Ours", "Swarm"), "shooting") == [(2, "Horn - spray")]
    shooting = odds("Ours", "Beetle")["phases"]["shooting"]
    assert shooting["choices"] == ["Horn - lance, rather than Horn - spray"]
    asked = odds("Ours", "Beetle", weapons=["horn - spray"])
    assert used(asked, "shooting") == [(2, "Horn - spray")]


@pytest.mark.parametrize(("keywords", "guns"), [([], 2), (["Monster"], 3)])
def test_a_model_fires_pistols_or_guns_and_strikes_with_one_weapon(game, keywords, guns):
    carried = [gun("Dart", "Pistol"), gun("Bow"), gun("Sling")]
    carried += [blade("Claw", A=2), blade("Club"), blade("Tail", "Extra Attacks")]
    game.unit("Ours", game.models("Moth", 3, *carried, keywords=keywords))
    odds = game.odds()("Ours", "Swarm")
    assert (len(used(odds, "shooting")), used(odds, "melee")) == (guns, [(3, "Claw"), (3, "Tail")])
    both = odds["phases"]["shooting"]["mean_damage"] + odds["phases"]["melee"]["mean_damage"]
    assert both - 0.1 < odds["mean_damage"] < both


def test_a_leader_attacks_with_its_unit_and_is_hit_last(game):
    game.unit("Guard", game.models("Moth", 2, gun("Bow"), T=3))
    game.unit("Chief", game.models("Chief", 1, gun("Horn", "Precision"), T=9, W=4))
    odds = game.odds('"Guard", { name = "Chief", attached = "Guard" }, "Swarm"')
    assert odds("Chief", "Swarm") == odds("Guard", "Swarm")
    mirror = odds("Guard", "Guard")
    assert (len(mirror["damage"]), mirror["not_counted"][0]) == (7, "Horn: Precision")
    assert "differ in toughness; that of Moth" in mirror["not_counted"][1]
    assert "against T3" in mirror["phases"]["shooting"]["weapons"][0]["working"][2]["words"]
    assert "Horn: Precision" not in odds("Guard", "Swarm")["not_counted"]


@pytest.mark.parametrize("name", ["wh40k-10e", "wh40k-11e"])
def test_one_shot_never_slays_two(name, tmp_path):
    game = OddsGame(tmp_path, name)
    game.unit(
        "Ours",
        game.models("Moth", 5),
        game.models("Gunner", 1, gun("Horn", "Devastating Wounds", D="2D6")),
    )
    slain = game.odds()("Ours", "Ours")["slain"]
    assert (slain[1] > 0, sum(slain[2:])) == (True, 0)


def test_what_is_not_applied_is_listed(game):
    fury = ability("Fury", "Re-roll the Hit roll."), ability("Swift", "It may move 3 further.")
    game.unit("Ours", game.models("Moth", 1, gun("Horn", "Assault, Fizzing")), *fury)
    shell = ability("Shell", "This unit has a 4+ invulnerable save against psychic attacks.")
    game.unit("Theirs", game.models("Bat", 1), shell, ability("Invulnerable Save", "6+"))
    odds = game.odds()("Ours", "Theirs")
    assert odds["not_counted"] == ["Horn: Fizzing", "Ours: Fury", "Theirs: Shell"]
    assert [source["third_party"] for source in odds["sources"]] == [True]


@pytest.mark.parametrize(
    ("texts", "hits"),
    [([], 4), ([rule("Stealth")], 3), ([rule("Stealth"), ability("Dusk", "At dusk, Stealth.")], 4)],
)
def test_stealth_counts_only_where_it_has_no_condition(game, texts, hits):
    game.unit("Ours", game.models("Moth", 6, gun("Horn")), *texts)
    odds = game.odds()("Ours", "Ours")
    assert odds["phases"]["shooting"]["weapons"][0]["working"][1]["mean"] == pytest.approx(hits)
    assert bool(odds["not_counted"]) == (len(texts) == 2)


@pytest.mark.parametrize(
    ("keywords", "when", "hits"),
    [
        ("-", ["cover", "hit-mod=-1"], 2),
        ("Psychic", ["cover", "hit-mod=-1"], 4),
        ("Ignores Cover", ["stealth"], 4),
        ("Indirect Fire", ["unseen", "reroll-hits"], 1),
        ("Indirect Fire", ["unseen", "stationary", "spotted"], 3),
        ("Blast 2", [], 12),
        ("-", ["gains=Sustained Hits 2"], 6),
    ],
)
def test_the_hit_roll_of_the_later_edition(keywords, when, hits, tmp_path):
    game = OddsGame(tmp_path, "wh40k-11e")
    game.unit("Ours", game.models("Moth", 6, gun("Horn", keywords)))
    (weapon,) = game.odds()("Ours", "Ours", *when)["phases"]["shooting"]["weapons"]
    assert weapon["working"][1]["mean"] == pytest.approx(hits)


def test_a_champion_of_the_list_adds_an_attack(tmp_path):
    game = OddsGame(tmp_path, "aos-4")
    cells = {"Atk": 2, "Hit": "3+", "Wnd": "3+", "Rnd": "-", "Dmg": 1, "Ability": "-"}
    game.unit("Ours", game.models("Moth", 5, game.weapon("Claw", cells)), part("Champion"))
    for when, attacks in (([], 11), (["champions=0"], 10)):
        (weapon,) = game.odds()("Ours", "Ours", *when)["phases"]["melee"]["weapons"]
        assert weapon["working"][0]["mean"] == attacks


def test_a_ward_counts_though_an_ability_gives_others_the_same(tmp_path):
    game = OddsGame(tmp_path, "aos-4")
    cells = {"Atk": 1, "Hit": "3+", "Wnd": "3+", "Rnd": "-", "Dmg": 1, "Ability": "-"}
    aura = ability("Glow", "Friendly units have Ward (5+) while they are near.")
    game.unit(
        "Ours", game.models("Moth", 1, game.weapon("Claw", cells), aura, keywords=["WARD (5+)"])
    )
    odds = game.odds()("Ours", "Ours")
    assert odds["mean_damage"] == pytest.approx(4 / 9 * 1 / 3 * 2 / 3)
    assert odds["not_counted"] == ["Ours: Glow"]


def test_a_figure_that_cannot_be_read_gives_no_number(game, run):
    game.unit("Ours", game.models("Moth", 1, gun("Horn", S="2D6"), gun("Bow"), blade("Claw")))
    game.unit("Blur", game.models("Blur", 1, T="*"))
    pair = ("odds", game.write(), "Ours", "--against", "a.toml", "--json", "--target")
    result = run(*pair, "Swarm")
    odds = json.loads(result.out)
    assert (result.code, odds["mean_damage"], odds["slain"]) == (3, None, None)
    assert odds["not_counted"] == ['Horn cannot be read: its S is "2D6"']
    assert odds["phases"]["melee"]["mean_damage"] > 0
    assert [run(*pair, t, "--weapon", "Bow").code for t in ("Swarm", "Blur")] == [0, 3]
    assert "?" in run("odds", "a.toml").out


def test_the_table_has_rates_and_endurance_and_a_house_file_replaces_its_targets(game, write, run):
    game.unit("Ours", game.models("Moth", 6, gun("Horn", "Torrent")), points=50)
    table = armybuilder.attack_odds(armybuilder.load(game.write('"Ours", "Ours"')))
    (ours,) = table["units"]
    tank = ours["phases"]["shooting"][-1]
    assert (len(table["targets"]), tank["damage_per_100_points"]) == (5, pytest.approx(2 / 3))
    assert ours["attacks_to_destroy"]["Boltgun"] == pytest.approx(6 * 9)
    house = 'kind = "house"\n[[target]]\nname = "Snail"\nwounds = 9\nsave = "2+"\n'
    path = game.write(head='house = "h.toml"')
    write("h.toml", house)
    assert "needs a toughness" in run("odds", path).err
    write("h.toml", house + "toughness = 4")
    assert "Snail: T4, 1 × (9 wounds, save 2+)" in run("odds", path).out
    assert run("print", path, "--only", "odds", "-o", "a.pdf").code == 0
    assert "Ours0.5(1.0)" in text_of("a.pdf")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--when", "halfrange"], 'did you mean "half-range"'),
        (["--when", "spotted"], "has no switch"),
        (["--when", "cover=yes"], "is written cover"),
        (["--when", "ward=1"], "ward=2+"),
        (["--when", "hit-mod=1", "--when", "hit-mod=-1"], "two values"),
        (["--when", "gains=Fizzing"], "no weapon keyword"),
        (["Swarm", "--target", "Snail"], "no standard target"),
        (["Swarm", "--target", "Tank", "--weapon", "Horn"], "has no weapon"),
        (["Swram"], "Swarm"),
        (["--against", "dwarfs.toml"], "is not of"),
    ],
)
def test_a_mistake_is_named(arguments, words, game, run, write):
    write("dwarfs.toml", 'catalog = "diskwars"')
    result = run("odds", game.write(), *arguments)
    assert (result.code, words in " ".join(result.err.split())) == (2, True), result.err


def test_two_units_of_one_name_are_told_apart_by_number(game, run):
    game.unit("Ours", game.models("Moth", 1), entry("Horn", 0, gun("Horn")))
    path = game.write(
        '{ name = "Ours", label = "A" }, { name = "Ours", label = "B", options = ["Horn"] }'
    )
    refusal = " ".join(run("odds", path, "Ours", "--target", "Tank").err.split())
    assert refusal.endswith('say which by its label, or as "Ours#1"')
    assert "1 × Horn" in run("odds", path, "Ours#2", "--target", "Tank").out


def test_a_game_with_no_attack_sequence_says_so(run, write):
    result = run("odds", write("a.toml", 'catalog = "diskwars"'))
    assert (result.code, "no attack sequence" in result.err) == (2, True)


def test_the_pages_show_a_chart_a_heat_map_and_what_an_option_changes(game, tmp_path):
    guns = (entry(n, 0, gun(n, "Torrent", A=a), id=n) for n, a in (("Horn", 6), ("Tusk", 12)))
    bounds = limit("least", "min", 1), limit("most", "max", 1)
    game.unit("<b>Ours", game.models("Moth", 1), group("Arms", *bounds, *guns))
    game.write('{ name = "<b>Ours", options = ["Horn"] }')
    app = WebApp(tmp_path)

    def part_of_page(**values):
        with app.folder.using("a.toml") as served:
            asked = {"file": "a.toml", "rev": served.revision, "target": "Tank", **values}
        return app.answer("GET", "/part", Request({k: [v] for k, v in asked.items()})).body

    assert "0.33 damage" in (unit := part_of_page(part="odds", at="1.1"))
    assert 'aria-label="Wounds lost: 0, 71%' in unit
    assert "0.17 damage" in part_of_page(part="odds", at="1.1", **{"save-mod": "+1"})
    assert "no weapon keyword" in part_of_page(part="odds", at="1.1", gains="Fizzing")
    army = part_of_page(part="odds")
    assert ("&lt;b&gt;Ours" in army, "<b>Ours" in army, army.count("<svg")) == (True, False, 2)
    page = app.answer("GET", "/lists/a.toml", Request({"pane": ["unit"], "at": ["1.1"]})).body
    path = page.split("Tusk&amp;")[0].rpartition("option=")[2].replace("%2F", "/") + "Tusk"
    judged = part_of_page(part="judgement", odds="yes", at="1.1", option=path)
    assert "Damage to Tank: shooting +0.33" in judged
