"""Finds the picks that a query looks at."""

from __future__ import annotations

from functools import lru_cache

from armybuilder.engine.roster import Node
from armybuilder.model.catalog import Catalog
from armybuilder.model.options import Option
from armybuilder.model.rules import EVERYTHING, Filter, Query, combined, has, path_tag, slot_tag

# A node to look under, and a tag that narrows it to some of its children.
Scope = tuple[Node, str]
_NOTHING: list[Node] = []


@lru_cache(maxsize=1 << 17)
def matches(match: Filter, tags: frozenset[str]) -> bool:
    if match.op == "has":
        return match.tag in tags
    results = (matches(part, tags) for part in match.parts)
    return all(results) if match.op == "all" else any(results) == (match.op == "any")


def might_match(match: Filter, tags: frozenset[str]) -> bool | None:
    """For a pick whose name is unknown: only where it stands is certain."""
    if match.op == "has":
        return match.tag in tags or (False if match.tag.startswith(("slot:", "top-")) else None)
    results = [might_match(part, tags) for part in match.parts]
    decisive = match.op != "all"
    if decisive in results:
        return match.op == "any"
    return None if None in results else match.op != "any"


@lru_cache(maxsize=1 << 16)
def bind(match: Filter, option: Option, catalog: Catalog) -> Filter:
    """Replaces each "same as the holder" by what the holder has."""
    if match.op == "has" or not match.relative:
        return match
    if match.op != "same":
        return combined(match.op, *(bind(part, option, catalog) for part in match.parts))
    if match.tag == "entry":
        return has(option.entry.id)
    if match.tag == "path":
        return has(path_tag(option.path))
    ids = [use.id for use in option.keywords if catalog.keywords[use.id].kind == match.tag]
    return combined("any", *map(has, ids))


def find_scope(name: str, holder: Node) -> Scope | None:
    if name == "force":
        return holder.force, ""
    if name == "list":
        return holder.roster, ""
    if name == "parent":
        return holder.parent, ""
    if name == "self":
        return (holder.parent, holder.option.entry.id) if holder.option.is_group else (holder, "")
    if name == "pick":
        return holder.top, ""
    if name == "slot":
        return holder.force, slot_tag(holder.slot)
    if name == "group":
        groups = holder.option.groups
        return (holder.parent, groups[-1].entry.id) if groups else None
    if name.startswith("^"):
        return _nearest(name[1:], holder.parent) or _nearest(name[1:], holder)
    return _nearest(name, holder)


def _nearest(name: str, node: Node) -> Scope | None:
    tags = name.split("|")
    while node is not node.roster:
        if node.option.is_group and name in node.option.ids:
            return node.parent, node.option.entry.id
        if name in node.option.group_tags:
            return node.parent, name
        if not node.tags.isdisjoint(tags):
            return node, ""
        node = node.parent
    return None


def _members(scope: Scope, deep: bool, child_forces: bool) -> list[Node]:
    node, within = scope
    key = (scope, deep, child_forces)
    found: list[Node] | None = node.roster.memo.get(key)
    if found is None:
        if child_forces and node.forces:
            holders = [node, *node.all_forces()]
        else:
            holders = node.forces if node is node.roster else [node]
        found = []
        for holder in holders:
            for child in holder.children:
                if not within or within in child.tags:
                    found.append(child)
                    if deep and child.children:
                        found += child.descendants()
        node.roster.memo[key] = found
    return found


def _by_tag(scope: Scope, deep: bool, child_forces: bool) -> dict[str, list[Node]]:
    key = (scope, deep, child_forces, "index")
    memo = scope[0].roster.memo
    index: dict[str, list[Node]] | None = memo.get(key)
    if index is None:
        index = memo[key] = {}
        for member in _members(scope, deep, child_forces):
            for tag in member.tags:
                index.setdefault(tag, []).append(member)
    return index


def forces_in(node: Node, child_forces: bool) -> list[Node]:
    inner = list(node.all_forces()) if child_forces else node.forces
    return inner if node.is_pick or node is node.roster else [node, *inner]


def candidates(query: Query, scope: Scope) -> list[Node]:
    if query.measure == "forces":
        return forces_in(scope[0], query.child_forces)
    return _members(scope, query.deep, query.child_forces)


def select(query: Query, match: Filter, scope: Scope) -> list[Node]:
    """The matching nodes, for a filter that is already bound. The list may be a shared one."""
    members = candidates(query, scope)
    if match is EVERYTHING:
        return members
    if match.op != "has":
        return [node for node in members if matches(match, node.tags)]
    if len(members) > 24 and query.measure != "forces" and scope[0].roster.is_steady:
        return _by_tag(scope, query.deep, query.child_forces).get(match.tag, _NOTHING)
    tag = match.tag
    return [node for node in members if tag in node.tags]


def bound_filter(query: Query, holder: Node) -> Filter:
    match = query.match
    return bind(match, holder.option, holder.catalog) if match.relative else match


def counted(query: Query, holder: Node) -> list[Node]:
    """The nodes that go into a query's result."""
    scope = find_scope(query.scope, holder)
    found = select(query, bound_filter(query, holder), scope) if scope else []
    return outermost(found) if query.measure == "cost" else found


def outermost(nodes: list[Node]) -> list[Node]:
    """Leaves out the nodes inside others, since a pick's cost includes its options."""
    if all(node.top is node for node in nodes):
        return nodes
    chosen = set(nodes)

    def enclosed(node: Node) -> bool:
        return node.parent.is_pick and (node.parent in chosen or enclosed(node.parent))

    return [node for node in nodes if not enclosed(node)]
