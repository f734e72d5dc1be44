"""Rules as data: filters choose picks, queries measure them, conditions compare the measures.

Nodes compare by identity, which makes them cheap keys for the engine's memos.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, TypeAlias

from armybuilder.model.numbers import Amount

Severity: TypeAlias = Literal["error", "warning", "unchecked", "note"]

# A pick carries a set of tags: its entry's id, its groups, its keywords, and these.
TOP_LEVEL = "top-level:"


def slot_tag(slot: str) -> str:
    return f"slot:{slot}"


def path_tag(path: str) -> str:
    return f"path:{path}"


@dataclass(frozen=True, eq=False)
class Filter:
    """Chooses picks by tag.

    `same` takes what the holder has: its "entry", its "path", or its keyword of the kind `tag`.
    """

    op: Literal["has", "same", "all", "any", "not"]
    tag: str = ""
    parts: tuple[Filter, ...] = ()
    relative: bool = False


@lru_cache(maxsize=1 << 16)
def has(tag: str) -> Filter:
    return Filter("has", tag)


@lru_cache(maxsize=256)
def same(kind: str) -> Filter:
    return Filter("same", kind, relative=True)


@lru_cache(maxsize=1 << 14)
def combined(op: Literal["all", "any", "not"], *parts: Filter) -> Filter:
    return Filter(op, parts=parts, relative=any(part.relative for part in parts))


EVERYTHING = combined("all")
Measure: TypeAlias = Literal["count", "forces", "cost", "sum", "highest", "kinds", "copies"]


@dataclass(frozen=True, eq=False)
class Query:
    """Measures the matching picks within a scope, as seen from a holder.

    A scope is self, parent, pick (the top-level one), slot, force, list, ancestor, or a tag, which
    means the nearest of the holder and its ancestors with that tag. Tags may be joined by
    "|", and a leading "^" looks above the holder first.
    """

    measure: Measure
    match: Filter
    scope: str
    field: str = ""  # the cost or stat that is measured
    deep: bool = True
    child_forces: bool = True
    per_copy: bool = True  # within a pick of several copies, measure one of them
    where: Condition | None = None  # a further test, with each match as its holder


@dataclass(frozen=True, eq=False)
class Figure:
    """A number that is looked up, not measured.

    It is `value` itself, a "limit" of the list, the holder's "own" stat, the copies of it
    "owned", or a bound that modifiers may have "adjusted". `value` stands in for a missing one.
    """

    value: Amount
    origin: Literal["fixed", "limit", "own", "owned", "adjusted"] = "fixed"
    key: str = ""


@dataclass(frozen=True, eq=False)
class Arithmetic:
    """`left op right`. "%" is "left percent of right"; floor and ceil round left / right."""

    op: Literal["+", "-", "*", "/", "%", "floor", "ceil"]
    left: Value
    right: Value


Value: TypeAlias = Query | Figure | Arithmetic


@dataclass(frozen=True, eq=False)
class Comparison:
    left: Value
    op: str
    right: Value


@dataclass(frozen=True, eq=False)
class Logic:
    """Holds when between `least` and `most` of its parts do, which covers and, or and not."""

    parts: tuple[Condition, ...]
    least: int
    most: int


@dataclass(frozen=True, eq=False)
class Fact:
    """A plain question.

    "is": the scope itself matches. "limited": the list limits `key`. "ready": the force is a
    ready one. "before": the pick comes before the one that asks. "shown": it is not hidden.
    "unsupported": nobody can say.
    """

    kind: Literal["is", "limited", "ready", "before", "shown", "unsupported"]
    key: str = ""
    match: Filter = EVERYTHING
    scope: str = "self"


Condition: TypeAlias = Comparison | Logic | Fact


def all_of(*parts: Condition) -> Condition:
    return parts[0] if len(parts) == 1 else Logic(parts, len(parts), len(parts))


def any_of(*parts: Condition) -> Condition:
    return parts[0] if len(parts) == 1 else Logic(parts, 1, len(parts))


def none_of(*parts: Condition) -> Condition:
    return Logic(parts, 0, 0)


@dataclass(frozen=True, eq=False)
class Rule:
    """Something that must hold: once `per` list or force, for `each` matching pick, or, when an
    entry carries it, wherever that entry is on offer."""

    id: str
    test: Condition
    title: str = ""
    message: str = ""
    text: str = ""
    source: str = ""
    severity: Severity = "error"
    when: Condition | None = None
    each: Filter | None = None
    per: Literal["list", "force"] = "force"
    force_type: str = ""
    may_demand: bool = False  # it can fail for an option that is not chosen, whatever its test


@dataclass(frozen=True, eq=False)
class Reach:
    """The picks, or their profiles, that a modifier changes in place of its holder."""

    scope: str = "self"
    itself: bool = True
    children: bool = False
    forces: bool = False
    recursive: bool = False
    tag: str = ""
    info: str = ""  # "rules", or the name of a profile type


@dataclass(frozen=True, eq=False)
class Modifier:
    """Changes a cost, a limit, a name, a keyword or a stat while its condition holds."""

    op: str
    field: str
    value: Amount | str
    when: Condition | None = None
    times: Value | None = None
    join: str = " "
    argument: str = ""
    position: int = 0
    unless_present: str = ""
    reach: Reach | None = None


def parts_of(whole: Condition | Value | None) -> list[Query | Figure | Fact]:
    """The leaves of an expression, from left to right."""
    if isinstance(whole, Comparison | Arithmetic):
        return parts_of(whole.left) + parts_of(whole.right)
    if isinstance(whole, Logic):
        return [leaf for part in whole.parts for leaf in parts_of(part)]
    return [] if whole is None else [whole]


@lru_cache(maxsize=1 << 14)
def queries_in(whole: Condition | Value | None) -> tuple[Query, ...]:
    return tuple(part for part in parts_of(whole) if isinstance(part, Query))
