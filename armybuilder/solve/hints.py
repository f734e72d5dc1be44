"""Finds the one edit that mends a problem, for its "Try:" line."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import NamedTuple

from armybuilder.engine import scopes
from armybuilder.engine.check import Checked, severity_of
from armybuilder.engine.defaults import starting_pick
from armybuilder.engine.editing import Edit
from armybuilder.engine.evaluate import unspent
from armybuilder.engine.findings import Finding, findings, is_hidden, judge
from armybuilder.engine.modify import ghost_of
from armybuilder.engine.ready import nearest_ready, ready_for
from armybuilder.engine.roster import Node, Roster
from armybuilder.engine.titles import force_title, full_title
from armybuilder.engine.trials import known_names_only, with_pick, without_one
from armybuilder.engine.wording import is_shortfall
from armybuilder.model.army import Pick
from armybuilder.model.numbers import Unknown, known_part, show
from armybuilder.model.rules import TOP_LEVEL, queries_in, slot_tag

# Trials times picks. Hints are a courtesy, so a large list gets fewer instead of a slow check.
EFFORT = 4000


class Step(NamedTuple):
    """One copy removed, added, or both, which is a move."""

    removed: Node | None = None
    parent: Node | None = None
    pick: Pick | None = None

    @property
    def name(self) -> str:
        """The entry's name, though the pick may go by an id."""
        if self.removed:
            return self.removed.name
        assert self.parent is not None
        assert self.pick is not None
        option = self.parent.offers.by_path.get(self.pick.name)
        option = option or self.parent.offers.index.first(self.pick.name)
        return option.name if option else self.pick.name

    def words(self) -> str:
        node, parent, pick = self
        if parent is None or pick is None:
            assert node is not None
            crowded = sum(n.option is node.option for n in node.force.children) > 1
            slot = f" from {node.force.spec.type.slot(node.slot).name}" if crowded else ""
            return f"remove {'one ' * (node.per_parent > 1)}{full_title(node)}{slot}"
        place = full_title(parent) if parent.is_pick else parent.spec.type.slot(pick.slot).name
        if node and node.force is not parent:
            place = force_title(parent)
        if node:
            return f"move {'one ' * (node.per_parent > 1)}{full_title(node)} to {place}"
        return f"add {self.name} to {place}"


@contextmanager
def taken(step: Step) -> Iterator[None]:
    with ExitStack() as stack:
        if step.removed:
            stack.enter_context(without_one(step.removed))
        if step.parent and step.pick:
            stack.enter_context(with_pick(step.parent, step.pick))
        yield


def _moves(node: Node) -> Iterator[Step]:
    pick = replace(Edit(node.roster).whole(node), count=1)
    for force in node.roster.all_forces():
        if force.catalog is node.catalog and node.option.entry.slots:
            for slot in force.catalog.slots_of(node.option, force.spec.type):
                if (force, slot.id) != (node.force, node.slot):
                    yield Step(node, force, replace(pick, slot=slot.id))


def _additions(finding: Finding) -> Iterator[Step]:
    """Picks that the short side of a rule would count."""
    rule, holder, _ = finding
    queries = queries_in(rule.test)
    for query in queries[:1] if is_shortfall(finding) else queries[1:]:
        scope = scopes.find_scope(query.scope, holder)
        if scope is None or query.measure == "forces":
            continue
        match = scopes.bound_filter(query, holder)
        node = scope[0]
        parents = [node] if node is not holder.roster else list(node.all_forces())
        if query.deep and not node.is_pick:
            parents += [pick for force in parents for pick in force.descendants()]
        for parent in parents:
            if parent.is_pick:
                offers = [(option, "") for option in parent.option.choices]
            else:
                offers = [(o, slot.id) for o, slot in parent.catalog.placements(parent.spec.type)]
            for option, slot in offers:
                tags = option.tags | {slot_tag(slot), TOP_LEVEL} if slot else option.tags
                if scopes.matches(match, tags) and not is_hidden(ghost_of(parent, option)):
                    yield Step(None, parent, starting_pick(parent, option, slot))


def _towards_ready(force: Node) -> Iterator[Step]:
    _, missing, extra = nearest_ready(force)
    yield from (Step(n) for n in force.children if (n.slot, n.option.entry.id) in extra)
    for option, slot in force.catalog.placements(force.spec.type):
        if (slot.id, option.entry.id) in missing:
            yield Step(None, force, starting_pick(force, option, slot.id))


def steps_for(finding: Finding) -> Iterator[Step]:
    """The single edits that could bear on a broken rule, the gentlest first."""
    rule, holder, _ = finding
    if holder.roster.army.ready and holder is not holder.roster and ready_for(holder.force):
        yield from _towards_ready(holder.force)
        return
    counted = finding.counted()
    culprits = [] if is_shortfall(finding) else [node for node in reversed(counted) if node.is_pick]
    if holder.is_pick and holder.number and (rule.each or not queries_in(rule.test)):
        culprits.append(holder)
    culprits = list(dict.fromkeys(culprits))
    for node in culprits:
        yield from _moves(node) if node.top is node else ()
    yield from sorted(map(Step, culprits), key=lambda s: _unit_cost(s.removed))
    yield from _additions(finding)


def _unit_cost(node: Node | None) -> float:
    return float(known_part(node.cost(node.catalog.points)) / node.number) if node else 0


def _troubles(roster: Roster) -> list[Finding]:
    return [f for f in findings(roster) if severity_of(f.rule, roster.army) != "note"]


def _key(finding: Finding) -> tuple[str, Node]:
    return finding.rule.id, finding.holder.force


def _still_fails(finding: Finding) -> bool:
    return judge(finding.rule, finding.holder, passed_too=False) is not None


class _Hinter:
    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self.trials = EFFORT // (len(roster.all_picks()) + 10) // (4 if roster.has_modifiers else 1)
        self.before = Counter(map(_key, _troubles(roster) if self.trials else ()))
        # What one step broke, the next often breaks too, and one rule is quicker than all of them.
        self.traps: list[Finding] = []

    def hint(self, finding: Finding) -> str:
        for step in steps_for(finding) if self.trials > 0 else ():
            self.trials -= 1
            if self.trials < 0:
                break
            words = step.words()
            with taken(step):
                stays = step.removed is not finding.holder and _still_fails(finding)
                if not stays and not any(map(_still_fails, self.traps)) and self._mends(finding):
                    return words + self._leftover(finding)
        return ""

    def _mends(self, finding: Finding) -> bool:
        """Whether the roster as it now stands has lost this trouble, and gained none."""
        troubles, key = _troubles(self.roster), _key(finding)
        forces = set(self.roster.all_forces())  # unlike picks, they outlast a trial
        self.traps += (f for f in troubles if f.holder in forces and _key(f) not in self.before)
        after = Counter(map(_key, troubles))
        is_better = after[key] < self.before[key] and not after - self.before
        return is_better and bool(self.roster.all_picks())

    def _leftover(self, finding: Finding) -> str:
        if not any(query.measure == "cost" for query in queries_in(finding.rule.test)):
            return ""
        left = unspent(finding.holder.force)
        if left is None or isinstance(left, Unknown):
            return ""
        return (
            f" (still {show(-left)} over the limit)"
            if left < 0
            else f" (leaves {show(left)} unspent)"
        )


def with_hints(checked: Checked) -> Checked:
    """Gives each problem that one edit mends, without bringing another, that edit."""
    pairs = list(zip(checked.report.problems, checked.findings, strict=True))
    wanting = {id(p) for p, f in pairs if f and f.passed is False and p.severity != "note"}
    if not wanting:
        return checked
    with known_names_only(checked.roster):
        hinter = _Hinter(checked.roster)
        problems = tuple(
            replace(problem, suggestion=hinter.hint(finding))
            if finding and id(problem) in wanting
            else problem
            for problem, finding in pairs
        )
    return checked._replace(report=replace(checked.report, problems=problems))
