"""Runs every rule that applies to a roster."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from armybuilder.engine import scopes
from armybuilder.engine.collection import stock_of
from armybuilder.engine.evaluate import holds
from armybuilder.engine.limits import list_rules
from armybuilder.engine.modify import ghost_of, settled_ghost
from armybuilder.engine.roster import Node, Roster
from armybuilder.model.army import Force
from armybuilder.model.catalog import Catalog, ForceType
from armybuilder.model.options import Option
from armybuilder.model.rules import EVERYTHING, Comparison, Fact, Figure, Query, Rule, queries_in

HIDDEN = Rule(
    "hidden",
    Fact("shown"),
    "{name} is on offer",
    "{name} is not available in {parent}",
    "the data hides what cannot be taken here, often because of another choice in the list",
    "the catalog",
)
# Programs differ on whether this is an error.
IN_HIDDEN_GROUP = replace(
    HIDDEN,
    id="hidden-group",
    severity="warning",
    message="{parent} takes from {name}, which is not available to it",
)


class Finding(NamedTuple):
    rule: Rule
    holder: Node
    passed: bool | None  # None: it depends on something unknown

    def counted(self) -> list[Node]:
        """The nodes that go into either side of the rule."""
        queries = queries_in(self.rule.test)
        return [node for query in queries for node in scopes.counted(query, self.holder)]


def judge(rule: Rule, holder: Node, *, passed_too: bool = True) -> Finding | None:
    """None when the rule does not apply to this holder, or passes and that is not wanted."""
    applies = True if rule.when is None else holds(rule.when, holder)
    if applies is False:
        return None
    passed = holds(rule.test, holder)
    if passed and not passed_too:
        return None
    return Finding(
        rule, holder, None if not passed and (applies is None or holder.doubts) else passed
    )


def findings(roster: Roster, *, passed_too: bool = False) -> list[Finding]:
    """The rules that fail or cannot be decided, each once per scope."""
    return distinct(
        finding
        for rule, holder in applications(roster)
        if (finding := judge(rule, holder, passed_too=passed_too))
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
    if not queries or not (rule.each or isinstance(rule.test, Comparison)):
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
    yield from _missing_forces(roster, roster.army.catalog.force_types)
    for force in forces:
        yield from force_applications(force)
        yield from _missing_forces(force, force.spec.type.children)
        for pick in force.descendants():
            yield from pick_rules(pick)


def _missing_forces(parent: Node, kinds: Sequence[ForceType]) -> Iterator[tuple[Rule, Node]]:
    """A kind of force that is absent can still be demanded."""
    for kind in kinds:
        demands = [
            rule
            for rule in kind.entry.rules
            if isinstance(test := rule.test, Comparison)
            and test.op != "<="
            and any(query.measure == "forces" for query in queries_in(test.left))
        ]
        if demands and all(force.spec.type.id != kind.id for force in parent.forces):
            ghost = settled_ghost(parent.ghost_force(Force(kind, parent.catalog)))
            yield from ((rule, ghost) for rule in demands if not ghost.hidden)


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
    if pick.hidden:
        yield _lenient(HIDDEN) if _is_unfiled(pick) else HIDDEN, pick
    for group in pick.option.groups:
        if (group.hidden or group.modifiers) and (ghost := ghost_of(pick.parent, group)).hidden:
            yield IN_HIDDEN_GROUP, ghost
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
        return option.is_group or rule.may_demand
    if test.op == "<=":
        return (
            option.is_group
            and not test.left.match.relative
            and test.left.match.tag not in option.ids
        )
    if test.left.match is EVERYTHING and not option.is_group:
        return False  # a limit on what it holds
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
        if option not in chosen and (parent.is_pick or has_slot(parent, option)):
            chosen[option] = []
    for option, nodes in chosen.items():
        yield from offer_rules(parent, option, nodes)


def has_slot(force: Node, option: Option) -> bool:
    """A force cannot be asked for an entry whose primary keyword is none of its slots."""
    has_primary = any(use.primary for use in option.keywords)
    return not has_primary or bool(force.spec.type.slot_for(option.keywords).keyword)


def _is_unfiled(node: Node) -> bool:
    """A top-level pick with no primary keyword, where slots go by keyword."""
    return (
        node.top is node
        and node.catalog.files_by_keyword
        and node.option.entry.kind not in ("group", "category")
        and not any(use.primary for use in node.keywords)
    )


@lru_cache(maxsize=1 << 10)
def _lenient(rule: Rule) -> Rule:
    text = "New Recruit checks this for an entry with no category, and BattleScribe does not"
    return replace(rule, severity="warning", text=text)


def offer_rules(parent: Node, option: Option, chosen: list[Node]) -> Iterator[tuple[Rule, Node]]:
    for holder in chosen or ([ghost_of(parent, option)] if option.rules else []):
        hidden = not chosen and is_hidden(holder)
        for rule in option.rules:
            if not hidden or (isinstance(rule.test, Comparison) and rule.test.op == "<="):
                queries = queries_in(rule.test)
                disputed = queries and queries[0].scope == "parent" and _is_unfiled(holder)
                yield _lenient(rule) if disputed else rule, holder


def is_hidden(node: Node) -> bool:
    """Whether a node is unavailable, itself or through one of its groups."""
    return node.hidden or any(ghost_of(node.parent, group).hidden for group in node.option.groups)
