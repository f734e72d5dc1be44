"""What can be added to a list as it stands, and the rule that blocks the rest."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from armybuilder.engine import scopes
from armybuilder.engine.check import severity_of
from armybuilder.engine.defaults import starting_pick
from armybuilder.engine.findings import (
    HIDDEN,
    Finding,
    applications,
    force_applications,
    identity,
    judge,
    offer_rules,
    pick_rules,
)
from armybuilder.engine.modify import ghost_of
from armybuilder.engine.resolve import written_name
from armybuilder.engine.roster import Node, Roster
from armybuilder.engine.trials import gap, with_force, with_pick
from armybuilder.engine.wording import is_shortfall, message_of
from armybuilder.model.army import Force, Pick
from armybuilder.model.catalog import ForceType, Slot
from armybuilder.model.numbers import UNKNOWN, Amount, Edge, Unknown, add, divide, subtract
from armybuilder.model.options import Option
from armybuilder.model.rules import Fact, Filter, Query, Rule, parts_of, queries_in


class Objection(NamedTuple):
    rule: str
    message: str


class Choice(NamedTuple):
    option: Option
    slot: Slot | None
    pick: Pick  # with its compulsory parts chosen
    cost: Amount
    blocked: Objection | None
    caution: Objection | None  # it would bring a warning, or leave a rule unchecked


def _may_count(match: Filter, tags: frozenset[str]) -> bool:
    """Whether a filter could match these tags for some holder."""
    if not match.relative:
        return scopes.matches(match, tags)
    return match.op != "all" or all(_may_count(part, tags) for part in match.parts)


@lru_cache(maxsize=1 << 16)
def _notices(rule: Rule, tags: frozenset[str]) -> bool:
    """Whether a new pick with these tags can change the outcome of a rule."""
    return any(
        (isinstance(part, Query) and _may_count(part.match, tags))
        or (isinstance(part, Fact) and part.kind == "ready")
        for part in (*parts_of(rule.test), *parts_of(rule.when))
    )


class Chooser:
    """Judges additions against one state of a roster."""

    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self._severities: dict[Rule, str] = {}
        self._by_rule: dict[Rule, list[Node]] = {}
        self._outer: dict[Node, dict[Rule, list[Node]]] = {}
        self._noticed: dict[tuple[Node, frozenset[str]], list[Rule]] = {}
        self._broken: dict[object, Edge] = {}
        for rule, holder in applications(roster):
            if not self._matters(rule):
                continue
            self._by_rule.setdefault(rule, []).append(holder)
            if (finding := judge(rule, holder)) and not finding.passed:
                self._broken[identity(finding), finding.passed] = gap(finding)

    def _matters(self, rule: Rule) -> bool:
        if rule not in self._severities:
            self._severities[rule] = severity_of(rule, self.roster.army)
        return self._severities[rule] != "note"

    def in_force(self, force: Node, but: Collection[Slot] = ()) -> Iterator[Choice]:
        for option, slot in force.catalog.placements(force.spec.type):
            if slot not in but:
                yield self.judge(force, option, slot)

    def on_pick(self, pick: Node) -> Iterator[Choice]:
        for option in pick.option.choices:
            yield self.judge(pick, option, None)

    def as_new_force(self, kind: ForceType) -> list[Choice]:
        """The picks that would each start a force."""
        catalog = self.roster.army.catalog
        with with_force(self.roster, Force(kind, catalog)) as force:
            leaders = [pair for pair in catalog.placements(kind) if pair[1].single]
            pairs = leaders if any(slot.single for slot in kind.slots) else catalog.placements(kind)
            return [self.judge(force, option, slot, is_new=True) for option, slot in pairs]

    def judge(
        self,
        parent: Node,
        option: Option,
        slot: Slot | None,
        pick: Pick | None = None,
        *,
        is_new: bool = False,
    ) -> Choice:
        if (option.hidden or option.modifiers) and ghost_of(parent, option).hidden:
            message = message_of(Finding(HIDDEN, ghost_of(parent, option), False))
            plain = Pick(written_name(option, parent.offers), slot=slot.id if slot else "")
            cost = option.base_cost(parent.catalog.points)
            return Choice(option, slot, pick or plain, cost, Objection(HIDDEN.id, message), None)
        pick = pick or starting_pick(parent, option, slot.id if slot else "")
        points = parent.catalog.points
        before = parent.top.cost(points) if parent.is_pick else UNKNOWN
        with with_pick(parent, pick, settled=False) as nodes:
            cost = 0
            for node in nodes:
                cost = add(cost, divide(node.cost(points), parent.number))
            if not isinstance(before, Unknown) and not isinstance(cost, Unknown):
                # An option can change what the rest of its pick costs.
                cost = divide(subtract(parent.top.cost(points), before), parent.top.number)
            added = [part for node in nodes for part in (node, *node.descendants())]
            fresh = {*added, parent} if is_new else set(added)
            blocked = caution = None
            for rule, holder in self._affected(parent, added, is_new):
                is_error = self._matters(rule) and self._severities[rule] == "error"
                if not is_error and (caution or not self._matters(rule)):
                    continue
                finding = judge(rule, holder)
                if finding and not finding.passed and self._objects(finding, fresh):
                    objection = Objection(rule.id, message_of(finding))
                    if is_error and finding.passed is False:
                        blocked = objection
                        break
                    caution = caution or objection
        return Choice(option, slot, pick, cost, blocked, None if blocked else caution)

    def _affected(
        self, parent: Node, added: list[Node], is_new: bool
    ) -> Iterator[tuple[Rule, Node]]:
        for node in added:
            yield from pick_rules(node)
        for option in (added[0].option, *added[0].option.groups):
            yield from offer_rules(parent, option, [] if option.is_group else added[:1])
        if is_new:
            yield from force_applications(parent)
        outer = self._outer_rules(parent)
        touched = [*added, parent, parent.top] if parent.is_pick else added
        noticing = dict.fromkeys(
            outer if is_new else (r for n in touched for r in self._noticing(parent, n.tags))
        )
        yield from ((rule, holder) for rule in noticing for holder in outer[rule])

    def _outer_rules(self, parent: Node) -> dict[Rule, list[Node]]:
        """The standing rules, with their holders, that can see what is added to this parent."""
        if parent not in self._outer:
            above = [parent]
            while above[-1] is not self.roster:
                above.append(above[-1].parent)
            seen = self._outer.setdefault(parent, {})
            for rule, holders in self._by_rule.items():
                names = {query.scope for query in queries_in(rule.test) + queries_in(rule.when)}
                for holder in holders:
                    found = (scopes.find_scope(name, holder) for name in names)
                    if holder in above or any(scope and scope[0] in above for scope in found):
                        seen.setdefault(rule, []).append(holder)
        return self._outer[parent]

    def _noticing(self, parent: Node, tags: frozenset[str]) -> list[Rule]:
        if (parent, tags) not in self._noticed:
            self._noticed[parent, tags] = [
                r for r in self._outer_rules(parent) if _notices(r, tags)
            ]
        return self._noticed[parent, tags]

    def _objects(self, finding: Finding, fresh: set[Node]) -> bool:
        """A rule that was already broken objects only to getting worse."""
        before = self._broken.get((identity(finding), finding.passed))
        if before is not None:
            return finding.passed is False and gap(finding) > before
        # What a new pick or force still lacks is a need, not a reason to refuse it.
        if isinstance(finding.rule.test, Fact) and finding.rule.test.kind == "ready":
            return finding.holder not in fresh
        queries = queries_in(finding.rule.test)
        scope = scopes.find_scope(queries[0].scope, finding.holder) if queries else None
        inside = scope is not None and scope[0] in fresh
        demanded_by_pick = finding.rule.each and scope and not scope[0].is_pick
        return not (inside and is_shortfall(finding) and not demanded_by_pick)
