"""Every pick that an answer could hold, all in one roster, each with a variable for its count."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from armybuilder.engine import scopes
from armybuilder.engine.canonical import as_written
from armybuilder.engine.check import agreed_severity, severity_of
from armybuilder.engine.collection import stock_of
from armybuilder.engine.defaults import first_force_type
from armybuilder.engine.editing import Edit, shortest_pick
from armybuilder.engine.evaluate import cost_limit
from armybuilder.engine.modify import settle
from armybuilder.engine.resolve import attach
from armybuilder.engine.roster import Node, Roster
from armybuilder.engine.titles import force_title, node_title
from armybuilder.model.army import ArmyList, Force, Pick
from armybuilder.model.catalog import Catalog
from armybuilder.model.numbers import Unknown
from armybuilder.solve.exact.variants import Variants, full_pick, option_steps, plainest
from armybuilder.solve.proposals import Change, Goal

MOST_NEW_FORCES = 12


class Item(NamedTuple):
    """One way to have a pick. `origin` is the list's own pick that it keeps, moves or changes."""

    node: Node
    origin: Node | None
    is_moved: bool
    steps: tuple[tuple[str, str, str], ...]

    @property
    def edits(self) -> int:
        return (self.origin is None) + self.is_moved + len(self.steps)


class Space:
    def __init__(self, roster: Roster, goal: Goal, *, all_variants: bool = False) -> None:
        self.source = roster
        self.goal = goal
        self.roster = Roster(as_written(roster))
        self.items: list[Item] = []
        self.origins: dict[Node, Node | None] = {}  # the list's own force, for each one here
        self.unpriced: dict[str, None] = {}  # left out for want of a cost
        self.is_spending = cost_limit(roster, roster.catalog.points) is not None or any(
            kind.budget for kind in roster.catalog.all_force_types
        )
        self._all_variants = all_variants
        self._variants: dict[Catalog, Variants] = {}
        self._copy_forces(roster, self.roster)
        for spec in self._new_forces():
            self.origins[self.roster.add_force(spec)] = None
        self.numbers = {force: n for n, force in enumerate(self.origins, 1)}
        for force, origin in self.origins.items():
            for pick in origin.children if origin else ():
                self._offer_kept(pick, force)
        for force in self.origins:
            self._offer_new(force)
        settle(self.roster)
        self.roster.has_unresolved = False
        self._drop_unpriced()

    @property
    def is_complete(self) -> bool:
        return all(variants.is_complete for variants in self._variants.values())

    def _copy_forces(self, source: Node, target: Node) -> None:
        for force in source.forces:
            self.origins[twin := target.add_force(force.spec)] = force
            self._copy_forces(force, twin)

    def _new_forces(self) -> Iterator[Force]:
        army, forces = self.source.army, list(self.source.all_forces())
        first = first_force_type(army.catalog)
        wanted = dict.fromkeys(army.catalog.force_types, 0) | {first: not forces}
        for limit in (limit for limit in army.all_limits if limit.kind == "forces"):
            have = sum(limit.id in ("", force.spec.type.id) for force in forces)
            aim = (limit.low if self.goal.may_remove or limit.high is None else limit.high) or 0
            for kind in wanted:
                if limit.id in ("", kind.id):
                    wanted[kind] = max(wanted[kind], int(aim) - have)
        for force in forces if self.goal.may_remove else ():
            leaders = sum(p.number for p in force.children if force.spec.type.slot(p.slot).single)
            if leaders > 1 and force.spec.type in wanted:
                wanted[force.spec.type] += leaders - 1
        for kind, count in wanted.items():
            yield from [Force(kind, army.catalog)] * min(count, MOST_NEW_FORCES)

    def _variants_of(self, catalog: Catalog) -> Variants:
        if catalog not in self._variants:
            army, stock = self.source.army, stock_of(self.source.army)
            rules = [*catalog.all_rules, *([stock.rule] if stock else [])]
            waived = {rule for rule in rules if severity_of(rule, army) != rule.severity}
            self._variants[catalog] = Variants(
                catalog, self.goal, rules, waived, self._all_variants
            )
        return self._variants[catalog]

    def _add(
        self, force: Node, pick: Pick, origin: Node | None, start: Pick, is_moved: bool = False
    ) -> None:
        (node,) = attach(force, pick)
        steps = (
            () if pick.options == start.options else tuple(option_steps(start, pick, node.option))
        )
        self.items.append(Item(node, origin, is_moved, steps))

    def _offer_kept(self, pick: Node, home: Node) -> None:
        start, army = full_pick(pick), self.source.army
        is_fixed = (
            pick.unresolved
            or any(scopes.matches(demand.match, pick.tags) for demand in self.goal.kept)
            or (pick.write_in() is not None and not self.goal.may_remove)  # it prices these options
        )
        variants = (
            [start]
            if is_fixed
            else self._variants_of(pick.catalog).of(pick.option, start, is_new=False)
        )
        for force in self.origins if self.goal.may_remove else [home]:
            slots = [slot.id for slot in force.catalog.slots_of(pick.option, force.spec.type)]
            slots += [pick.slot] * (
                force.spec.type.slot(pick.slot).open
                or agreed_severity("wrong-slot", "error", army)[0] != "error"
            )
            for slot in dict.fromkeys(slots) if force.catalog is pick.catalog else ():
                is_moved = (force, slot) != (home, pick.slot)
                for variant in variants if self.goal.may_remove or not is_moved else ():
                    self._add(force, replace(variant, slot=slot), pick, start, is_moved)

    def _offer_new(self, force: Node) -> None:
        catalog, known = force.catalog, {}
        for option, slot in catalog.placements(force.spec.type):
            if option not in known:
                start = plainest(option, catalog.root)
                known[option] = self._variants_of(catalog).of(option, start, is_new=True)
            for variant in known[option]:
                self._add(force, replace(variant, slot=slot.id), None, known[option][0])

    def _drop_unpriced(self) -> None:
        """Under a limit, nothing is added whose cost nobody knows."""
        points, kept = self.roster.catalog.points, []
        for item in self.items:
            was_unknown = item.origin and isinstance(item.origin.cost(points), Unknown)
            if self.is_spending and not was_unknown and isinstance(item.node.cost(points), Unknown):
                self.unpriced[item.node.name] = None
            else:
                kept.append(item)
        self.items, nodes = kept, {item.node for item in kept}
        for force in self.origins:
            force.children = [node for node in force.children if node in nodes]
        self.roster.forget()

    def army(self, counts: list[int], absent: set[Node]) -> ArmyList:
        """The list with so many of each item, and without the forces that are absent."""
        edit, new = Edit(self.source), dict[Node, list[Pick]]()
        chosen = [(item, count) for item, count in zip(self.items, counts, strict=True) if count]
        left = {pick: 0 for force in self.source.all_forces() for pick in force.children}
        for item, count in chosen:
            if item.origin and not item.edits:
                left[item.origin] = count
        for own, count in left.items():
            edit.remove(own, own.number - count)
        for item, count in (pair for pair in chosen if pair[0].edits):
            pick, force = (
                replace(shortest_pick(item.node), count=count),
                self.origins[item.node.force],
            )
            if item.origin and not item.is_moved and not left[item.origin]:
                edit.rewrite(item.origin, pick)  # in its place, beside its comments
                left[item.origin] = count
            elif force:
                edit.add(force, pick)
            else:
                new.setdefault(item.node.force, []).append(replace(pick, where=()))
        for twin, force in self.origins.items():
            if twin in absent and force:
                edit.change_force(force, None)
            elif twin not in absent and not force:
                edit.add_force(self.source, replace(twin.spec, picks=tuple(new.get(twin, ()))))
        return edit.army()

    def place(self, force: Node, slot: str) -> str:
        origin, name = self.origins[force], force.spec.type.slot(slot).name
        if len(self.origins) == 1:
            return name
        new = f"the new {force.name.lower()} {self.numbers[force]}"
        return f"{name} of {force_title(origin) if origin else new}"

    def twin_of(self, force: Node) -> Node:
        return next(twin for twin, origin in self.origins.items() if origin is force)

    def removal(self, pick: Node) -> Change:
        force = self.twin_of(pick.force)
        words = f"remove {node_title(pick)} from {self.place(force, pick.slot)}"
        return Change("remove", pick.name, self.numbers[force], pick.slot, words)

    def changes(self, item: Item) -> Iterator[Change]:
        """What one copy of an item takes."""
        node, origin = item.node, item.origin
        number, place = self.numbers[node.force], self.place(node.force, node.slot)
        if origin is None:
            yield Change("add", node.name, number, node.slot, f"add {node.name} to {place}")
        elif item.is_moved:
            old = self.twin_of(origin.force)
            words = f"move {node_title(origin)} from {self.place(old, origin.slot)} to {place}"
            yield Change(
                "move", node.name, self.numbers[old], origin.slot, words, "", number, node.slot
            )
        for op, name, on in item.steps:
            words = f"{op} {name} {'to' if op == 'add' else 'from'} {on}"
            yield Change(op, name, number, node.slot, words, on)
