"""Tries a change on a roster in place, and takes it back."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from armybuilder.engine.editing import Edit
from armybuilder.engine.evaluate import value_of
from armybuilder.engine.findings import Finding
from armybuilder.engine.modify import settle
from armybuilder.engine.resolve import attach
from armybuilder.engine.roster import Node, Roster
from armybuilder.model.army import Force, Pick
from armybuilder.model.numbers import Edge, edges
from armybuilder.model.rules import Comparison


@contextmanager
def with_pick(parent: Node, pick: Pick, *, settled: bool = True) -> Iterator[list[Node]]:
    """With `settled` off, modifiers are applied within one top-level pick only: far quicker."""
    roster = parent.roster
    children, absent, problems = parent.children, parent.absent, roster.problems
    unresolved, memo, reaching = roster.has_unresolved, roster.memo, roster.reaching
    parent.children, roster.problems = list(children), []
    try:
        nodes = attach(parent, pick)
        settle(roster, None if settled else [parent.top] if parent.is_pick else nodes)
        yield nodes
    finally:
        parent.children, parent.absent, roster.problems = children, absent, problems
        roster.has_unresolved, roster.reaching = unresolved, reaching
        if settled or parent.is_pick:
            settle(roster, None if settled else [parent.top])
        roster.memo = memo


@contextmanager
def with_force(parent: Node, spec: Force) -> Iterator[Node]:
    memo = parent.roster.memo
    force = parent.add_force(spec)
    reaching = parent.roster.reaching
    settle(parent.roster, [force])
    try:
        yield force
    finally:
        parent.forces.pop()
        parent.roster.reaching = reaching
        parent.roster.memo = memo


@contextmanager
def without_one(node: Node) -> Iterator[None]:
    """Takes away one copy of a pick."""
    parent, children = node.parent, node.parent.children
    rest = replace(Edit(node.roster).whole(node), count=node.per_parent - 1)
    parent.children = [child for child in children if child is not node]
    try:
        if rest.count:
            with with_pick(parent, rest):
                yield
        else:
            settle(node.roster)
            yield
    finally:
        parent.children = children
        settle(node.roster)


@contextmanager
def known_names_only(roster: Roster) -> Iterator[None]:
    """An unknown name might be anything, which would put "+ ?" on every count that is shown."""
    if not roster.has_unresolved:
        yield
        return
    roster.has_unresolved = False
    roster.forget()
    try:
        yield
    finally:
        roster.has_unresolved = True
        settle(roster)


def gap(finding: Finding) -> Edge:
    """How far a broken rule is from holding."""
    test = finding.rule.test
    if not isinstance(test, Comparison):
        return 0
    (a, b), (c, d) = (edges(value_of(side, finding.holder)) for side in (test.left, test.right))
    return max(a - d, c - b, 0)
