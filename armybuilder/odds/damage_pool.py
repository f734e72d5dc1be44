"""The attack sequence in which a weapon wounds on its own number, and damage spills over."""

from __future__ import annotations

from armybuilder.odds.casualties import Volley, step_of
from armybuilder.odds.dice import added, capped, maybe, mean, mixed, repeated, roll_odds
from armybuilder.odds.profiles import Weapon
from armybuilder.odds.situation import Situation
from armybuilder.odds.volleys import Attack, AttackSequence, roll_words

CRITICAL_EFFECTS = ("two-hits", "auto-wound", "mortal")
AGAINST_A_CHARGE = "charge"
SWITCHES = (
    *("shooting", "melee", "cover", "charged", "target-charged", "reroll-hits", "reroll-wounds"),
    *("hit-mod", "wound-mod", "save-mod", "penetration", "crit-hit", "ward", "champions", "gains"),
)


def _without_bonuses(situation: Situation) -> Situation:
    return situation._replace(
        reroll_hits="",
        reroll_wounds="",
        crit_hit=6,
        hit_mod=min(situation.hit_mod, 0),
        wound_mod=min(situation.wound_mod, 0),
        penetration=min(situation.penetration, 0),
    )


def _chance_to_fail_save(attack: Attack, situation: Situation) -> tuple[float, str]:
    fitting = {*attack.target.keywords, *([AGAINST_A_CHARGE] if situation.target_charged else [])}
    antis = (k for k in attack.weapon.keywords if k.effect == "anti-rend" and k.against in fitting)
    more = sum(attack.apply(anti).x.plus for anti in antis)
    rend = max(attack.weapon.penetration + situation.penetration + more, 0)
    needed = max(min(attack.target.groups[0].save - min(situation.save_mod - rend, 1), 7), 2)
    return (needed - 1) / 6, f"Rend {rend}, save {f'{needed}+' if needed <= 6 else 'none'}"


def volley(attack: Attack) -> Volley:
    weapon, situation = attack.weapon, attack.situation
    extra = weapon.extra_attacks
    if attack.uses("companion", extra or situation != _without_bonuses(situation)):
        situation, extra = _without_bonuses(situation), 0
    attack.remark(f"{extra} more for champions", extra)
    attacks = added(repeated(weapon.attacks.distribution, {attack.copies: 1.0}), {extra: 1.0})
    attack.write_attacks(attacks)

    has_cover = situation.cover and not situation.target_charged
    attack.remark("-1 for cover", has_cover)
    attack.remark(f"{situation.hit_mod:+} to hit", situation.hit_mod)
    needed = weapon.hit - capped(situation.hit_mod - has_cover)
    hit = roll_odds(needed, situation.crit_hit, situation.reroll_hits)
    criticals, is_double = mean(attacks) * hit.critical, bool(attack.uses("two-hits"))
    hits = mean(attacks) * hit.success + (criticals if is_double else 0)
    attack.write("Hits", hits, roll_words(hit, situation.reroll_hits))

    attack.remark(f"{situation.wound_mod:+} to wound", situation.wound_mod)
    wound = roll_odds(weapon.wound - capped(situation.wound_mod), 7, situation.reroll_wounds)
    is_mortal, is_automatic = bool(attack.uses("mortal")), bool(attack.uses("auto-wound"))
    unrolled = criticals if is_mortal or is_automatic else 0
    wounds = (hits - unrolled) * wound.success + unrolled
    attack.write("Wounds", wounds, roll_words(wound, situation.reroll_wounds))

    fails, words = _chance_to_fail_save(attack, situation)
    plain = maybe(wound.success * fails)
    critical = added(plain, plain) if is_double else plain
    if unrolled:
        critical = maybe(1.0 if is_mortal else fails)
    each = mixed((hit.plain, plain), (hit.critical, critical), (1 - hit.success, {0: 1.0}))
    unsaved = mean(attacks) * mean(each)
    attack.write("Unsaved", unsaved, words)

    damage = weapon.damage.distribution
    if charge := attack.uses("charge-damage", situation.charged):
        damage = added(damage, charge.x.distribution)
    attack.write_damage(unsaved, damage)
    step = step_of(attack.target, damage, spills=True)
    return Volley(repeated(each, attacks), [step], attack.working, attack.rules)


def ways(weapon: Weapon) -> list[Weapon]:
    """Of several abilities for a critical hit, the player chooses one."""
    abilities = [keyword for keyword in weapon.keywords if keyword.effect in CRITICAL_EFFECTS]
    if len(abilities) < 2:
        return [weapon]
    return [
        weapon.without([other for other in abilities if other != chosen])._replace(
            name=f"{weapon.name}, using {chosen.shown}"
        )
        for chosen in abilities
    ]


SEQUENCE = AttackSequence(volley, SWITCHES, ways, has_toughness=False, uses_every_weapon=True)
