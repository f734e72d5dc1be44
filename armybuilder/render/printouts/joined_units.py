"""A unit and those that are attached to it, which play as one and so share a sheet."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from armybuilder.builder.pick_summary import PickSummary
from armybuilder.engine.partners import hosts_in
from armybuilder.engine.roster import PickNode


def apart_where_joined(pick: PickSummary) -> Iterator[PickSummary]:
    """Equal units share a sheet, but for each that joins another or is joined."""
    hosts = hosts_in(pick.node.roster)
    joined = {*hosts, *hosts.values()}
    alone: list[PickNode] = [copy for copy in pick.copies if copy not in joined]
    yield from (PickSummary([copy]) for copy in pick.copies if copy in joined)
    if alone:
        yield pick if len(alone) == len(pick.copies) else PickSummary(alone)


def joined_groups(nodes: Sequence[PickNode]) -> list[list[int]]:
    """The places of the nodes that play as one: those that are attached, and then their unit."""
    first = {node: place for place, node in reversed(list(enumerate(nodes)))}
    groups: dict[int, list[int]] = {place: [] for place in range(len(nodes))}
    for place, node in enumerate(nodes):
        if (host := hosts_in(node.roster).get(node)) in first:
            groups[first[host]].append(place)
            del groups[place]
    return sorted([*joiners, place] for place, joiners in groups.items())
