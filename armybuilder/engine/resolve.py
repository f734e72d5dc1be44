"""Turns the names in a list into catalog options, and builds the roster."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from armybuilder.engine.modify import settle
from armybuilder.engine.roster import Node, Roster
from armybuilder.model.army import DEEPEST_NESTING, MOST_COPIES, MOST_PICKS, ArmyList, Force, Pick
from armybuilder.model.catalog import Catalog
from armybuilder.model.entries import Entry
from armybuilder.model.names import counted_readings, fold, join_words
from armybuilder.model.numbers import UNKNOWN
from armybuilder.model.options import Option
from armybuilder.model.report import InputError, Problem
from armybuilder.model.rules import Severity

MOST_NODES = 10 * MOST_PICKS
# Each suggestion compares the name with the whole catalog.
MOST_SUGGESTIONS = 50


def resolve(army: ArmyList) -> Roster:
    roster = Roster(army)
    resolver = _Resolver(roster)
    for force in army.forces:
        resolver.add_force(roster, force)
    settle(roster)
    return roster


def attach(parent: Node, pick: Pick) -> list[Node]:
    """Adds one pick, with its options and implied parts, to a roster that is already resolved."""
    return _Resolver(parent.roster).add_pick(parent, pick)


@lru_cache(maxsize=1 << 14)
def _improvised(name: str, catalog: Catalog, group: Option | None, priced: bool) -> Option:
    """Stands for a name that the catalog does not hold."""
    costs = {} if priced else {cost.id: UNKNOWN for cost in catalog.costs}
    entry = Entry(f"?{fold(name)}", name, kind="", costs=costs)
    if group and group.choices:
        # It may be taken as often as the group's listed members.
        caps = [rule for rule, op, _ in group.choices[0].count_rules if op == "<="]
        entry = replace(entry, rules=tuple(replace(r, id=f"{group.entry.id}-twice") for r in caps))
    return Option(entry, {}, groups=(*group.groups, group) if group else ())


@lru_cache(maxsize=1 << 14)
def written_name(option: Option, among: Option) -> str:
    """The name where it leaves no doubt, else the shortest id that does."""
    for name in (option.name, option.ids[1], option.path):
        if among.index.find(name) in ([option], []):
            return " ".join(name.split())
    return option.path


class _Resolver:
    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self.nodes = 0
        self.verbatim = roster.army.verbatim

    def add_force(self, parent: Node, spec: Force) -> None:
        force = parent.add_force(spec)
        for pick in spec.picks:
            self.add_pick(force, pick)
        for child in spec.forces:
            self.add_force(force, child)

    def add_pick(self, parent: Node, pick: Pick, depth: int = 0) -> list[Node]:
        option, pick, resolved = self._find(parent, pick)
        if pick.count == 0:
            return [self._absent(parent, option, pick)]
        nodes = self._add(parent, option, pick.count, pick.slot, depth)
        for node in nodes:
            node.pick = pick
            node.misplaced = option not in parent.offers.order and not option.entry.id.startswith(
                "?"
            )
            if not resolved:
                node.unresolved = self.roster.has_unresolved = True
            written = [n for inner in pick.options for n in self.add_pick(node, inner, depth + 1)]
            if not self.verbatim:
                self._add_implied(node, {child.option for child in written}, depth + 1)
        return nodes

    def _absent(self, parent: Node, option: Option, pick: Pick) -> Node:
        if not parent.is_pick:
            raise self._refusal(pick, f'"{pick.name}" needs a count of 1 or more', "bad-value")
        ghost = Node(parent, option, 0)
        ghost.pick = pick
        parent.absent += (ghost,)
        return ghost

    def _add(self, parent: Node, option: Option, count: int, slot: str, depth: int) -> list[Node]:
        apart = (
            count > 1 and not self.verbatim and parent.catalog.stands_apart(option, parent.is_pick)
        )
        self.nodes += count if apart else 1
        if depth > DEEPEST_NESTING:
            message = f'the compulsory parts of "{option.name}" form a cycle or nest too deeply'
            raise InputError.of(message, "link-cycle", line=parent.line)
        if self.nodes > MOST_NODES:
            message = f"the list has more than {MOST_NODES:,} picks and parts"
            raise InputError.of(message, "size-limit", line=parent.line)
        return [
            parent.add(option, n * parent.number, slot) for n in ([1] * count if apart else [count])
        ]

    def _add_implied(self, node: Node, written: set[Option], depth: int) -> None:
        for option, count in node.option.implied:
            for part in () if option in written else self._add(node, option, count, "", depth):
                self._add_implied(part, set(), depth + 1)

    def _refusal(self, pick: Pick, message: str, rule: str) -> InputError:
        return InputError.of(message, rule, line=self.roster.army.line_of(pick.where))

    def _counted(self, pick: Pick, name: str, count: int) -> Pick:
        if count != 1 and pick.count != 1:
            message = f'"{pick.name}" has a count in its name and another in `count`; keep one'
            raise self._refusal(pick, message, "bad-value")
        if count > MOST_COPIES:
            raise self._refusal(pick, f"a count cannot be over {MOST_COPIES:,}", "size-limit")
        if name == pick.name and count == 1:
            return pick
        return Pick(
            name, pick.count * count, pick.slot, pick.label, pick.notes, pick.points,
            pick.options, pick.where,
        )  # fmt: skip

    def _report(self, pick: Pick, rule: str, message: str, severity: Severity = "error") -> None:
        line = self.roster.army.line_of(pick.where)
        source = f"{self.roster.army.catalog.name} catalog"
        self.roster.problems.append(Problem(rule, severity, message, line, source))

    def _find(self, parent: Node, pick: Pick) -> tuple[Option, Pick, bool]:
        """The option, the pick under its canonical name, and whether the name is understood."""
        offers = parent.offers
        if self.verbatim and pick.name in offers.by_path:
            return offers.by_path[pick.name], pick, True
        count, found = offers.index.find_counted(pick.name)
        if not found:
            return self._find_elsewhere(parent, pick)
        if len(found) > 1:
            found = self._narrow(parent, pick, found)
        option = found[0]
        pick = self._counted(pick, written_name(option, offers), count)
        if option.entry.slots and not parent.is_pick and pick.slot not in option.entry.slots:
            self._report_slot(parent, pick, option)
        return option, pick, True

    def _narrow(self, parent: Node, pick: Pick, found: list[Option]) -> list[Option]:
        if not parent.is_pick:
            slots = {o: parent.catalog.slots_of(o, parent.spec.type) for o in found}
            found = [o for o in found if any(s.id == pick.slot for s in slots[o])] or found
        found = [option for option in found if option.path == pick.name] or found
        if len({option.path for option in found}) > 1:
            ids = join_words([f'"{written_name(o, parent.offers)}"' for o in found], "or")
            self._report(pick, "ambiguous-name", f'several entries are "{pick.name}"; write {ids}')
        return found

    def _report_slot(self, force: Node, pick: Pick, option: Option) -> None:
        homes = [slot.name for slot in force.catalog.slots_of(option, force.spec.type)]
        advice = f"it belongs in {join_words(homes, 'or')}" if homes else "no slot here takes it"
        slot = force.spec.type.slot(pick.slot).name
        self._report(pick, "wrong-slot", f"{option.name} cannot go in {slot}: {advice}")
        mend = f"move it to {join_words(homes, 'or')}" if homes else "remove it"
        self.roster.problems[-1] = replace(self.roster.problems[-1], suggestion=mend)

    def _find_elsewhere(self, parent: Node, pick: Pick) -> tuple[Option, Pick, bool]:
        catalog = parent.catalog
        count, found = (
            (1, []) if catalog.files_by_keyword else catalog.everything.find_counted(pick.name)
        )
        if found:
            pick = self._counted(pick, found[0].name, count)
            if not parent.is_pick:
                message = f"{pick.name} is an option: write it in the `options` of a pick"
                self._report(pick, "wrong-slot", message)
            elif not parent.unresolved:
                self._report(pick, "not-an-option", f"{parent.name} cannot take {pick.name}")
            return found[0], pick, True
        count, name = next(iter(counted_readings(pick.name)), (1, pick.name.strip()))
        if self.verbatim or count > MOST_COPIES or (count != 1 and pick.count != 1):
            count, name = 1, pick.name.strip()
        pick = self._counted(pick, name, count)
        if not parent.is_pick and parent.spec.type.slot(pick.slot).open:
            return _improvised(name, catalog, None, True), pick, True
        suggest = len(self.roster.problems) < MOST_SUGGESTIONS
        hint = parent.offers.index.did_you_mean(name) if suggest else ""
        group = next((option for option in parent.offers.offered if option.entry.open), None)
        if group:
            if group.entry.open == "warning":
                message = f'"{name}" is not among the known {group.name}, but counts as one{hint}'
                self._report(pick, f"{group.entry.id}-unlisted", message, "warning")
            free = not any(option.costs for option in group.choices)
            return _improvised(name, catalog, group, free), pick, True
        if not parent.is_pick:
            self._report(pick, "unknown-name", f'{catalog.name} has no "{name}"{hint}')
        elif not parent.unresolved:
            self._report(pick, "unknown-name", f'{parent.name} has no option "{name}"{hint}')
        return _improvised(name, catalog, None, False), pick, False
