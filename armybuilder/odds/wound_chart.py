"""The steps that two attack sequences share, in which Strength is set against Toughness."""

from __future__ import annotations

from typing import NamedTuple

from armybuilder.odds.dice import (
    Distribution,
    Reroll,
    RollOdds,
    added,
    capped,
    mean,
    mixed,
    repeated,
    roll_odds,
)
from armybuilder.odds.profiles import Defender
from armybuilder.odds.volleys import Attack, roll_words

SWITCHES = (
    *("shooting", "melee", "half-range", "cover", "charged", "stationary", "unseen", "conversion"),
    *("stealth", "reroll-hits", "reroll-wounds", "hit-mod", "wound-mod", "save-mod", "penetration"),
    *("crit-hit", "damage-reduction", "invulnerable", "ward", "gains"),
)


class HitRoll(NamedTuple):
    needed: int
    reroll: Reroll
    floor: int = 2


class Wounding(NamedTuple):
    """What a weapon's attacks do, up to the save."""

    attacks: Distribution
    hit: RollOdds
    further_hits: Distribution  # for each critical hit
    is_lethal: bool
    ordinary: float  # the chance that a hit gives a wound which allows a save
    devastating: float
    mean_ordinary: float
    mean_devastating: float

    def counts(self, ordinary: Distribution, devastating: Distribution) -> Distribution:
        """Each is given what one such wound adds to the counts of a volley's stages."""
        rest = 1 - self.ordinary - self.devastating
        hit = mixed((self.ordinary, ordinary), (self.devastating, devastating), (rest, {0: 1.0}))
        critical = added(ordinary if self.is_lethal else hit, repeated(hit, self.further_hits))
        miss = (1 - self.hit.success, {0: 1.0})
        attack = mixed((self.hit.plain, hit), (self.hit.critical, critical), miss)
        return repeated(attack, self.attacks)


def count_attacks(attack: Attack) -> Distribution:
    each, fives = attack.weapon.attacks.distribution, attack.target.models // 5
    if rapid := attack.uses("rapid-fire", attack.situation.half_range):
        each = added(each, rapid.x.distribution)
    for effect in ("blast", "cleave"):
        if keyword := attack.uses(effect, fives):
            each = added(each, repeated(keyword.x.distribution, {fives: 1.0}))
    attacks = repeated(each, {attack.copies: 1.0})
    attack.write_attacks(attacks)
    return attacks


def hit_modifier(attack: Attack) -> int:
    """Before its cap."""
    attack.remark(f"{attack.situation.hit_mod:+} to hit", attack.situation.hit_mod)
    return attack.situation.hit_mod + bool(attack.uses("heavy", attack.situation.stationary))


def wounding(attack: Attack, attacks: Distribution, roll: HitRoll | None) -> Wounding:
    """With no roll, every attack hits."""
    hit, further = RollOdds(1.0, 0.0, 1), {0: 1.0}
    if roll:
        critical = attack.situation.crit_hit
        attack.remark(f"critical on {critical}+", critical < 6)
        if attack.uses("conversion", attack.situation.conversion):
            critical = min(critical, max(4, roll.needed))
        hit = roll_odds(roll.needed, critical, roll.reroll, roll.floor)
    if sustained := attack.uses("sustained-hits", roll):
        further = sustained.x.distribution
    criticals = mean(attacks) * hit.critical
    hits = mean(attacks) * hit.success + criticals * mean(further)
    attack.write("Hits", hits, roll_words(hit, roll.reroll) if roll else "all of them")
    automatic = criticals if attack.uses("lethal-hits", roll) else 0.0
    wound, reroll = _wound_roll(attack)
    devastating = wound.critical if attack.uses("devastating-wounds") else 0.0
    ordinary, rolled = wound.success - devastating, hits - automatic
    against = f"S{attack.weapon.strength} against T{attack.target.toughness}"
    attack.write(
        "Wounds", rolled * wound.success + automatic, f"{against}, {roll_words(wound, reroll)}"
    )
    means = rolled * ordinary + automatic, rolled * devastating
    return Wounding(attacks, hit, further, automatic > 0, ordinary, devastating, *means)


def _wound_roll(attack: Attack) -> tuple[RollOdds, Reroll]:
    situation, target = attack.situation, attack.target
    attack.remark(f"{situation.wound_mod:+} to wound", situation.wound_mod)
    modifier = situation.wound_mod + bool(attack.uses("lance", situation.charged))
    antis = (
        k for k in attack.weapon.keywords if k.effect == "anti" and k.against in target.keywords
    )
    critical = min([6, *(attack.apply(anti).roll for anti in antis)])
    reroll = situation.reroll_wounds
    if attack.uses("twin-linked", reroll != "noncrit"):
        reroll = "failed"
    needed = _chart(attack.weapon.strength, target.toughness or 0) - capped(modifier)
    return roll_odds(needed, critical, reroll), reroll


def _chart(strength: int, toughness: int) -> int:
    if strength > toughness:
        return 2 if strength >= 2 * toughness else 3
    return 4 if strength == toughness else 6 if 2 * strength <= toughness else 5


def save_needed(attack: Attack, group: Defender, bonus: int = 0) -> int:
    """From 2, since a 1 fails, to 7 for no save."""
    modifier = min(attack.situation.save_mod + bonus - penetration(attack), 1)
    return max(min(group.save - modifier, group.invulnerable_in(attack.weapon.phase), 7), 2)


def penetration(attack: Attack) -> int:
    return max(attack.weapon.penetration + attack.situation.penetration, 0)


def finish_working(attack: Attack, wounds: Wounding, needed: dict[Defender, int]) -> Distribution:
    """Its means are those against the models that are hit first. Gives the damage of a wound."""
    first, *others = dict.fromkeys(needed.values())
    saves = ", then ".join(f"{n}+" if n <= 6 else "none" for n in (first, *others))
    unsaved = wounds.mean_ordinary * (first - 1) / 6 + wounds.mean_devastating
    attack.remark(f"{wounds.mean_devastating:.2f} of them allow none", wounds.devastating)
    attack.write("Unsaved", unsaved, f"AP {-penetration(attack)}, save {saves}")
    damage, less = attack.weapon.damage.distribution, attack.situation.damage_reduction
    if melta := attack.uses("melta", attack.situation.half_range):
        damage = added(damage, melta.x.distribution)
    if less:
        attack.remark(f"{less} less, to at least 1")
        damage = mixed(*((p, {max(n - less, min(n, 1)): 1.0}) for n, p in damage.items()))
    attack.write_damage(unsaved, damage)
    return damage
