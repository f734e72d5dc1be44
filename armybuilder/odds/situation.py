"""The switches, by which a player gives the situation and the abilities that are only prose."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from armybuilder.model.names import did_you_mean, join_words
from armybuilder.model.report import InputError
from armybuilder.model.targets import NO_ROLL
from armybuilder.odds.dice import REROLLED, Reroll


class OddsSwitch(NamedTuple):
    name: str
    title: str
    values: tuple[str, ...] = ()  # A switch with none is on or off.
    takes_text: bool = False

    @property
    def choices(self) -> list[tuple[str, str]]:
        """Each value, with its words."""
        return [(value, REROLLED.get(value, value)) for value in self.values]


_REROLLS, _MODIFIERS, _ROLLS = tuple(REROLLED), ("+1", "-1"), ("2+", "3+", "4+", "5+", "6+")
_ALL = (
    OddsSwitch("shooting", "Only shooting"),
    OddsSwitch("melee", "Only melee"),
    OddsSwitch("half-range", "Within half range"),
    OddsSwitch("cover", "The target is in cover"),
    OddsSwitch("charged", "The attacker charged"),
    OddsSwitch("target-charged", "The target charged"),
    OddsSwitch("stationary", "The attacker stood still"),
    OddsSwitch("unseen", "The target is out of sight"),
    OddsSwitch("spotted", "A friendly unit sees it"),
    OddsSwitch("conversion", "Beyond conversion range"),
    OddsSwitch("stealth", "The target has Stealth"),
    OddsSwitch("reroll-hits", "Re-roll hits", _REROLLS),
    OddsSwitch("reroll-wounds", "Re-roll wounds", _REROLLS),
    OddsSwitch("hit-mod", "To hit", _MODIFIERS),
    OddsSwitch("wound-mod", "To wound", _MODIFIERS),
    OddsSwitch("save-mod", "To save", (*_MODIFIERS, "+2")),
    OddsSwitch("penetration", "More AP or Rend", ("+1", "+2", "-1")),
    OddsSwitch("crit-hit", "Critical hits on", ("5+", "4+")),
    OddsSwitch("damage-reduction", "Less damage, by", ("1", "2")),
    OddsSwitch("invulnerable", "An invulnerable save of", _ROLLS),
    OddsSwitch("ward", "A ward or Feel No Pain of", _ROLLS),
    OddsSwitch("champions", "Champions", tuple("01234")),
    OddsSwitch("gains", "The weapons gain", takes_text=True),
)
SWITCHES = {switch.name: switch for switch in _ALL}
_OTHER_NAMES = {"feel-no-pain": "ward"}
_RANGES = {"crit-hit": (2, 6), "invulnerable": (2, 6), "ward": (2, 6)}
_RANGES |= {"damage-reduction": (0, 6), "champions": (0, 20)}


class Situation(NamedTuple):
    """Each field is a switch."""

    shooting: bool = False
    melee: bool = False
    half_range: bool = False
    cover: bool = False
    charged: bool = False
    target_charged: bool = False
    stationary: bool = False
    unseen: bool = False
    spotted: bool = False
    conversion: bool = False
    stealth: bool = False
    reroll_hits: Reroll = ""
    reroll_wounds: Reroll = ""
    hit_mod: int = 0
    wound_mod: int = 0
    save_mod: int = 0
    penetration: int = 0
    crit_hit: int = 6
    damage_reduction: int = 0
    invulnerable: int = NO_ROLL
    ward: int = NO_ROLL
    champions: int | None = None  # in place of those that the list has
    gains: str = ""  # weapon keywords, with commas between them

    @property
    def in_force(self) -> list[tuple[OddsSwitch, str]]:
        """Each switch that is set, with its value in words."""
        found = []
        for field, value in self._asdict().items():
            if value != self._field_defaults[field]:
                switch = SWITCHES[field.replace("_", "-")]
                form = "{:+}" if "+1" in switch.values else "{}+" if "5+" in switch.values else "{}"
                words = REROLLED[value] if switch.values == _REROLLS else form
                found.append((switch, "" if value is True else words.format(value)))
        return found


def read_situation(texts: Iterable[str], usable: Collection[str]) -> Situation:
    """Each text is "cover" or "hit-mod=+1". `usable` has the switches that the game knows."""
    given: dict[str, Any] = {}
    for text in texts:
        typed, _, value = (part.strip() for part in text.partition("="))
        name = re.sub("[ _]", "-", typed.lower()).replace("re-roll", "reroll")
        name = _OTHER_NAMES.get(name, name)
        if name not in usable:
            hint = did_you_mean(name, usable) or f"; it has {join_words(usable)}"
            raise InputError.of(f'this game has no switch "{typed}"{hint}', "bad-value")
        field, read = name.replace("-", "_"), _value(SWITCHES[name], value)
        if field in given and SWITCHES[name].takes_text:
            read = f"{given[field]}, {read}"
        elif given.get(field, read) != read:
            raise InputError.of(f'the switch "{name}" is given two values', "bad-value")
        given[field] = read
    return Situation(**given)


def _value(switch: OddsSwitch, text: str) -> object:
    if switch.takes_text and text:
        return text
    if not switch.values and not switch.takes_text and not text:
        return True
    if switch.values == _REROLLS and text.lower() in (*_REROLLS, ""):
        return text.lower() or "failed"
    if switch.name == "damage-reduction" and not text:
        return 1
    least, most = _RANGES.get(switch.name, (-6, 6))
    number = re.fullmatch(r"([+-]?\d{1,2})\+?", text.replace("−", "-"))
    if number and switch.values not in ((), _REROLLS) and least <= int(number[1]) <= most:
        return int(number[1])
    values = ("KEYWORD",) if switch.takes_text else switch.values
    forms = join_words([f"{switch.name}={value}" for value in values], "or") or switch.name
    raise InputError.of(f"that switch is written {forms}", "bad-value")
