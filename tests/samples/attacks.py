"""Works out odds for real units: python attacks.py SAMPLES CASES [STEP | GAME...]

Every default unit of three games attacks the standard targets and itself. With STEP, it takes every
STEPth catalogue. It prints each weapon that cannot be read, and each keyword that is only listed.
Then come the cases of CASES that are between real units.

The exit code is 1 if a distribution does not add up to 1, under 98% of a game's weapon profiles are
read, or a case differs.
"""

import gc
import json
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

from games import unpacked
from sweep import started
from wounds import default_units

import armybuilder
from armybuilder import edits
from armybuilder.library.catalogs import Library
from armybuilder.odds import reports
from armybuilder.odds.combatants import combatant_of, is_unit
from armybuilder.odds.game_rules import require_odds_rules
from armybuilder.odds.situation import Situation
from armybuilder.render import odds_text

GAMES = ["wh40k-10e-801555b", "wh40k-11e-54c189f", "age-of-sigmar-4th-6c4bfee"]
LEAST_READ = 0.98
EVERYTHING = Situation(half_range=True, cover=True, charged=True, stationary=True)


def is_sound(units):
    tally, weapons, spellings, doubts = Counter(), set(), {}, Counter()
    for where, printed in units:
        if not is_unit(printed.node):
            continue
        rules = require_odds_rules(printed.node.catalog)
        combatant = combatant_of(printed.node, rules)
        standard = reports.standard_opponents(printed.node.catalog, rules)
        table = reports.army_odds([combatant], standard, Situation(), rules)
        mirror = reports.unit_odds(combatant, reports.opponent_of(combatant), EVERYTHING)
        odds_text.army_lines(table, 80), odds_text.unit_lines(mirror, 80)
        outcomes = [mirror.outcome, *(o for row in table.rows[0].outcomes.values() for o in row)]
        tally["units"] += 1
        tally["wrong sums"] += sum(abs(sum(o.slain) - 1) > 1e-9 for o in outcomes if o)
        tally["unarmed"] += not mirror.salvos
        doubts[where, combatant.name] += len(combatant.members[0].attack_doubts)
        if combatant.target.fault:
            tally["no target"] += 1
            print(f"{where}: {combatant.name}: {combatant.target.fault}")
        weapons.update(w for b in combatant.bearers for modes in b.weapons for w in modes)
    for weapon in weapons:
        spellings |= {
            k.shown: "no matter" if k.effect == "nothing" else "applied" for k in weapon.keywords
        }
        spellings |= dict.fromkeys(weapon.unknown_keywords, "listed")
        if weapon.fault:
            print(f"unread: {weapon.name}: {weapon.fault}")
    read = sum(not weapon.fault for weapon in weapons)
    print("Only listed:", sorted(word for word, use in spellings.items() if use == "listed"))
    print("Weapons with no bearer:", [name for _, name in +doubts])
    print(f"{dict(tally)}; {read} of {len(weapons)} profiles read; {Counter(spellings.values())}")
    return not tally["wrong sums"] and read >= LEAST_READ * len(weapons) > 0


def with_unit(folder, unit):
    builder = started(folder / unit["file"], Library())
    (force,) = builder.version.roster.forces
    builder.apply(edits.Add(unit["name"], to=force.id))
    return builder.version.roster.army


def agrees(case, samples, scratch):
    folder = unpacked(samples, case["data"].removesuffix(".zip"), scratch)
    ours, theirs = case["attacker_unit"], case["target_unit"]
    found = armybuilder.attack_odds(
        with_unit(folder, ours),
        ours["name"],
        against=with_unit(folder, theirs),
        target=theirs["name"],
        weapons=[ours["weapon"]],
        when=[
            key if value is True else f"{key}={value}" for key, value in case["switches"].items()
        ],
    )
    keys = ("mean_damage", "mean_slain", "p_destroyed", "mean_raw_damage")
    is_same = all(abs(found[key] - case[key]) < 1e-9 for key in keys)
    print("agrees" if is_same else f"DIFFERS: {found}", case["name"])
    return is_same


def main(samples, cases, wanted, scratch):
    step = int(wanted.pop()) if wanted and wanted[0].isdecimal() else 1
    results = []
    for game in wanted or GAMES:
        print(f"== {game}", flush=True)
        results.append(is_sound(default_units(unpacked(samples, game, scratch), step, Counter())))
        gc.collect()
    real = [case for case in json.loads(cases.read_text("utf-8")) if "data" in case]
    results += [agrees(case, samples, scratch) for case in real]
    return 0 if all(results) and real else 1


if __name__ == "__main__":
    gc.set_threshold(200_000, 20, 20)
    if not sys.argv[2:]:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ARMYBUILDER_HOME"] = str(Path(folder, "home"))
        sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:], Path(folder)))
