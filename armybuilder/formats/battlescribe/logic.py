"""Compiles constraints, conditions, repeats and modifiers to the model's rules."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element

from armybuilder.formats.battlescribe.documents import DEEPEST, flag, items
from armybuilder.model import rules
from armybuilder.model.numbers import Number, parse
from armybuilder.model.report import InputError
from armybuilder.model.rules import (
    EVERYTHING,
    Arithmetic,
    Comparison,
    Condition,
    Fact,
    Figure,
    Filter,
    Logic,
    Modifier,
    Query,
    Reach,
    Rule,
    Severity,
    Value,
    has,
)

KINDS = ("unit", "model", "upgrade", "mount", "crew", "unit-group")
_OPS = {
    "lessThan": "<",
    "greaterThan": ">",
    "equalTo": "==",
    "notEqualTo": "!=",
    "atLeast": ">=",
    "atMost": "<=",
}
_BOUNDS = {"min": ">=", "max": "<=", "exactly": "=="}
_SCOPES = {
    "self": "self",
    "parent": "parent",
    "force": "force",
    "roster": "list",
    "primary-catalogue": "force",
    "primary-category": "slot",
    "ancestor": "ancestor",
    "root-entry": "pick",
    "group": "group",
}
# New Recruit applies these after the others, wherever they are written.
_LATE = {
    "floor": 1,
    "ceil": 1,
    "replace": 2,
    "cumulative-add": 2,
    "cumulative-multiply": 2,
    "cumulative-power": 2,
}
_MODIFIERS = {
    *_LATE,
    "set",
    "increment",
    "decrement",
    "append",
    "prepend",
    "multiply",
    "exponent",
    "divide",
    "modulo",
    "power",
    "triangular",
    "add",
    "remove",
    "set-primary",
    "unset-primary",
}
_MESSAGES: dict[str, Severity] = {"error": "error", "warning": "warning", "info": "note"}
_FIELDS = {"name", "annotation", "page", "description", "hidden", "category"}
_IDLE_FIELDS = {"defaultAmount", "defaultSelectionEntryId", "readme"}  # of use to an editor only
_GATE_PARTS = {
    "conditions",
    "conditionGroups",
    "localConditionGroups",
    "repeats",
    "modifiers",
    "modifierGroups",
    "comment",
}
_NEVER = Logic((), 1, 1)


class Unsupported(Exception):
    """Data that uses a feature that the engine lacks. Its text names the feature."""


@lru_cache(maxsize=1 << 12)
def fixed(value: Number) -> Figure:
    return Figure(value)


@lru_cache(maxsize=1 << 15)
def _query(
    measure: rules.Measure,
    match: Filter,
    scope: str,
    field: str,
    deep: bool,
    forces: bool,
    per_copy: bool,
) -> Query:
    """Equal queries are one object, so that the engine works each out once."""
    return Query(measure, match, scope, field, deep, forces, per_copy)


def _number(element: Element, name: str = "value", default: str = "0") -> Number:
    number = parse(element.get(name) or default)
    if number is None:
        raise Unsupported(f'the {name} "{element.get(name, "")[:20]}" of a {element.tag}')
    return number


def _match(child: str) -> Filter:
    return EVERYTHING if child == "any" else has(f"kind:{child}" if child in KINDS else child)


def _unsupported(feature: object) -> Fact:
    return Fact("unsupported", str(feature))


class LogicCompiler:
    """`is_id` says whether a word is an id in the data; `costs` and `forces` go by id too."""

    def __init__(
        self, is_id: Callable[[str], bool], costs: dict[str, str], forces: set[str], source: str
    ) -> None:
        self._forces = forces
        self._is_id = is_id
        self._costs = costs
        self._source = source

    def _is_known(self, word: str) -> bool:
        """Data often refers to ids that were deleted, so only a plain word can be a new feature."""
        return any(map(str.isdigit, word)) or word in self._costs or self._is_id(word)

    def _scope(self, word: str) -> str:
        name = word.removesuffix("-self")
        if name in _SCOPES:
            return _SCOPES[name]
        kinds = name.split("-or-")
        if all(kind in KINDS for kind in kinds):
            return ("" if word != name else "^") + "|".join(f"kind:{kind}" for kind in kinds)
        if not self._is_known(word):
            raise Unsupported(f'the scope "{word}"')
        return word

    def _measured(
        self, element: Element, match: Filter, scope: str, per_copy: bool = False
    ) -> Value:
        field = element.get("field", "selections")
        if field == "selections" and match.tag in self._forces:
            field = "forces"  # real data asks after a kind of force in this way too
        if field.startswith("limit::"):
            return Figure(-1, "limit", field.removeprefix("limit::"))
        if field == "associations" or flag(element, "traverseAssociationGroup"):
            raise Unsupported("counting across attached units (associations)")
        measure: rules.Measure = (
            "count" if field == "selections" else "forces" if field == "forces" else "cost"
        )
        if measure == "cost" and not self._is_known(field):
            raise Unsupported(f'the field "{field}"')
        deep, forces = flag(element, "includeChildSelections"), flag(element, "includeChildForces")
        # Data counts a roster's forces, nested ones too, without setting the flag.
        forces |= (measure, scope) == ("forces", "list")
        return _query(
            measure, match, scope, field if measure == "cost" else "", deep, forces, per_copy
        )

    def _sides(self, element: Element) -> tuple[Value, Value]:
        """A condition's or a repeat's query, and the value that it is held against."""
        scope = self._scope(element.get("scope", "self"))
        value: Value = fixed(_number(element))
        if flag(element, "percentValue"):
            value = Arithmetic("%", value, self._measured(element, EVERYTHING, scope))
        return self._measured(element, _match(element.get("childId") or "any"), scope), value

    def _condition(self, element: Element) -> Condition:
        kind, child = element.get("type", ""), element.get("childId")
        try:
            if kind in ("instanceOf", "notInstanceOf"):
                test = Fact(
                    "is", match=_match(child or ""), scope=self._scope(element.get("scope", "self"))
                )
                return test if kind == "instanceOf" else rules.none_of(test)
            if kind in ("always", "never", "before"):
                return {"always": rules.all_of(), "never": _NEVER, "before": Fact("before")}[kind]
            if kind not in _OPS:
                raise Unsupported(f'the condition "{kind}"')
            if not child and element.get("field", "selections") in ("selections", "forces"):
                return _NEVER
            left, right = self._sides(element)
            return Comparison(left, _OPS[kind], right)
        except Unsupported as feature:
            return _unsupported(feature)

    def _local_group(self, element: Element, depth: int) -> Condition:
        try:
            outer = self._measured(element, EVERYTHING, self._scope(element.get("scope", "self")))
            if not isinstance(outer, Query) or element.get("type") not in _OPS:
                raise Unsupported(f'the local condition group "{element.get("type")}"')
            where = rules.all_of(*self._conditions(element, depth + 1))
            query = Query(
                outer.measure,
                EVERYTHING,
                outer.scope,
                outer.field,
                outer.deep,
                outer.child_forces,
                False,
                where,
            )
            return Comparison(query, _OPS[element.get("type", "")], fixed(_number(element)))
        except Unsupported as feature:
            return _unsupported(feature)

    def _group(self, element: Element, depth: int) -> Condition:
        parts, kind = self._conditions(element, depth + 1), element.get("type", "and")
        if kind == "count":
            least, most = (parse(element.get(end) or "") for end in ("min", "max"))
            return Logic(
                tuple(parts), int(least or 0), len(parts) if most is None or most < 0 else int(most)
            )
        if kind in ("and", "or"):
            return rules.any_of(*parts) if kind == "or" and parts else rules.all_of(*parts)
        return _unsupported(f'the condition group "{kind}"')

    def _conditions(self, element: Element, depth: int) -> list[Condition]:
        if depth > DEEPEST // 3:
            raise InputError.of("conditions are nested too deeply", "size-limit", self._source)
        parts: list[Condition] = []
        for wrapper in element:
            if wrapper.tag == "conditions":
                parts += map(self._condition, wrapper)
            elif wrapper.tag == "conditionGroups":
                parts += (self._group(group, depth) for group in wrapper)
            elif wrapper.tag == "localConditionGroups":
                parts += (self._local_group(group, depth) for group in wrapper)
            elif wrapper.tag not in _GATE_PARTS and len(wrapper):
                parts.append(_unsupported(f'"{wrapper.tag}" in a {element.tag}'))
        return parts

    def _repeats(self, element: Element) -> Value | None:
        total: Value | None = None
        for repeat in items(element, "repeats"):
            steps = Arithmetic("ceil" if flag(repeat, "roundUp") else "floor", *self._sides(repeat))
            times = Arithmetic("*", steps, fixed(_number(repeat, "repeats", "1")))
            total = Arithmetic("+", total, times) if total else times
        return total

    def _gated(
        self, element: Element, gates: tuple[Condition, ...], outer: Value | None, depth: int
    ) -> Iterator[tuple[Element, tuple[Condition, ...], Value | None]]:
        """Each modifier under an element, with the conditions and repeats of its groups too."""
        for wrapper in ("modifiers", "modifierGroups"):
            for inner in items(element, wrapper):
                conditions = (*gates, *self._conditions(inner, depth))
                try:
                    own = self._repeats(inner)
                except Unsupported as feature:
                    conditions, own = (*conditions, _unsupported(feature)), None
                times = Arithmetic("*", outer, own) if outer and own else outer or own
                if wrapper == "modifiers":
                    yield inner, conditions, times
                else:
                    yield from self._gated(inner, conditions, times, depth + 1)

    def modifiers(self, element: Element) -> tuple[tuple[Modifier, ...], tuple[Rule, ...]]:
        """An element's modifiers, and the rules that stand for those that raise a message."""
        found, messages = [], []
        for inner, conditions, times in self._gated(element, (), None, 0):
            op, field, value = inner.get("type", ""), inner.get("field", ""), inner.get("value", "")
            if field in _IDLE_FIELDS:
                continue
            if times and field in _MESSAGES:
                conditions = (*conditions, Comparison(times, ">", fixed(0)))
            try:
                reach = self._reach(inner)
                if op not in _MODIFIERS:
                    raise Unsupported(f'the modifier "{op}"')
                if field not in _FIELDS and field not in _MESSAGES and not self._is_known(field):
                    raise Unsupported(f'modifiers of "{field}"')
            except Unsupported as feature:
                conditions, reach = (*conditions, _unsupported(feature)), None
            if field in _MESSAGES:
                messages.append(self._message(field, value, conditions))
                continue
            when = rules.all_of(*conditions) if conditions else None
            position = int(parse(inner.get("position") or "0") or 0)
            texts = inner.get("join", " "), inner.get("arg", "")
            found.append(
                Modifier(
                    op,
                    field,
                    value,
                    when,
                    times,
                    *texts,
                    position,
                    inner.get("skipIfPresent", ""),
                    reach,
                )
            )
        return tuple(sorted(found, key=lambda modifier: _LATE.get(modifier.op, 0))), tuple(messages)

    def _message(self, field: str, text: str, conditions: tuple[Condition, ...]) -> Rule:
        message = text.replace("{this}", "{name}") if "{this}" in text else f"{{name}}: {text}"
        test = rules.none_of(rules.all_of(*conditions))
        return Rule(
            f"data-{field}", test, "{name}", message, source=self._source, severity=_MESSAGES[field]
        )

    def _reach(self, element: Element) -> Reach | None:
        scope, affects = element.get("scope") or "self", element.get("affects", "")
        if scope == "self" and affects in ("", "self"):
            return None
        path, profiles, type_name = affects.partition("profiles")
        words = [word for word in path.split(".") if word]
        if "group" in words:
            raise Unsupported("modifiers of attached units (associations)")
        info = type_name.removeprefix(".") or profiles or ("rules" if "rules" in words else "")
        ids = [w for w in words if w not in ("self", "entries", "forces", "recursive", "rules")]
        if len(ids) > 1 or (ids and ids[0] not in KINDS and not self._is_known(ids[0])):
            raise Unsupported(f'modifiers that affect "{affects}"')
        children, forces = "entries" in words, "forces" in words
        itself = "self" in words or not (children or forces)
        tag = _match(ids[0]).tag if ids else ""
        return Reach(self._scope(scope), itself, children, forces, "recursive" in words, tag, info)

    def constraints(
        self, element: Element, counts: str, *, by_path: bool = False, title: str = "{name}"
    ) -> Iterator[Rule]:
        """They count the id `counts` or, if `by_path` and not shared, one link's copies."""
        for inner in items(element, "constraints"):
            rule_id = inner.get("id", "constraint")
            try:
                yield self._constraint(inner, element, counts, by_path, title)
            except Unsupported as feature:
                yield Rule(rule_id, _unsupported(feature), title, source=self._source)
        for association in items(element, "associations"):
            if (parse(association.get("min") or "0") or 0) > 0:
                yield Rule(
                    "association",
                    _unsupported("attaching units (associations)"),
                    title,
                    source=self._source,
                )

    def _constraint(
        self, element: Element, owner: Element, counts: str, by_path: bool, title: str
    ) -> Rule:
        kind, field = element.get("type", ""), element.get("field", "selections")
        if kind not in _BOUNDS:
            raise Unsupported(f'the constraint "{kind}"')
        scope = self._scope(element.get("scope", "parent"))
        match = rules.same("path") if by_path and not flag(element, "shared", True) else has(counts)
        is_force = owner.tag.startswith("forceEntry")
        if child := element.get("childId"):
            match = _match(child)
        elif (is_force and field != "forces") or (
            scope in ("self", counts) and owner.tag == "selectionEntry"
        ):
            match, title = EVERYTHING, "its contents"
        if is_force and field != "forces" and scope == "parent":
            scope = "self"
        if not by_path and not is_force and scope == "self":
            scope = "parent"  # a category holds nothing itself
        key = element.get("id", "")
        bound: Value = Figure(_number(element), "adjusted", key)
        when: Condition | None = (
            None if flag(element, "negative") else Comparison(bound, "!=", fixed(-1))
        )
        if scope not in _SCOPES.values():  # outside the scope that it names, it limits nothing
            when = rules.all_of(Fact("is", scope=scope), *filter(None, [when]))
        unit = self._costs.get(field.removeprefix("limit::"), "")
        if field.startswith("limit::"):
            limit = self._measured(element, match, scope)
            counted: Value = _query(
                "cost", match, scope, field.removeprefix("limit::"), True, True, False
            )
            if flag(element, "percentValue"):
                bound = Arithmetic("%", bound, limit)
                when = rules.all_of(Comparison(limit, ">=", fixed(0)), *filter(None, [when]))
            else:
                counted = limit
        else:
            counted = self._measured(element, match, scope, per_copy=True)
            if flag(element, "percentValue"):
                bound = Arithmetic(
                    "%", bound, self._measured(element, EVERYTHING, scope, per_copy=True)
                )
        amount = f"{{left}} {unit} of {title}" if unit else f"{{left}} × {title}"
        if title == "its contents":
            amount, title = f"{{left}} {unit or 'selections'}", unit or "Selections"
        demand = {"min": "needs at least", "max": "may have at most", "exactly": "needs exactly"}[
            kind
        ]
        message = element.get("message") or f"{{scope}} has {amount}, but {demand} {{right}}"
        test = Comparison(counted, _BOUNDS[kind], bound)
        return Rule(key or kind, test, title, message, source=self._source, when=when)
