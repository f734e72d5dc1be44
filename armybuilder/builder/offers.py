"""Offers: what can be added to a list as it stands. Each is tried only when it is asked about."""

from __future__ import annotations

from collections.abc import Container, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from armybuilder.builder import edits
from armybuilder.builder.adjustments import is_setting
from armybuilder.builder.appraisal import Judgement, is_over_a_limit, judged
from armybuilder.builder.count_limits import count_bounds, count_held
from armybuilder.builder.destinations import is_offered, lacks_place
from armybuilder.builder.displacement import displaced, has_rivals
from armybuilder.builder.history import Version
from armybuilder.builder.list_tree import Outcome
from armybuilder.builder.outcomes import applied, on_one_copy
from armybuilder.engine.assembly import unchosen_node
from armybuilder.engine.checker import severity_of
from armybuilder.engine.findings import Finding, is_shortfall, judge
from armybuilder.engine.messages import forecast, message_of
from armybuilder.engine.modifiers import unchosen_pick
from armybuilder.engine.offered import HIDDEN, NOT_OFFERED, has_slot
from armybuilder.engine.resolver import resolve, written_name
from armybuilder.engine.roster import ForceNode, Node, PickNode
from armybuilder.engine.rule_batches import each_rules
from armybuilder.engine.trials import Trial
from armybuilder.model.catalog import Slot
from armybuilder.model.lazy import once
from armybuilder.model.numbers import UNKNOWN, Amount, Number, Unknown, known
from armybuilder.model.options import Option
from armybuilder.model.report import InputError
from armybuilder.model.rules import Comparison, Figure, Filter, queries_in, slot_tag


class Objection(NamedTuple):
    """Why an offer is blocked, or what it would bring a warning for."""

    rule: str
    message: str


class _Attempt:
    """An edit, made on a copy of the list. Its rules are judged only when that is asked for."""

    def __init__(self, version: Version, edit: edits.Edit, displaced: PickNode | None) -> None:
        self.edit, self.displaced, self._version = edit, displaced, version
        self.is_over_a_limit = False
        self._refusal: Objection | None = None
        self._begun: tuple[Outcome, Trial] | None = None
        with self._noting_refusal():
            outcome = applied(edit, version.roster, version.library)
            trial = Trial(version.baseline, outcome.army)
            self._begun, self.is_over_a_limit = (outcome, trial), is_over_a_limit(trial)

    @contextmanager
    def _noting_refusal(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:  # such as data whose compulsory parts never end
            cause = error.problems[0]
            self._refusal = Objection(cause.rule, cause.message)

    @once
    def judgement(self) -> Judgement:
        judgement = Judgement(UNKNOWN, [], [], [])
        if self._begun:
            with self._noting_refusal():
                judgement = judged(self._version.baseline, *self._begun)
        return judgement

    @property
    def refusal(self) -> Objection | None:
        """Why the edit cannot be made, or cannot be judged."""
        _ = self.judgement
        return self._refusal


class Offer:
    """One thing that can be taken, with the edit that takes it."""

    def __init__(
        self, version: Version, parent: Node, option: Option, slot: Slot | None, *, every_copy: bool
    ) -> None:
        """Of a pick with several copies, it changes just one, unless it is for `every_copy`."""
        self.version, self.parent, self.option = version, parent, option
        self._slot, self._every_copy = slot, every_copy
        self._replaced: PickNode | None = None

    def __repr__(self) -> str:
        return f"Offer({self.name!r})"

    @property
    def name(self) -> str:
        return self.option.name

    @property
    def slot(self) -> str:
        return self._slot.id if self._slot else ""

    @property
    def group(self) -> str:
        groups = self.option.groups
        return self._slot.name if self._slot else groups[-1].name if groups else "Options"

    @property
    def to(self) -> str | None:
        """The id of the force or pick that it goes to. None: it starts a new force."""
        return self.parent.id if self.parent.id in self.version.roster.by_id else None

    @property
    def held(self) -> int:
        """How many are there already."""
        if isinstance(self.parent, PickNode):
            return count_held(self.parent, self.option)
        picks = self.parent.children
        return sum(p.number for p in picks if p.option is self.option and p.slot == self.slot)

    @property
    def is_yes_or_no(self) -> bool:
        """Whether at most one may be had, by a limit of any scope, as for an army's general."""
        if self.most or self.option.entry.is_model:
            return self.most == 1
        parts = (self.option, *self.option.groups)
        tests = (rule.test for part in parts for rule in part.rules)
        limits = (t.right for t in tests if isinstance(t, Comparison) and t.op == "<=")
        return any(isinstance(most, Figure) and most.value == 1 for most in limits) or (
            not self.option.info and not any(self.option.costs.values()) and not self.option.members
        )

    @property
    def least(self) -> int:
        return count_bounds(self.parent, self.option)[0]

    @property
    def most(self) -> int | None:
        return count_bounds(self.parent, self.option)[1]

    @once
    def hidden(self) -> bool:
        return not is_offered(self.parent, self.option)

    @property
    def edit(self) -> edits.Edit:
        """It is found without a trial where it can only add."""
        may_swap = self._replaced or has_rivals(self.parent, self.option)
        return self._tried.edit if may_swap else self._on_its_copies(self._addition)

    @property
    def price(self) -> Amount:
        return self._tried.judgement.price

    @property
    def points(self) -> Number | None:
        """The change in the list's main cost. None when that is unknown."""
        return known(self.price)

    @property
    def swaps(self) -> str | None:
        """The name of the option that it takes the place of, in a group that is full."""
        return self._tried.displaced.name if self._tried.displaced else None

    @property
    def is_blocked(self) -> bool:
        """Quicker than `blocked`, since it puts nothing into words and may stop at the price."""
        if self.hidden or (isinstance(self.parent, ForceNode) and self._added.is_over_a_limit):
            return True
        return bool(self._tried.refusal or self._tried.judgement.broken)

    @once
    def blocked(self) -> Objection | None:
        if self.hidden:
            unchosen = unchosen_pick(self.parent, self.option)
            rule = NOT_OFFERED if lacks_place(self.parent, self.option) else HIDDEN
            return Objection(rule.id, message_of(Finding(rule, unchosen, False)))
        return self._tried.refusal or self._first(self._tried.judgement.broken)

    @property
    def caution(self) -> Objection | None:
        """The warning that it would bring, or the rule that it would leave unchecked."""
        return None if self.is_blocked else self._first(self._tried.judgement.cautions)

    @property
    def drawback(self) -> Objection | None:
        """Its caution, unless that is for something still to be added, or for its unknown price."""
        cautions = () if self.is_blocked else self._tried.judgement.cautions
        if isinstance(self.price, Unknown):
            cautions = [finding for finding in cautions if finding.passed is not None]
        return self._first([finding for finding in cautions if not is_shortfall(finding)])

    @property
    def needs(self) -> tuple[Objection, ...]:
        """What the new pick or force would itself still lack."""
        needs = self._tried.judgement.needs
        return tuple(Objection(finding.rule.id, message_of(finding)) for finding in needs)

    def previewed(self) -> Node | None:
        """What it would add, as that would stand in the list."""
        outcome = applied(self.edit, self.version.roster, self.version.library)
        return resolve(outcome.army, self.version.roster).by_id.get(outcome.subject)

    @property
    def written(self) -> str:
        return written_name(self.option, self.parent.offers)

    def _first(self, findings: list[Finding]) -> Objection | None:
        """The objection to show: that of the rule nearest to the pick, which says most about it."""
        if not findings:
            return None
        finding = min(
            findings,
            key=lambda f: (f.holder.option is not self.option, not isinstance(f.holder, PickNode)),
        )
        return Objection(finding.rule.id, forecast(finding))

    def _on_its_copies(self, edit: edits.Edit) -> edits.Edit:
        return edit if self._every_copy else on_one_copy(self.parent, edit)

    def _try(self, edit: edits.Edit, displaced: PickNode | None = None) -> _Attempt:
        return _Attempt(self.version, self._on_its_copies(edit), displaced)

    @property
    def blocked_as_addition(self) -> Objection | None:
        """What would block it if nothing made room."""
        return self._first(self._added.judgement.broken) if self.swaps else self.blocked

    @property
    def price_as_addition(self) -> Amount:
        return self._added.judgement.price

    @property
    def _addition(self) -> edits.Edit:
        if self.to is None:
            assert isinstance(self.parent, ForceNode)
            first = edits.Add(self.written, slot=self.slot)
            return edits.AddForce(self.parent.spec.type.id, first=first)
        return edits.Add(self.written, to=self.to, slot=self.slot)

    @once
    def _added(self) -> _Attempt:
        return self._try(self._addition)

    @once
    def _tried(self) -> _Attempt:
        tried = self._added
        other = self._replaced or displaced(self.parent, self.option, tried.judgement)
        return self._try(edits.Swap(other.id, edits.Add(self.written)), other) if other else tried

    @once
    def as_swap(self) -> Offer | None:
        """Where a setting of the army may have several choices: this one in place of the last."""
        parent, groups = self.parent, self.option.groups
        if not is_setting(parent) or not groups or self.held or self.is_blocked or self.swaps:
            return None
        held = [child for child in parent.children if groups[-1] in child.option.groups]
        if not held or not count_bounds(parent, groups[-1])[0]:
            return None
        swap = Offer(self.version, parent, self.option, None, every_copy=self._every_copy)
        swap._replaced = held[-1]
        return None if swap.is_blocked else swap

    @property
    def can_join(self) -> bool:
        """False when nothing but another leader or another kind of force would let it in."""
        force, option = self.parent, self.option
        if not isinstance(force, ForceNode):
            return True
        kind = force.spec.type
        leaders = {slot_tag(p.slot) for p in force.children if kind.slot(p.slot).single}
        unchosen = unchosen_node(force, option, self.slot)
        return has_slot(force, option) and not any(
            all(_counts_only(q.match, leaders) for q in queries_in(r.test) + queries_in(r.when))
            and severity_of(r, force.roster.army) == "error"
            and (finding := judge(r, unchosen))
            and finding.passed is False
            for r in (each_rules(force.catalog, kind, unchosen.tags) if leaders else ())
        )


def _counts_only(match: Filter, tags: set[str]) -> bool:
    if match.op == "all":
        return any(_counts_only(part, tags) for part in match.parts)
    return match.op == "has" and match.tag in tags


def offers_to(
    version: Version, parent: Node, *, every_copy: bool = False, besides: Container[Option] = ()
) -> Iterator[Offer]:
    """The hidden ones too, in the order of the data, `besides` those of some of a pick's groups."""
    if isinstance(parent, ForceNode):
        kind, catalog = parent.spec.type, parent.catalog
        for option, slot in catalog.placements(kind):
            if catalog.dialect.slots_follow_keywords and option.modifiers:
                slot = kind.slot(unchosen_pick(parent, option).slot)
            yield Offer(version, parent, option, slot, every_copy=every_copy)
    else:
        for option in parent.option.choices:
            if not option.groups or option.groups[-1] not in besides:
                yield Offer(version, parent, option, None, every_copy=every_copy)
