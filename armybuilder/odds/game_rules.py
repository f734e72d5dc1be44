"""The `[odds]` table of a game's supplement, by which its profiles are read."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from armybuilder.catalog.targets import target_profile
from armybuilder.library.supplements import supplement_of
from armybuilder.model.catalog import Catalog
from armybuilder.model.lazy import kept
from armybuilder.model.markup import unmarked
from armybuilder.model.names import fold
from armybuilder.model.report import InputError
from armybuilder.model.targets import NO_ROLL, TargetProfile
from armybuilder.odds import damage_pool, grouped_saves, one_by_one
from armybuilder.odds.dice import Dice, read_dice
from armybuilder.odds.profiles import Phase, Weapon, WeaponKeyword

if TYPE_CHECKING:
    from armybuilder.catalog.supplement.file_model import SupplementSpec
    from armybuilder.catalog.supplement.odds_model import Characteristic

_SEQUENCES = {
    "one-by-one": one_by_one.SEQUENCE,
    "grouped-saves": grouped_saves.SEQUENCE,
    "damage-pool": damage_pool.SEQUENCE,
}
_NOTHING = ("", "-", "–", "—")


class RuleSource(NamedTuple):
    rule: str
    source: str
    is_third_party: bool  # It rests only on someone else's copy or account of the rules.


class UnreadFigureError(Exception):
    """Its message names the characteristic and its value."""


class ProfileCells:
    """The cells of one profile, by what they mean."""

    def __init__(self, rules: OddsRules, cells: Mapping[str, str | None]) -> None:
        self._names, self._cells = rules.spec["characteristics"], cells

    def _heading(self, what: Characteristic) -> str:
        names = self._names.get(what, [""])
        return next((name for name in names if name in self._cells), names[0])

    def text(self, what: Characteristic) -> str:
        return " ".join(unmarked(self._cells.get(self._heading(what)) or "").split())

    def _unread(self, what: Characteristic) -> UnreadFigureError:
        value = f'"{self.text(what)}"' if self.text(what) else "not given"
        return UnreadFigureError(f"its {self._heading(what)} is {value}")

    def _matching(self, what: Characteristic, pattern: str) -> int:
        if found := re.fullmatch(pattern, self.text(what)):
            return int(found[1])
        raise self._unread(what)

    def roll(self, what: Characteristic) -> int:
        return self._matching(what, r"([2-7]) ?\+?")

    def number(self, what: Characteristic) -> int:
        return self._matching(what, r"([1-9]\d{0,2})")

    def dice(self, what: Characteristic) -> Dice:
        if (dice := read_dice(self.text(what))) is None:
            raise self._unread(what)
        return dice

    def penetration(self) -> int:
        """One game writes it as -1, and another as 1."""
        is_dash = self.text("penetration") in _NOTHING[1:]
        return 0 if is_dash else self._matching("penetration", r"[-–−]?(\d)")


class OddsRules:
    def __init__(self, supplement: SupplementSpec) -> None:
        self.spec, self._sources = supplement["odds"], supplement["sources"]
        self.game = supplement["name"]
        self.sequence = _SEQUENCES[self.spec["sequence"]]
        self.invulnerable = self.spec["characteristics"].get("invulnerable", [""])[0]  # its heading
        self.phases: dict[str, Phase] = {
            **dict.fromkeys(self.spec["ranged"], "shooting"),
            **dict.fromkeys(self.spec["melee"], "melee"),
        }

    def is_absent(self, name: str) -> bool:
        return any(re.fullmatch(p, name, re.IGNORECASE) for p in self.spec.get("absent", ()))

    def saves_by_phase(self, text: str) -> tuple[int, int] | None:
        """The invulnerable saves against shooting and in melee, if a text gives just those."""
        for pattern in self.spec.get("invulnerable", ()):
            if found := re.fullmatch(pattern, text, re.IGNORECASE):
                rolls = found.groupdict()
                return int(rolls.get("shooting") or NO_ROLL), int(rolls.get("melee") or NO_ROLL)
        return None

    def keyword(self, text: str) -> WeaponKeyword | None:
        for effect, spec in self.spec["keywords"].items():
            if found := re.fullmatch(spec["pattern"], text, re.IGNORECASE):
                parts = found.groupdict()
                if (x := read_dice(parts.get("x") or "1")) is not None:
                    roll, against = int(parts.get("roll") or NO_ROLL), parts.get("against") or ""
                    return WeaponKeyword(effect, text, x, roll, fold(against))
        return None

    def keywords(self, text: str) -> tuple[tuple[WeaponKeyword, ...], tuple[str, ...]]:
        """Those that are understood, and the rest."""
        words = (" ".join(word.replace("‑", "-").split()) for word in text.split(","))
        read = {word: self.keyword(word) for word in words if word not in _NOTHING}
        return tuple(filter(None, read.values())), tuple(w for w in read if not read[w])

    def weapon(self, name: str, phase: Phase, cells: Mapping[str, str | None]) -> Weapon:
        figures = ProfileCells(self, cells)
        known, unknown = self.keywords(figures.text("keywords"))
        weapon = Weapon(name, phase, keywords=known, unknown_keywords=unknown)
        has_chart = self.sequence.has_toughness
        try:
            return weapon._replace(
                attacks=figures.dice("attacks"),
                hit=NO_ROLL if weapon.keyword("torrent") else figures.roll("hit"),
                strength=figures.number("strength") if has_chart else 0,
                wound=NO_ROLL if has_chart else figures.roll("wound"),
                penetration=figures.penetration(),
                damage=figures.dice("damage"),
            )
        except UnreadFigureError as error:
            return weapon._replace(fault=str(error))

    def standard_weapons(self) -> list[Weapon]:
        return [self.weapon(w["name"], "shooting", w["profile"]) for w in self.spec["weapon"]]

    def standard_targets(self, catalog: Catalog) -> list[TargetProfile]:
        own = catalog.house.targets if catalog.house else ()
        return list(own or map(target_profile, self.spec["target"]))

    def sources(self, keywords: Iterable[WeaponKeyword]) -> list[RuleSource]:
        """That of the sequence, and then that of each keyword."""
        specs = {str(effect): spec for effect, spec in self.spec["keywords"].items()}
        keys = {"The attack sequence": self.spec["source"]}
        keys |= {keyword.shown: specs[keyword.effect]["source"] for keyword in keywords}
        theirs = self.spec.get("third_party", ())
        return [RuleSource(rule, self._sources[key], key in theirs) for rule, key in keys.items()]


@kept
def odds_rules_of(catalog: Catalog) -> OddsRules | None:
    supplement = supplement_of(catalog.system.id) if catalog.system else None
    return OddsRules(supplement) if supplement and "odds" in supplement else None


def require_odds_rules(catalog: Catalog) -> OddsRules:
    if rules := odds_rules_of(catalog):
        return rules
    game = catalog.system.name if catalog.system else catalog.name
    raise InputError.of(
        f"armybuilder knows no attack sequence for {game}, so it has no odds", "no-odds"
    )
