"""The attack sequence in which a weapon's saves are rolled together, and resolved lowest first.

Against a unit with two kinds of save, the low dice thus fall on the first group, and the high ones
are left for those behind it. So each range of faces that hurts the same groups is one stage.
Cover worsens the attacker's skill.
"""

from __future__ import annotations

from armybuilder.odds import wound_chart
from armybuilder.odds.casualties import STAGE, Volley, step_of
from armybuilder.odds.dice import capped, mixed
from armybuilder.odds.profiles import Weapon
from armybuilder.odds.volleys import Attack, AttackSequence
from armybuilder.odds.wound_chart import HitRoll


def _hit_roll(attack: Attack) -> HitRoll | None:
    if attack.uses("torrent"):
        return None
    situation, modifier = attack.situation, wound_chart.hit_modifier(attack)
    reroll, floor = situation.reroll_hits, 2
    if attack.uses("indirect-fire", situation.unseen):
        reroll, floor = "", 4 if situation.stationary and situation.spotted else 6
    is_hidden = (
        situation.cover or situation.unseen or situation.stealth or attack.target.has_stealth
    )
    has_cover = is_hidden and attack.weapon.phase == "shooting" and not attack.uses("ignores-cover")
    if attack.uses("ignores-penalties", has_cover or situation.hit_mod < 0):
        has_cover, modifier = False, modifier - min(situation.hit_mod, 0)
    attack.remark("1 worse for cover", has_cover)
    return HitRoll(attack.weapon.hit + has_cover - capped(modifier), reroll, floor)


def volley(attack: Attack) -> Volley:
    attacks, target = wound_chart.count_attacks(attack), attack.target
    wounds = wound_chart.wounding(attack, attacks, _hit_roll(attack))
    needed = {group: wound_chart.save_needed(attack, group) for group in target.groups}
    damage = wound_chart.finish_working(attack, wounds, needed)
    steps, faces, below = [], [], 1
    for stage, bound in enumerate(sorted(set(needed.values()))):
        safe = {group: 0.0 for group, own in needed.items() if own < bound}
        steps.append(step_of(target, damage, safe, spills=False))
        faces.append(((bound - below) / 6, {STAGE**stage: 1.0}))
        below = bound
    ordinary = mixed(*faces, ((7 - below) / 6, {0: 1.0}))
    # Devastating wounds come last. With one stage, they are just like the unsaved ones.
    if wounds.devastating and len(steps) > 1:
        steps.append(steps[0])
    counts = wounds.counts(ordinary, {STAGE ** (len(steps) - 1): 1.0})
    return Volley(counts, steps, attack.working, attack.rules)


def ways(weapon: Weapon) -> list[Weapon]:
    """A critical hit need not wound by itself, which forgoes the chance of a devastating wound."""
    lethal = weapon.keyword("lethal-hits")
    if not (lethal and weapon.keyword("devastating-wounds")):
        return [weapon]
    return [
        weapon,
        weapon.without([lethal])._replace(name=f"{weapon.name}, not using {lethal.shown}"),
    ]


SEQUENCE = AttackSequence(volley, (*wound_chart.SWITCHES, "spotted"), ways)
