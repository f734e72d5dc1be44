"""Changes to a list, made by pointing at the nodes of its roster."""

from __future__ import annotations

from dataclasses import replace

from armybuilder.engine.resolve import written_name
from armybuilder.engine.roster import Node, Roster
from armybuilder.model.army import MOST_COPIES, ArmyList, Force, Pick
from armybuilder.model.options import Option
from armybuilder.model.report import InputError


def bare_pick(node: Node) -> Pick:
    """A node's own pick. An implied part has none, so it gets the one that could be written."""
    if node.pick:
        return node.pick
    count = dict(node.parent.option.implied).get(node.option, node.per_parent)
    return Pick(written_name(node.option, node.parent.offers), count)


def _first_alike(part: Node) -> Node:
    return next(c for c in part.parent.children if c.option is part.option and not c.pick)


def shortest_pick(node: Node) -> Pick:
    """What to write for a node as it stands: no implied part, and a 0 for one that it lacks."""
    counts: dict[tuple[Option, Pick], int] = {}
    for child in node.children:
        single = replace(shortest_pick(child), count=1)
        counts[child.option, single] = counts.get((child.option, single), 0) + child.per_parent
    options = {key: replace(key[1], count=count) for key, count in counts.items()}
    for option, count in node.option.implied:
        bare = Pick(written_name(option, node.option), count)
        held = [key for key in options if key[0] is option]
        if not held:
            options[option, bare] = replace(bare, count=0)
        elif [options[key] for key in held] == [bare]:
            del options[held[0]]
    return replace(
        node.pick or Pick(""),
        name=written_name(node.option, node.parent.offers),
        count=node.per_parent,
        slot=node.slot if node.top is node else "",
        options=tuple(options.values()),
    )


class Edit:
    """Collects changes; `army` gives the changed list. The roster itself stays as it is.

    What is not changed keeps its place in the file, so that comments can stay beside it.
    """

    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self._changed: dict[int, Pick] = {}
        self._rewritten: set[int] = set()
        self._added: dict[int, list[Pick]] = {}
        self._new_forces: dict[Node, list[Force]] = {}
        self._forces: dict[Node, Force | None] = {}

    @staticmethod
    def _key(node: Node) -> int:
        return id(node.pick or node)  # the copies of one written pick change together

    def current(self, node: Node) -> Pick:
        return self._changed.get(self._key(node)) or bare_pick(node)

    def change(self, node: Node, pick: Pick) -> Edit:
        """Sets a pick's count, label, notes or write-in. Its options are edited as nodes."""
        if pick.count > MOST_COPIES:
            raise InputError.of(f"a count cannot be over {MOST_COPIES:,}", "size-limit")
        self._changed[self._key(node)] = pick
        return self

    def rewrite(self, node: Node, pick: Pick) -> Edit:
        """Replaces a pick with its options and all."""
        self._rewritten.add(self._key(node))
        return self.change(node, pick)

    def remove(self, node: Node, count: int = 1) -> Edit:
        pick = self.current(node)
        return self.change(node, replace(pick, count=max(pick.count - count, 0)))

    def add(self, parent: Node, pick: Pick) -> Edit:
        """An identical pick that is already there has its count raised."""
        single = replace(pick, count=1)
        for child in parent.children:
            there = self.whole(child)
            if replace(there, count=1) == single:
                return self.change(
                    child, replace(self.current(child), count=there.count + pick.count)
                )
        added = self._added.setdefault(self._key(parent), [])
        twin = next((other for other in added if replace(other, count=1) == single), None)
        if twin:
            added[added.index(twin)] = replace(twin, count=twin.count + pick.count)
        else:
            added.append(replace(pick, where=()))
        return self

    def move(self, node: Node, force: Node, slot: str, count: int = 1) -> Edit:
        return self.add(force, replace(self.whole(node), count=count, slot=slot)).remove(
            node, count
        )

    def add_force(self, parent: Node, force: Force) -> Edit:
        self._new_forces.setdefault(parent, []).append(force)
        return self

    def change_force(self, node: Node, force: Force | None) -> Edit:
        """Sets a force's label or notes; None removes it with all that it holds."""
        self._forces[node] = force
        return self

    def army(self) -> ArmyList:
        return replace(self.roster.army, forces=self._forces_of(self.roster))

    def whole(self, node: Node) -> Pick:
        """A pick as it now stands, under canonical names and with its options."""
        if self._key(node) in self._rewritten:
            return self.current(node)
        options = self._picks_of(node)
        pick = self.current(node)
        return pick if pick.options == options == () else replace(pick, options=options)

    def _forces_of(self, parent: Node) -> tuple[Force, ...]:
        kept = (
            replace(spec, picks=self._picks_of(node), forces=self._forces_of(node))
            for node in parent.forces
            if (spec := self._forces.get(node, node.spec))
        )
        return (*kept, *self._new_forces.get(parent, ()))

    def _picks_of(self, parent: Node) -> tuple[Pick, ...]:
        added = self._added.get(self._key(parent), [])
        implied = dict(parent.option.implied) if parent.is_pick else {}
        firsts: dict[int, Node] = {}
        for child in (*parent.children, *parent.absent):
            firsts.setdefault(self._key(child if child.pick else _first_alike(child)), child)
        picks = [(node, self.whole(node)) for node in firsts.values()]
        kept = []
        for node, pick in picks:
            others = (
                [p for n, p in picks if n.option is node.option and n is not node]
                if implied
                else []
            )
            others += [other for other in added if other.name == pick.name]
            # Writing any copy of an implied part replaces the implied ones; a count of 0 too.
            if pick.count == 0 and (node.option not in implied or any(p.count for p in others)):
                continue
            untouched = node.pick is None and pick == Pick(pick.name, implied.get(node.option, 0))
            if not untouched or others:
                kept.append(pick)
        return (*kept, *added)
