"""The odds of a list's units, against standard targets or against another list."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from armybuilder.builder.typed_edits import find_pick
from armybuilder.engine.checker import Checked
from armybuilder.engine.roster import PickNode, Roster
from armybuilder.model.lazy import once
from armybuilder.model.names import NameIndex, join_words
from armybuilder.model.report import InputError
from armybuilder.model.typed_pick import TypedPick
from armybuilder.odds import reports
from armybuilder.odds.attack import Duel
from armybuilder.odds.combatants import Combatant, combatant_of, combatants_in, is_unit
from armybuilder.odds.game_rules import odds_rules_of, require_odds_rules
from armybuilder.odds.profiles import PHASES, Phase
from armybuilder.odds.reports import ArmyOdds, Opponent, UnitOdds
from armybuilder.odds.situation import SWITCHES, OddsSwitch, read_situation

if TYPE_CHECKING:
    from armybuilder.session.editor.offers import OfferView


def has_odds(checked: Checked) -> bool:
    return odds_rules_of(checked.roster.catalog) is not None


def switches_of(checked: Checked) -> list[OddsSwitch]:
    known = require_odds_rules(checked.roster.catalog).sequence.switches
    return [switch for name, switch in SWITCHES.items() if name in known]


class Matchup:
    """One list, what it faces, and the switches. With no opponent it faces standard targets."""

    def __init__(
        self, checked: Checked, against: Checked | None = None, when: Sequence[str] = ()
    ) -> None:
        self._roster, self._theirs = checked.roster, against.roster if against else None
        catalog = self._roster.catalog
        self._rules = require_odds_rules(catalog)
        self._situation = read_situation(when, self._rules.sequence.switches)
        self._doubts = reports.doubts_about(checked)
        self._doubts += reports.doubts_about(against, "The other list") if against else ()
        if self._theirs:
            their_rules = odds_rules_of(self._theirs.catalog)
            if not their_rules or their_rules.game != self._rules.game:
                message = f"this list is not of the other's game, which is {self._rules.game}"
                raise InputError.of(message, "wrong-game", self._theirs.army.file)

    @once
    def opponents(self) -> list[Opponent]:
        if not self._theirs:
            return reports.standard_opponents(self._roster.catalog, self._rules)
        combatants = combatants_in(self._theirs, self._rules)
        if not combatants:
            raise InputError.of("the list has no units", "bad-value", self._theirs.army.file)
        return [reports.opponent_of(combatant) for combatant in combatants]

    def opponent(self, name: str) -> Opponent:
        if self._theirs:
            return reports.opponent_of(self._named(self._theirs, name))
        index = NameIndex(self.opponents, lambda opponent: [opponent.name])
        if found := index.first(name):
            return found
        names = join_words([opponent.name for opponent in self.opponents], "or")
        message = f'there is no standard target "{name}": choose {names}, or give another list'
        raise InputError.of(message, "unknown-name")

    def opponent_or_first(self, name: str) -> Opponent:
        """For a page, which may still name a target of the list that it faced before."""
        return next((each for each in self.opponents if each.name == name), self.opponents[0])

    def unit(self, name: str) -> Combatant:
        return self._named(self._roster, name)

    def unit_with_id(self, pick_id: str) -> Combatant | None:
        node = self._roster.by_id.get(pick_id)
        if isinstance(node, PickNode) and is_unit(node.top):
            return combatant_of(node.top, self._rules)
        return None

    def _named(self, roster: Roster, name: str) -> Combatant:
        """As a table names it, or as any other command would."""
        index = NameIndex(combatants_in(roster, self._rules), lambda combatant: [combatant.name])
        if found := index.first(name):
            return found
        try:
            return combatant_of(find_pick(roster, TypedPick(on=name))[0].top, self._rules)
        except InputError as error:
            # The usual help names a force or a slot, by which odds cannot be asked for.
            by_number = f'say which by its label, or as "{name}#1"'
            raise InputError(p.reworded(lambda _: by_number) for p in error.problems) from None

    def of_unit(self, unit: Combatant, opponent: Opponent, weapons: Sequence[str] = ()) -> UnitOdds:
        odds = reports.unit_odds(unit, opponent, self._situation, weapons)
        return odds._replace(not_counted=[*odds.not_counted, *self._doubts])

    def of_army(self, unit: str = "", target: str = "") -> ArmyOdds:
        """Each name narrows it to one row or to one column."""
        combatants = [self.unit(unit)] if unit else combatants_in(self._roster, self._rules)
        opponents = [self.opponent(target)] if target else self.opponents
        odds = reports.army_odds(combatants, opponents, self._situation, self._rules)
        return odds._replace(not_counted=self._doubts)

    def change_by(self, offer: OfferView, opponent: Opponent) -> dict[Phase, float | None]:
        """What taking an option would add to its unit's mean damage, where it changes that."""
        before, added = self.unit_with_id(offer.place_id), offer.previewed()
        if not before or not isinstance(added, PickNode):
            return {}
        old, new = (
            self._damage(f, opponent) for f in (before, combatant_of(added.top, self._rules))
        )
        changes: dict[Phase, float | None] = {}
        for phase in PHASES:
            was, now = old.get(phase, 0.0), new.get(phase, 0.0)
            if was is None or now is None:
                changes |= {} if was == now else {phase: None}
            elif abs(now - was) >= 0.005:
                changes[phase] = now - was
        return changes

    def _damage(self, combatant: Combatant, opponent: Opponent) -> dict[Phase, float | None]:
        salvos = Duel(combatant.bearers, opponent.target, self._situation, self._rules).salvos()
        return {s.phase: s.outcome.mean_damage if s.outcome else None for s in salvos}
