"""Units in the shapes that community data gives them, and what is said of a whole list."""

import re

import pytest
from odds_games import OddsGame, ability, blade, gun, part

import armybuilder

CLAW = {"Atk": 2, "Hit": "3+", "Wnd": "3+", "Rnd": "-", "Dmg": 1, "Ability": "-"}


@pytest.fixture
def game(tmp_path):
    made = OddsGame(tmp_path, "wh40k-11e")
    made.unit("Ours", made.models("Moth", 6, gun("Bow", AP=-6), blade("Claw", AP=-6)))
    return made


def weapons(odds):
    return [weapon for phase in odds["phases"].values() for weapon in phase["weapons"]]


def saves(odds):
    return [weapon["working"][3]["words"].partition("save ")[2] for weapon in weapons(odds)]


def test_a_save_for_one_phase_holds_in_that_phase(game):
    ion = ability(
        "Invulnerable Save*", "This model has a 5+ invulnerable save against ranged attacks."
    )
    dodge = "This unit has a 6+ Invulnerable save. "
    dodge += "This unit has a 4+ Invulnerable save against melee attacks."
    game.unit("Cell", game.models("Bat", 1, InSv="5+ (Ranged)"))
    game.unit("Marked", game.models("Bat", 1, ion, InSv="5+*"))
    game.unit("Both", game.models("Bat", 2), ability("Invulnerable Save", dodge))
    game.unit("Unexplained", game.models("Bat", 1, InSv="5+*"))
    odds = game.odds()
    found = [odds("Ours", target) for target in ("Cell", "Marked", "Both", "Unexplained")]
    assert [*map(saves, found)] == [["5+", "none"], ["5+", "none"], ["6+", "4+"], ["none", "none"]]
    assert [len(each["not_counted"]) for each in found] == [0, 0, 0, 1]
    assert saves(odds("Ours", "Both", "invulnerable=5")) == ["5+", "4+"]


@pytest.mark.parametrize(
    ("whose", "rolls"),
    [
        ("Models in the bearer's unit have", "5+"),
        ("The bearer's unit has", "5+"),
        ("The bearer has", "none, then 5+"),
    ],
)
def test_a_bearer_may_give_its_save_to_its_unit_and_its_leader(game, whose, rolls):
    crest = part("Crest", ability("Crest", f"{whose} a 5+ invulnerable save."))
    game.unit("Guard", game.models("Bat", 4), game.models("Elder", 1, crest))
    game.unit("Chief", game.models("Chief", 1))
    odds = game.odds('"Ours", "Guard", { name = "Chief", attached = "Guard" }')("Ours", "Guard")
    assert saves(odds) == [rolls, rolls]


def test_what_a_unit_does_not_start_with_neither_attacks_nor_gives_keywords(game):
    pilot = game.models("Sir Hekhtur", 1, gun("Dart"), keywords=["Infantry"])
    knight = game.models("Beetle", 1, gun("Horn", "Anti-Infantry 2+"), W=5)
    game.unit("Theirs", knight, pilot, gun("Spit (ref. only)"))
    odds = game.odds()("Theirs", "Theirs")
    (horn,) = weapons(odds)
    assert (len(odds["damage"]), "on 4+" in horn["working"][2]["words"]) == (6, True)


def test_the_modes_of_one_piece_of_wargear_are_one_weapon(game):
    modes = gun("➤ Horn - low"), gun("➤ Tusk - high", A=2)
    game.unit("Misspelt", game.models("Moth", 1, part("Horn", *modes)))
    game.unit("Two guns", game.models("Moth", 1), *modes)
    odds = game.odds()
    assert [len(weapons(odds(unit, "Ours"))) for unit in ("Misspelt", "Two guns")] == [1, 2]
    for typed in ("low", "➤ Horn - low"):
        assert weapons(odds("Misspelt", "Ours", weapons=[typed]))[0]["name"] == "Horn - low"


def test_champions_among_single_models_and_a_weapon_that_the_data_repeats(tmp_path):
    game = OddsGame(tmp_path, "aos-4")
    champion = part("Champion", part("Claw", game.weapon("Claw", CLAW)))
    models = [game.models(name, 1, game.weapon("Claw", CLAW)) for name in ("Moth", "Midge")]
    game.unit("Ours", game.models("Elder", 1, game.weapon("Claw", CLAW), champion), *models)
    game.unit("Pair", game.models("Moth", 1, part("Claw", game.weapon("Claw", CLAW), number=2)))
    odds = game.odds()
    assert weapons(odds("Pair", "Ours"))[0]["count"] == 2
    found = [weapons(odds("Ours", "Ours", *when))[0] for when in ([], ["champions=2"])]
    assert [claw["working"][0]["mean"] for claw in found] == [7, 8]


def test_a_leader_joins_one_copy_of_a_unit(game):
    game.unit("Chief", game.models("Chief", 1, gun("Horn")), points=50)
    path = game.write('{ name = "Ours", count = 2 }, { name = "Chief", attached = "Ours" }')
    rows = armybuilder.attack_odds(armybuilder.load(path))["units"]
    assert {row["unit"]: row["points"] for row in rows} == {"Ours with Chief": 150, "Ours": 100}


def test_abilities_in_other_words_are_listed(game):
    horns = ability("Horns", "Its horns have the [LANCE] ability.")
    dread = ability("Dread", "Subtract 1 from the Attacks characteristic of enemies that are near.")
    game.unit("Theirs", game.models("Bat", 1, gun("Horn")), horns, dread)
    odds = game.odds()
    assert "Theirs: Horns" in odds("Theirs", "Ours")["not_counted"]
    assert odds("Ours", "Theirs")["not_counted"] == ["Theirs: Dread"]


def test_the_switches_and_what_was_not_read_are_told(game, run):
    path = game.write(head='unread = ["3x Fizzer"]')
    when = ("cover", "hit-mod=-1", "ward=5", "reroll-hits=ones")
    said = " ".join(run("odds", path, *(f"--when={switch}" for switch in when)).out.split())
    assert "in cover; re-roll hits 1s; to hit -1; a ward or Feel No Pain of 5+." in said
    assert 'is unverified, and is taken as it stands; "3x Fizzer", which was not read' in said
    army = armybuilder.load(path)
    pair = armybuilder.attack_odds(army, "Ours", against=army, target="Ours")
    assert pair["not_counted"][-1] == 'The other list: "3x Fizzer", which was not read'


def test_the_chart_of_a_certain_result_names_that_result(game, run):
    said = run(
        "odds", game.write(), "Ours", "--target=Tank", "--when=unseen", "--when=shooting"
    ).out
    assert re.search(r"Wounds lost\s+0 100% #+\s+1\+ +0%", said), said
