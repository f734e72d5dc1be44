"""What wounding attacks do to a target.

Mean damage divided by wounds is not models slain: two hits of damage 2 slay one model of 3 wounds,
and waste a point. So this keeps the chance of each number of wounds that the target has lost. That
number tells which model is next and how hurt it is, since models take damage in a fixed order.

A `Step` moves those chances on by one wounding attack. A weapon's attacks come in stages that are
resolved in turn, such as ordinary wounds and then devastating ones. Its `Volley` has a step for
each stage, and the joint chance of each number of attacks in them.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

from armybuilder.model.targets import NO_ROLL
from armybuilder.odds.dice import NEGLIGIBLE, Distribution, maybe, repeated
from armybuilder.odds.profiles import Defender, TargetUnit

Losses: TypeAlias = list[float]  # the chance of each number of wounds lost, from 0
Step: TypeAlias = list[list[tuple[int, float]]]  # from each such number: the next, and its chance
# The counts of all the stages are the digits of one number in this base, so that they add as one.
STAGE = 1 << 16


class WorkingLine(NamedTuple):
    title: str
    mean: float
    words: str


class Volley(NamedTuple):
    counts: Distribution
    steps: Sequence[Step]
    working: Sequence[WorkingLine]
    rules: Sequence[str]  # the effects that it has applied
    holds_back: bool = False  # Its last stage waits until the unit's other weapons are resolved.


def after_ward(damage: Distribution, ward: int) -> Distribution:
    return damage if ward == NO_ROLL else repeated(maybe((ward - 1) / 6), damage)


def step_of(
    target: TargetUnit,
    damage: Distribution,
    chances: Mapping[Defender, float] = {},
    *,
    spills: bool,
) -> Step:
    """`chances` has how likely the attack is to hurt each group, where that is not certain."""
    key = (*damage.items(), *chances.items(), spills)
    if key not in target.steps:
        taken = {group: after_ward(damage, group.ward) for group in target.groups}
        step: Step = []
        for lost, (group, end) in enumerate(target.ends):
            chance, limit = chances.get(group, 1.0), target.wounds if spills else end
            moves = {lost: 1 - chance} if chance < 1 else {}
            for points, likelihood in taken[group].items() if chance else ():
                after = min(lost + points, limit)
                moves[after] = moves.get(after, 0.0) + chance * likelihood
            step.append(list(moves.items()))
        target.steps[key] = [*step, [(target.wounds, 1.0)]]
    return target.steps[key]


def _moved(losses: Losses, step: Step) -> Losses:
    after = [0.0] * len(losses)
    for chance, moves in zip(losses, step, strict=True):
        if chance > NEGLIGIBLE:
            for lost, likelihood in moves:
                after[lost] += chance * likelihood
    return after


def _plus(one: Losses, other: Losses, weight: float = 1.0) -> Losses:
    return [a + weight * b for a, b in zip(one, other, strict=True)]


def _resolved(losses: Losses, volley: Volley, meanwhile: Callable[[Losses], Losses]) -> Losses:
    """`meanwhile` is what happens before the last stage of a volley that has several."""
    powers = [losses]  # after each number of attacks of the first stage
    for _ in range(max(count % STAGE for count in volley.counts)):
        powers.append(_moved(powers[-1], volley.steps[0]))

    def through(stage: int, counts: Distribution) -> Losses:
        total = [0.0] * len(losses)
        if not stage:
            for count, chance in counts.items():
                total = _plus(total, powers[count], chance)
            return total
        earlier: dict[int, Distribution] = {}
        for count, chance in counts.items():
            own, rest = divmod(count, STAGE**stage)
            earlier.setdefault(own, {})[rest] = chance
        # As in Horner's rule, what is added for n attacks is moved n times by the end.
        for own in range(max(earlier), -1, -1):
            total = _moved(total, volley.steps[stage])
            if own in earlier:
                before = through(stage - 1, earlier[own])
                total = _plus(total, meanwhile(before) if stage == last else before)
        return total

    last = len(volley.steps) - 1
    return through(last, volley.counts)


def after_volleys(losses: Losses, volleys: Sequence[Volley]) -> Losses:
    for place, volley in enumerate(volleys):
        if volley.holds_back:
            later = volleys[place + 1 :]
            meanwhile: Callable[[Losses], Losses] = partial(after_volleys, volleys=later)
            if any(other.holds_back for other in later):
                # As a step it is worked out once, and not again within each count of each volley.
                meanwhile = partial(_moved, step=_as_step(meanwhile, len(losses)))
            return _resolved(losses, volley, meanwhile)
        losses = _resolved(losses, volley, lambda unchanged: unchanged)
    return losses


def _as_step(change: Callable[[Losses], Losses], size: int) -> Step:
    starts = ([float(lost == start) for lost in range(size)] for start in range(size))
    return [[(lost, p) for lost, p in enumerate(change(start)) if p] for start in starts]


def unhurt(target: TargetUnit) -> Losses:
    return [1.0] + [0.0] * target.wounds


def mean_lost(losses: Losses) -> float:
    return sum(lost * chance for lost, chance in enumerate(losses))


def slain(losses: Losses, target: TargetUnit) -> list[float]:
    """The chance of each number of models slain, from 0."""
    falls, chances = {end for _, end in target.ends}, [0.0]
    for lost, chance in enumerate(losses):
        if lost in falls:
            chances.append(0.0)
        chances[-1] += chance
    return chances


def attacks_to_destroy(volley: Volley, target: TargetUnit) -> float | None:
    """On average, for a volley of one attack that is made again and again. None is never."""
    step = _as_step(partial(after_volleys, volleys=[volley]), target.wounds + 1)
    needed = [0.0] * (target.wounds + 1)
    for lost in reversed(range(target.wounds)):
        onward = [(after, chance) for after, chance in step[lost] if after > lost]
        if not onward:
            return None
        later = sum(chance * needed[after] for after, chance in onward)
        needed[lost] = (1 + later) / sum(chance for _, chance in onward)
    return needed[0]
