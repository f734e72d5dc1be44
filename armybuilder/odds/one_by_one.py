"""The attack sequence in which each wound is given to a model, and then saved, one by one.

Cover improves the save. Devastating wounds wait until all the unit's other attacks are resolved.
"""

from __future__ import annotations

from armybuilder.odds import wound_chart
from armybuilder.odds.casualties import STAGE, Volley, step_of
from armybuilder.odds.dice import capped, maybe
from armybuilder.odds.profiles import Defender, TargetUnit
from armybuilder.odds.volleys import Attack, AttackSequence
from armybuilder.odds.wound_chart import HitRoll


def _hit_roll(attack: Attack) -> HitRoll | None:
    if attack.uses("torrent"):
        return None
    situation, modifier, floor = attack.situation, wound_chart.hit_modifier(attack), 2
    if attack.weapon.phase == "shooting" and (situation.stealth or attack.target.has_stealth):
        attack.remark("-1 for Stealth")
        modifier -= 1
    if attack.uses("indirect-fire", situation.unseen):
        modifier, floor = modifier - 1, 4
    return HitRoll(attack.weapon.hit - capped(modifier), situation.reroll_hits, floor)


def _saves(attack: Attack) -> dict[Defender, int]:
    situation = attack.situation
    is_hidden = attack.weapon.phase == "shooting" and (situation.cover or situation.unseen)
    has_cover = is_hidden and not attack.uses("ignores-cover")
    needed: dict[Defender, int] = {}
    for group in attack.target.groups:
        gains = has_cover and (group.save > 3 or wound_chart.penetration(attack) > 0)
        attack.remark("+1 for cover", gains and not needed)
        needed[group] = wound_chart.save_needed(attack, group, int(gains))
    return needed


def _is_blind_to_order(target: TargetUnit) -> bool:
    """Whether the same is wasted, whichever wound comes first."""
    return len(target.groups) == 1 and 1 in (target.models, target.groups[0].wounds)


def volley(attack: Attack) -> Volley:
    attacks = wound_chart.count_attacks(attack)
    wounds = wound_chart.wounding(attack, attacks, _hit_roll(attack))
    needed, target = _saves(attack), attack.target
    damage = wound_chart.finish_working(attack, wounds, needed)
    # Only the wounds that pass the worst save are counted. A better save stops a share of those.
    worst = max(needed.values())
    shares = {group: (own - 1) / (worst - 1) for group, own in needed.items() if own < worst}
    steps = [step_of(target, damage, shares, spills=False)]
    holds_back = wounds.devastating > 0 and bool(
        shares or not (attack.is_last or _is_blind_to_order(target))
    )
    if holds_back:
        steps.append(step_of(target, damage, spills=False))
    counts = wounds.counts(maybe((worst - 1) / 6), {STAGE if holds_back else 1: 1.0})
    return Volley(counts, steps, attack.working, attack.rules, holds_back)


SEQUENCE = AttackSequence(volley, wound_chart.SWITCHES)
