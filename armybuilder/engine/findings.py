"""Runs every rule that applies to a roster."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from armybuilder.engine import scopes
from armybuilder.engine.collection import stock_of
from armybuilder.engine.evaluate import holds
from armybuilder.engine.limits import list_rules
from armybuilder.engine.modify import ghost_of
from armybuilder.engine.roster import Node, Roster
from armybuilder.model.catalog import Catalog, ForceType
from armybuilder.model.options import Option
from armybuilder.model.rules import Comparison, Fact, Figure, Query, Rule, queries_in


class Finding(NamedTuple):
    rule: Rule
    holder: Node
    passed: bool | None  # None: it depends on something unknown


def judge(rule: Rule, holder: Node) -> Finding | None:
    """None when the rule does not apply to this holder."""
    applies = True if rule.when is None else holds(rule.when, holder)
    if applies is False:
        return None
    passed = holds(rule.test, holder)
    return Finding(rule, holder, None if applies is None and not passed else passed)


def findings(roster: Roster, *, passed_too: bool = False) -> list[Finding]:
    """The rules that fail or cannot be decided, each once per scope."""
    return distinct(
        finding
        for rule, holder in applications(roster)
        if (finding := judge(rule, holder)) and (passed_too or not finding.passed)
    )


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
    if not queries:
        return rule, holder
    first = queries[0]
    entry = holder.option.entry.id if rule.each else None
    return rule, entry, scopes.find_scope(first.scope, holder), scopes.bound_filter(first, holder)


def applications(roster: Roster) -> Iterator[tuple[Rule, Node]]:
    """Each rule, with each holder that it must be judged for."""
    agreed = list_rules(roster.army)
    forces = list(roster.all_forces())
    catalogs = dict.fromkeys([roster.army.catalog, *(force.catalog for force in forces)])
    for rule in (*(rule for catalog in catalogs for rule in catalog.rules), *agreed):
        if rule.per == "list" and rule.each is None:
            yield rule, roster
    for force in forces:
        yield from force_applications(force)
        for pick in force.descendants():
            yield from pick_rules(pick)


def force_applications(force: Node) -> Iterator[tuple[Rule, Node]]:
    agreed = list_rules(force.roster.army)
    for rule in force_rules(force.catalog, force.spec.type, agreed) + force.option.rules:
        yield rule, force
    for quota in quotas(force.spec.type):
        yield from offer_rules(force, quota, [])
    yield from offered_rules(force)


def pick_rules(pick: Node) -> Iterator[tuple[Rule, Node]]:
    if pick.unresolved:
        return
    for rule in _each_rules(pick.catalog, pick.force.spec.type, pick.tags):
        yield rule, pick
    stock = stock_of(pick.roster.army)
    if stock and stock.rule.each and scopes.matches(stock.rule.each, pick.tags):
        yield stock.rule, pick
    if pick.option.members:
        yield from offered_rules(pick)


@lru_cache(maxsize=1 << 10)
def force_rules(catalog: Catalog, kind: ForceType, agreed: tuple[Rule, ...]) -> tuple[Rule, ...]:
    return tuple(
        rule
        for rule in catalog.rules + agreed
        if rule.per == "force" and rule.each is None and rule.force_type in ("", kind.id)
    )


@lru_cache(maxsize=1 << 14)
def _each_rules(catalog: Catalog, kind: ForceType, tags: frozenset[str]) -> tuple[Rule, ...]:
    return tuple(
        rule
        for rule in catalog.rules
        if rule.each and rule.force_type in ("", kind.id) and scopes.matches(rule.each, tags)
    )


@lru_cache(maxsize=1 << 10)
def quotas(force_type: ForceType) -> tuple[Option, ...]:
    return tuple(Option(entry, {}) for entry in force_type.quotas)


@lru_cache(maxsize=1 << 14)
def _demanding(offers: Option) -> tuple[Option, ...]:
    """The options with a rule that can fail although they are not chosen."""
    return tuple(o for o in offers.offered if any(_can_fail_empty(r, o) for r in o.rules))


def _can_fail_empty(rule: Rule, option: Option) -> bool:
    test = rule.test
    if not isinstance(test, Comparison) or not isinstance(test.left, Query):
        return isinstance(test, Fact) and option.is_group
    if test.op == "<=":
        return not test.left.match.relative and test.left.match.tag not in option.ids
    bound = test.right
    if not isinstance(bound, Figure) or bound.value != 0:
        return True
    return any(modifier.field == bound.key for modifier in option.modifiers)


def offered_rules(parent: Node) -> Iterator[tuple[Rule, Node]]:
    """The rules that the options of one parent carry, chosen or not."""
    chosen: dict[Option, list[Node]] = {}
    for child in parent.children:
        if child.misplaced:
            continue
        if child.option.rules:
            chosen.setdefault(child.option, []).append(child)
        for group in child.option.groups:
            chosen.setdefault(group, [])
    for option in _demanding(parent.offers):
        if option not in chosen and (parent.is_pick or _has_slot(parent, option)):
            chosen[option] = []
    for option, nodes in chosen.items():
        yield from offer_rules(parent, option, nodes)


def _has_slot(force: Node, option: Option) -> bool:
    """A force cannot be asked for an entry that none of its slots takes."""
    return any(slot.keyword for slot in force.catalog.slots_of(option, force.spec.type))


def offer_rules(parent: Node, option: Option, chosen: list[Node]) -> Iterator[tuple[Rule, Node]]:
    for holder in chosen or ([ghost_of(parent, option)] if option.rules else []):
        hidden = not chosen and is_hidden(holder)
        for rule in option.rules:
            if not (hidden and isinstance(rule.test, Comparison) and rule.test.op != "<="):
                yield rule, holder


def is_hidden(node: Node) -> bool:
    """Whether a node is unavailable, itself or through one of its groups."""
    return node.hidden or any(ghost_of(node.parent, group).hidden for group in node.option.groups)
