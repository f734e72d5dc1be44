"""Findings: the result of judging one rule for one holder, and those of a whole roster."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from armybuilder.engine import evaluator, scopes
from armybuilder.engine.evaluator import holds, value_of
from armybuilder.engine.no_limit import waits_for_limit
from armybuilder.engine.roster import Node, Roster
from armybuilder.engine.rule_batches import applications
from armybuilder.model.lazy import kept
from armybuilder.model.numbers import Edge, compare, edges
from armybuilder.model.rules import (
    Comparison,
    Rule,
    queries_in,
)


class Finding(NamedTuple):
    rule: Rule
    holder: Node
    passed: bool | None  # None: it depends on something unknown

    def counted(self) -> list[Node]:
        """The nodes that go into either side. For one pick's cost, that is each priced part."""
        found: list[Node] = []
        for query in queries_in(self.rule.test):
            nodes = evaluator.counted(query, self.holder)
            if query.with_own_cost:
                parts = (part for node in nodes for part in (node, *node.descendants()))
                nodes = [part for part in parts if part.cost(query.field) != 0]
            found += nodes
        return found


def judge(rule: Rule, holder: Node, *, passed_too: bool = True) -> Finding | None:
    """None when the rule does not apply to this holder, or passes and that is not wanted."""
    # Most rules pass, so the test comes first, unless a look at the pick can spare it.
    if rule.each and _singles_out(rule) and _applies(rule, holder) is False:
        return None
    passed = holds(rule.test, holder)
    if passed and not passed_too:
        return None
    applies = _applies(rule, holder)
    if applies is False or (not passed and _is_exempt(rule, holder)):
        return None
    if passed is False and waits_for_limit(rule, holder):
        return None
    if not passed and (applies is None or holder.doubts):
        passed = None  # It is not certain that the rule applies, or that its figures are right.
    return Finding(rule, holder, passed)


@kept
def _singles_out(rule: Rule) -> bool:
    """Whether it goes by what a pick itself holds, as a rule for the general does."""
    return {query.scope for query in queries_in(rule.when)} == {"self"}


def _applies(rule: Rule, holder: Node) -> bool | None:
    return True if rule.when is None else holds(rule.when, holder)


def _is_exempt(rule: Rule, holder: Node) -> bool:
    supplement = holder.catalog.supplement
    exemption = supplement.exemptions.get(rule.id) if supplement else None
    return bool(exemption and holds(exemption, holder))


def is_shortfall(finding: Finding) -> bool:
    """Whether a broken rule asks for more, where others ask for less."""
    test, holder = finding.rule.test, finding.holder
    if not isinstance(test, Comparison) or test.op in ("<=", "<", "!="):
        return False
    return compare(value_of(test.left, holder), "<=", value_of(test.right, holder)) is not False


def gap(finding: Finding) -> Edge:
    """How far a broken rule is from holding."""
    test = finding.rule.test
    if not isinstance(test, Comparison):
        return 0
    left_low, left_high = edges(value_of(test.left, finding.holder))
    right_low, right_high = edges(value_of(test.right, finding.holder))
    return max(left_low - right_high, right_low - left_high, 0)


def findings(roster: Roster, *, passed_too: bool = False) -> list[Finding]:
    """The rules that fail or cannot be decided, each once per scope."""
    pairs = applications(roster, idle_too=passed_too)
    judged = (judge(rule, holder, passed_too=passed_too) for rule, holder in pairs)
    return distinct(filter(None, judged))


def distinct(found: Iterable[Finding]) -> list[Finding]:
    unique: dict[object, Finding] = {}
    for finding in found:
        key = identity(finding)
        if key not in unique or (unique[key].passed and not finding.passed):
            unique[key] = finding
    return list(unique.values())


def identity(finding: Finding) -> tuple[object, ...]:
    """Equal for the copies of one finding that several holders in one scope raise."""
    rule, holder, _ = finding
    queries = queries_in(rule.test)
    if not queries or not (rule.each or isinstance(rule.test, Comparison)):
        return rule, holder
    first = queries[0]
    entry = holder.option.entry.id if rule.each else None
    return rule, entry, scopes.find_scope(first.scope, holder), scopes.bound_filter(first, holder)


def lasting_identity(finding: Finding) -> tuple[object, ...]:
    """The identity of a finding in any roster of its list, before an edit or after it."""
    parts = (p for part in identity(finding) for p in (part if isinstance(part, tuple) else [part]))
    return tuple(part.key if isinstance(part, Node) else part for part in parts)
