"""States a space's rules and a goal's demands as a program. It knows no game."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from armybuilder.engine import scopes
from armybuilder.engine.check import severity_of
from armybuilder.engine.evaluate import cost_limit, holds, share_of, stat_of, value_of
from armybuilder.engine.findings import Finding, applications, findings, judge
from armybuilder.engine.ready import ready_for
from armybuilder.engine.roster import Node
from armybuilder.engine.trials import gap
from armybuilder.engine.wording import is_shortfall
from armybuilder.model.numbers import Amount, Number, Unknown, known_part
from armybuilder.model.rules import (
    EVERYTHING,
    Comparison,
    Condition,
    Fact,
    Figure,
    Logic,
    Query,
    Rule,
    Value,
    parts_of,
    queries_in,
)
from armybuilder.solve.exact.program import TRUE, Program, Sum, total
from armybuilder.solve.exact.space import Space

MOST_ADDED = 50  # copies of one pick, where no rule caps it
EXACT = "--exact"
_INSIDE_PICK = ("self", "parent", "pick")


class NotLinearError(Exception):
    """A rule multiplies two counts, or the like."""


class _UndecidableError(Exception):
    """A rule needs a figure that nobody has given."""


@lru_cache(maxsize=1 << 12)
def _looks_inside(rule: Rule) -> bool:
    return any(q.scope in _INSIDE_PICK for q in queries_in(rule.test) + queries_in(rule.when))


def _known(amount: Amount) -> Number:
    if isinstance(amount, Unknown):
        raise _UndecidableError
    return amount


class Encoding:
    """`ignored` holds the ids of rules, and the demands, to leave out.

    `is_lenient` lets a list keep the warnings that it has for lacking something.
    """

    def __init__(
        self, space: Space, ignored: frozenset[str] = frozenset(), *, is_lenient: bool = False
    ) -> None:
        self.space = space
        self.program = program = Program()
        self.ignored = ignored
        self.reasons: dict[str, str] = {}  # each id or demand that constrains, in a player's words
        self.involved: dict[tuple[str, Node], set[int]] = {}  # the variables, by rule id and force
        self._sums: dict[object, Sum] = {}
        self._warned = self._standing_warnings(is_lenient)
        self.counts = [
            program.variable(item.origin.number if item.origin else self._most_of(item.node))
            for item in space.items
        ]
        self.count_of = {
            item.node: count for item, count in zip(space.items, self.counts, strict=True)
        }
        self.removed = self._account_for_picks()
        self.present = {
            force: self._presence(force, origin) for force, origin in space.origins.items()
        }
        self._encode_demands()
        self._encode_rules()
        self.points = self.value(
            Query("cost", EVERYTHING, "list", space.roster.catalog.points, False), space.roster
        )
        self.unspent = self._unspent()
        if space.goal.exact and self.unspent and self._heeds(EXACT, "every point is to be spent"):
            program.demand_equal(self.unspent)

    def _heeds(self, key: str, words: str) -> bool:
        self.reasons.setdefault(key, words)
        return key not in self.ignored

    def _most_of(self, node: Node) -> int:
        points = node.catalog.points
        limit, cost = cost_limit(node, points), known_part(node.cost(points))
        return max(MOST_ADDED, int(limit // cost) + 1) if limit and cost > 0 else MOST_ADDED

    def _account_for_picks(self) -> dict[Node, Sum]:
        """Each copy of the list's own picks is kept in one of its ways, or else removed."""
        ways: dict[Node, list[Sum]] = {
            p: [] for f in self.space.source.all_forces() for p in f.children
        }
        for item, count in zip(self.space.items, self.counts, strict=True):
            if item.origin:
                ways[item.origin].append(count)
            if any(
                part.unresolved or part.misplaced for part in (item.node, *item.node.descendants())
            ):
                self.program.demand(count)
        removed = {pick: total(counts) * -1 + pick.number for pick, counts in ways.items()}
        for gone in removed.values():
            self.program.demand(gone * -1)
            if not self.space.goal.may_remove:
                self.program.demand(gone)
        self.program.demand(total(self.counts) * -1 + 1)  # no list is empty
        self.program.propagate()
        return removed

    def _presence(self, force: Node, origin: Node | None) -> Sum:
        """A force goes with its last pick. One that was already empty takes an edit to remove."""
        if origin and (origin.forces or not self.space.goal.may_remove):
            return TRUE
        held = self.program.any(total(self.count_of[node] for node in force.children))
        if origin is None or origin.children:
            return held
        present = self.program.variable(1)
        self.program.demand(held - present)
        return present

    def _encode_demands(self) -> None:
        goal, program = self.space.goal, self.program
        for name, match, copies in goal.wanted:
            if self._heeds(f"--with {name}", f"the list is to have {name}"):
                program.demand(
                    self.value(Query("count", match, "list"), self.space.roster) * -1 + copies
                )
        for name, match, _ in goal.unwanted:
            if self._heeds(f"--without {name}", f"no {name} is to be added"):
                new = (
                    i.node
                    for i in self.space.items
                    if not i.origin and scopes.matches(match, i.node.tags)
                )
                program.demand(total(self.count_of[node] for node in new))
        for name, match, _ in goal.kept:
            if self._heeds(f"--keep {name}", f"{name} is to stay"):
                program.demand(
                    total(gone for p, gone in self.removed.items() if scopes.matches(match, p.tags))
                )

    def _standing_warnings(self, is_lenient: bool) -> dict[tuple[Rule, Node, str], Number | None]:
        """The warnings that a list may keep, each with how far its rule may stay from holding."""
        standing: dict[tuple[Rule, Node, str], Number | None] = {}
        for finding in findings(self.space.source):
            rule, holder, passed = finding
            lacks = is_shortfall(finding) and not rule.each and not is_lenient
            if not lacks or passed is None:
                distance = gap(finding)
                is_measured = (
                    isinstance(rule.test, Comparison)
                    and passed is False
                    and not isinstance(distance, float)
                )
                force = (
                    self.space.roster
                    if holder is holder.roster
                    else self.space.twin_of(holder.force)
                )
                standing[rule, force, holder.option.entry.id] = (
                    Fraction(distance) if is_measured else None
                )
        return standing

    def _binding(self) -> Iterator[tuple[Rule, list[Node]]]:
        """Errors must be mended. A list that is being completed must also gain no warning."""
        by_rule: dict[Rule, list[Node]] = {}
        for rule, holder in applications(self.space.roster):
            by_rule.setdefault(rule, []).append(holder)
        severities = ("error",) if self.space.goal.may_remove else ("error", "warning")
        for rule in sorted(by_rule, key=lambda rule: rule.each is not None):
            words = rule.text or rule.title or rule.id
            if severity_of(rule, self.space.source.army) in severities and self._heeds(
                rule.id, words
            ):
                yield rule, by_rule[rule]

    def _encode_rules(self) -> None:
        program = self.program
        for rule, holders in self._binding():
            if not program.propagate():
                continue
            # Holders that must meet the very same test share its rows.
            alike: dict[object, tuple[Node, list[Sum]]] = {}
            for holder in holders:
                count = (
                    self.count_of[holder.top] if holder.is_pick else self.present.get(holder, TRUE)
                )
                if program.range(count)[1] > 0:
                    key = (
                        holder
                        if _looks_inside(rule) or not holder.is_pick
                        else (holder.force, holder.slot, holder.option)
                    )
                    alike.setdefault(key, (holder, []))[1].append(count)
            tests: dict[object, tuple[Sum, Sum, list[Sum]]] = {}
            for holder, counts in alike.values():
                for excess, when in self._tests(rule, holder):
                    rows = program.as_row(excess), program.as_row(when)
                    tests.setdefault(rows, (excess, when, []))[2].extend(counts)
                    involved = self.involved.setdefault((rule.id, holder.force), set())
                    involved.update(excess.terms, *(count.terms for count in counts))
            for excess, when, counts in tests.values():
                count = total(counts)
                without = Sum(
                    {v: f for v, f in excess.terms.items() if v not in count.terms}, excess.constant
                )
                holds_when_absent = not count.constant and program.range(without)[1] <= 0
                program.demand(excess, when, *([] if holds_when_absent else [program.any(count)]))

    def _tests(self, rule: Rule, holder: Node) -> list[tuple[Sum, Sum]]:
        """Sums that must not be over 0, each with the condition under which that is so."""
        slack: Number | None = 0
        if severity_of(rule, self.space.source.army) == "warning":
            slack = self._warned.get((rule, holder.force, holder.option.entry.id), 0)
        if slack is None:
            return []
        parts = (*parts_of(rule.test), *parts_of(rule.when))
        if (
            holder.is_pick
            and _looks_inside(rule)
            and all(self._is_settled(part, holder) for part in parts)
        ):
            return [(TRUE, TRUE)] if self._rules_out(judge(rule, holder), slack) else []
        try:
            when = TRUE if rule.when is None else self.truth(rule.when, holder)
            if self.program.range(when)[1] == 0:
                return []
            if isinstance(rule.test, Comparison) and rule.test.op != "!=":
                excesses = [excess - slack for excess in self._excesses(rule.test, holder)]
            else:
                excesses = [self.truth(rule.test, holder).negated()]
        except _UndecidableError:
            is_new = holder.is_pick and not any(
                p.option is holder.option for p in self.space.source.all_picks()
            )
            return [(TRUE, TRUE)] if is_new and rule.severity == "error" else []
        return [(excess, when) for excess in excesses if self.program.range(excess)[1] > 0]

    @staticmethod
    def _rules_out(finding: Finding | None, slack: Number) -> bool:
        return (
            finding is not None and finding.passed is False and (not slack or gap(finding) > slack)
        )

    @staticmethod
    def _is_settled(part: Query | Figure | Fact, holder: Node) -> bool:
        """Whether a part of a rule is the same in every answer that has its holder."""
        if isinstance(part, Query):
            scope = scopes.find_scope(part.scope, holder)
            return scope is None or scope[0].is_pick
        return not isinstance(part, Fact) or part.kind != "ready"

    def _excesses(self, test: Comparison, holder: Node) -> list[Sum]:
        difference = self.value(test.left, holder) - self.value(test.right, holder)
        over = [difference] * (test.op not in (">=", ">")) + [difference * -1] * (
            test.op not in ("<=", "<")
        )
        return [excess.scaled() + 1 for excess in over] if test.op in ("<", ">") else over

    def truth(self, condition: Condition, holder: Node) -> Sum:
        program = self.program
        if isinstance(condition, Comparison):
            truth = program.all(
                [program.at_most_zero(e) for e in self._excesses(condition, holder)]
            )
            return truth.negated() if condition.op == "!=" else truth
        if isinstance(condition, Logic):
            count = total(self.truth(part, holder) for part in condition.parts)
            return program.all(
                [
                    program.at_most_zero(count * -1 + condition.least),
                    program.at_most_zero(count - condition.most),
                ]
            )
        if condition.kind == "ready":
            return self._is_ready(holder.force)
        answer = holds(condition, holder)
        if answer is None:
            raise _UndecidableError
        return Sum(constant=int(answer))

    def _is_ready(self, force: Node) -> Sum:
        program, matches = self.program, []
        everything = total(self.count_of[node] for node in force.children)
        for ready in ready_for(force):
            enough = [program.at_most_zero(everything - sum(count for _, _, count in ready.picks))]
            for slot, entry, count in ready.picks:
                held = (
                    self.count_of[n]
                    for n in force.children
                    if (n.slot, n.option.entry.id) == (slot, entry)
                )
                enough.append(program.at_most_zero(total(held) * -1 + count))
            matches.append(program.all(enough))
        return program.any(total(matches))

    def value(self, value: Value, holder: Node) -> Sum:
        if isinstance(value, Figure) or (
            isinstance(value, Query) and self._is_settled(value, holder)
        ):
            return Sum(constant=_known(value_of(value, holder)))
        if isinstance(value, Query):
            key = value, scopes.bound_filter(value, holder), scopes.find_scope(value.scope, holder)
            if key not in self._sums:
                self._sums[key] = self._measure(value, scopes.counted(value, holder))
            return self._sums[key]
        left, right = (
            self.program.reduced(self.value(side, holder)) for side in (value.left, value.right)
        )
        if value.op in ("+", "-"):
            return left + right if value.op == "+" else left - right
        if value.op in ("*", "%") and not (left.terms and right.terms):
            product = right * left.constant if right.terms else left * right.constant
            return product * Fraction(1, 100) if value.op == "%" else product
        if right.terms or not right.constant:
            raise NotLinearError
        quotient = left * (1 / Fraction(right.constant))
        if value.op == "/":
            return quotient
        return (
            self.program.floor(quotient)
            if value.op == "floor"
            else self.program.floor(quotient * -1) * -1
        )

    def _measure(self, query: Query, nodes: list[Node]) -> Sum:
        program = self.program
        if query.measure == "forces":
            return total(self.present[force] for force in nodes)
        if query.measure in ("count", "cost", "sum"):
            # Of an unknown cost, the known part: a list that keeps one is at best unverified.
            return program.reduced(
                total(self.count_of[n.top] * known_part(share_of(query, n)) for n in nodes)
            )
        if query.measure == "highest":
            levels = [
                (_known(stat_of(node, query.field)), self.count_of[node.top]) for node in nodes
            ]
            steps = sorted({0, *(level for level, _ in levels)})
            if steps[0] < 0:
                raise NotLinearError
            return total(
                program.any(total(count for level, count in levels if level >= step))
                * (step - below)
                for below, step in pairwise(steps)
            )
        by_entry: dict[str, list[Sum]] = {}
        for node in nodes:
            by_entry.setdefault(node.option.entry.id, []).append(
                self.count_of[node.top] * node.number
            )
        counts = [total(parts) for parts in by_entry.values()]
        if query.measure == "kinds":
            return total(map(program.any, counts))
        most = Sum()
        for count in counts:
            most = program.least_of(most * -1, count * -1) * -1
        return most

    def _unspent(self) -> Sum | None:
        """As the engine has it: under the forces' budgets or the list's limit, whichever binds."""
        roster, bounds = self.space.roster, []
        budgets = [force.spec.type.budget for force in roster.forces]
        try:
            if budgets and all(budgets):
                allowed = [
                    (self.value(b, force), self.present[force])
                    for b, force in zip(budgets, roster.forces, strict=True)
                    if b
                ]
                fixed = ((budget, budget.constant, present) for budget, present in allowed)
                bounds.append(total(b - c + present * c for b, c, present in fixed) - self.points)
        except _UndecidableError:
            pass
        if (limit := cost_limit(roster, roster.catalog.points)) is not None:
            bounds.append(self.points * -1 + limit)
        return self.program.least_of(*bounds) if len(bounds) == 2 else next(iter(bounds), None)

    @property
    def edits(self) -> Sum:
        space = self.space
        dropped = (
            self.present[f].negated() for f, o in space.origins.items() if o and not o.children
        )
        made = (count * item.edits for item, count in zip(space.items, self.counts, strict=True))
        return total([*made, *self.removed.values(), *dropped])
