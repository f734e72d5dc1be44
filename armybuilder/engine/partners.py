"""Partners: which pick another is attached to, which it could be, and what is wrong with that."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from armybuilder.engine.roster import Node, PickNode, Roster
from armybuilder.engine.titles import full_title, node_title
from armybuilder.model.lazy import kept
from armybuilder.model.names import NameIndex, join_words
from armybuilder.model.report import Problem

if TYPE_CHECKING:
    from armybuilder.engine.attachments.review import Review


def indexes_beside(node: PickNode) -> tuple[NameIndex[PickNode], NameIndex[PickNode]]:
    """The other picks of its list, by label and by name."""
    return _indexes([pick for pick in node.roster.all_picks() if pick.id != node.id])


def _indexes(picks: list[PickNode]) -> tuple[NameIndex[PickNode], NameIndex[PickNode]]:
    labelled = NameIndex(picks, lambda pick: [pick.pick.label] if pick.pick else [])
    return labelled, NameIndex(picks, lambda pick: (pick.option.name, pick.name))


@kept
def _indexes_of(roster: Roster) -> tuple[NameIndex[PickNode], NameIndex[PickNode]]:
    return _indexes(roster.all_picks())


def _named_by(node: PickNode) -> list[PickNode]:
    if not (node.pick and node.pick.attached):
        return []
    for index in _indexes_of(node.roster):
        if found := [pick for pick in index.find(node.pick.attached) if pick.id != node.id]:
            return found
    return []


def partners_of(node: PickNode) -> list[PickNode]:
    """All that its `attached` could mean. The first is taken for the one that it does."""
    found = _named_by(node)
    review = _review(node.roster) if len(found) > 1 else None
    host = review.seating.hosts.get(node.top) if review else None
    return sorted(found, key=lambda pick: pick.top is not host)


@kept
def hosts_in(roster: Roster) -> dict[Node, Node]:
    """For each attached unit, the one at the end of its chain. A ring of units has no such one."""
    direct: dict[Node, Node] = {
        pick: partners[0].top
        for pick in roster.all_picks()
        if pick.top is pick and (partners := partners_of(pick))
    }
    hosts = {}
    for joiner, host in direct.items():
        passed = {joiner}
        while host in direct and host not in passed:
            passed.add(host)
            host = direct[host]
        if host not in passed:
            hosts[joiner] = host
    return hosts


def joiners_of(node: PickNode) -> list[PickNode]:
    """The picks that are attached to it."""
    return list(_joiners_by_partner(node.roster).get(node.id, ()))


@kept
def _joiners_by_partner(roster: Roster) -> dict[str, list[PickNode]]:
    joiners: dict[str, list[PickNode]] = {}
    for pick in _attached(roster):
        if not pick.copy and (partners := partners_of(pick)):
            joiners.setdefault(partners[0].id, []).append(pick)
    return joiners


def _attached(roster: Roster) -> list[PickNode]:
    return [pick for pick in roster.all_picks() if pick.pick and pick.pick.attached]


def _pairing_fault(node: PickNode, partner: PickNode) -> str:
    """Why no game allows this pairing, whatever its data says. Empty if one might."""
    parts = (partner.top, *partner.top.descendants())
    if all(part.option.entry.kind == "upgrade" and not any(part.costs.values()) for part in parts):
        return "which is no unit"
    seen = {partner.id}
    while (further := _named_by(partner)) and further[0].id not in seen:
        seen.add((partner := further[0]).id)
    return "which is attached to it in turn" if node.id in seen else ""


def _associations(node: PickNode) -> tuple[str, ...]:
    option = node.option
    return option.entry.partners + (option.link.partners if option.link else ())


def _left_to_supplement(node: PickNode, found: list[PickNode]) -> bool:
    """Whether the supplement judges this pairing. An unknown name has a problem of its own."""
    is_known = not any(pick.top.unresolved for pick in (node, *found))
    return is_known and not _associations(node) and not _pairing_fault(node, found[0])


@kept
def _review(roster: Roster) -> Review | None:
    """None for a game whose supplement, if it has one, says nothing of attachments."""
    if (rules := roster.catalog.attachment_rules) is None:
        return None
    from armybuilder.engine.attachments.review import Review

    stated = {
        node.top: list(dict.fromkeys(pick.top for pick in found))
        for node in _attached(roster)
        if (found := _named_by(node)) and _left_to_supplement(node, found)
    }
    return Review(roster, rules, stated)


def possible_partners(node: PickNode) -> list[PickNode]:
    """The first copy of each unit that it may join, and that has room for it.

    There are none unless the game's supplement, or its data, speaks of attaching.
    """
    if node.top.option.entry.kind == "upgrade" or node.top.unresolved:
        return []
    if review := _review(node.roster):
        ids = dict.fromkeys(host.id for host in review.seating.open_to(node.top))
        return [node.roster.tops[host][0] for host in ids]
    others = (first for first, *_ in node.roster.tops.values() if first.id != node.top.id)
    units = (pick for pick in others if pick.option.entry.kind != "upgrade")
    return [unit for unit in units if _is_associated(node, unit)]


def _is_associated(node: PickNode, partner: PickNode) -> bool:
    return any(not tag or tag in partner.tags for tag in _associations(node))


def unattached(roster: Roster) -> list[PickNode]:
    """The picks that must be attached and are not."""
    return review.unattached if (review := _review(roster)) else []


def misattached(roster: Roster) -> list[PickNode]:
    """The picks that break a rule of the supplement on attachments."""
    problems = review.problems if (review := _review(roster)) else []
    return [node for node, problem in problems if problem.severity == "error"]


def would_take(node: PickNode, offer: PickNode) -> bool:
    """Whether a unit that is not in the list could be joined by this pick."""
    review = _review(node.roster)
    return review is not None and review.seating.would_take(node, offer)


def attachment_problems(roster: Roster, source: str) -> Iterator[Problem]:
    """`source` is cited by the problems that do not come from a supplement."""
    review = _review(roster)
    for node in (node for node in _attached(roster) if not node.copy):
        found = _named_by(node)
        if not (review and found and _left_to_supplement(node, found)):
            yield _by_the_data(node, found, source)
    yield from (problem for _, problem in (review.problems if review else ()))


def _by_the_data(node: PickNode, found: list[PickNode], source: str) -> Problem:
    assert node.pick
    wanted, name = node.pick.attached, full_title(node)
    if not found:
        labelled, named = indexes_beside(node)
        hint = labelled.did_you_mean(wanted) or named.did_you_mean(wanted)
        message = f'{name} is attached to "{wanted}", which is not in the list{hint}'
        return Problem("attached", "error", message, node.line, source)
    pair = f"{name} is attached to {node_title(found[0])}"
    if fault := _pairing_fault(node, found[0]):
        return Problem("attached", "error", f"{pair}, {fault}", node.line, source)
    if not (partners := _associations(node)):
        gist, about = "pairings that the data gives no way to check", f"{name} with {wanted}"
        message = f"{pair}; the data gives no way to check that pairing"
        return Problem("attached", "note", message, node.line, source, gist=gist, about=about)
    if any(_is_associated(node, pick) for pick in found):
        return Problem("attached", "note", pair, node.line, source)
    names = (node.catalog.name_of(tag) or tag.removeprefix("kind:") for tag in partners)
    message = f"{pair}, but can be attached only to {join_words(names, 'or')}"
    return Problem("attached", "error", message, node.line, source)
