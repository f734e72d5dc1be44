"""Made-up attacks whose exact odds were worked out elsewhere, from the data files to the JSON."""

import json

import pytest
from odds_games import OddsGame, ability
from support import ROOT

CASES = json.loads((ROOT / "tests" / "data" / "odds.json").read_text("utf-8"))


def add_units(game, case):
    target, saves = case["target"], []
    if roll := target.get("invulnerable"):
        saves.append(ability("Invulnerable Save", roll))
    if roll := target.get("feel_no_pain"):
        saves.append(ability("Tough", f"This unit has the Feel No Pain {roll} ability."))
    keywords = [*target["keywords"], *([f"WARD ({target['ward']})"] if target.get("ward") else [])]
    stats = {"T": target.get("toughness"), "Sv": target["save"], "W": target["wounds"]}
    game.unit("Ours", game.models("Moth", case["attackers"], game.weapon("Sting", case["weapon"])))
    game.unit("Theirs", game.models("Bat", target["models"], keywords=keywords, **stats), *saves)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_it_agrees_to_nine_places(case, tmp_path):
    game = OddsGame(tmp_path, case["game"])
    add_units(game, case)
    when = (key if value is True else f"{key}={value}" for key, value in case["switches"].items())
    found = game.odds()("Ours", "Theirs", *when)
    for key in ("mean_damage", "mean_slain", "p_destroyed", "mean_raw_damage"):
        assert found[key] == pytest.approx(case[key], abs=1e-10), key
    assert sum(found["slain"]) == pytest.approx(1, abs=1e-12)
