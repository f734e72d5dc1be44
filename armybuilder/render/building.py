"""What the building commands print: the status after an edit, the choices, and the explanation."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from click import style

from armybuilder.engine.check import Checked
from armybuilder.engine.evaluate import unspent
from armybuilder.engine.findings import findings
from armybuilder.engine.roster import Node
from armybuilder.engine.titles import force_title, sentence_case
from armybuilder.engine.wording import is_shortfall, tally
from armybuilder.engine.working import working
from armybuilder.model.numbers import Unknown, compare, show
from armybuilder.render.report_json import figure
from armybuilder.render.summary import summarise
from armybuilder.render.terminal import coloured, row
from armybuilder.render.text import wrap

if TYPE_CHECKING:
    from armybuilder.formats.schemas import RuleJson
    from armybuilder.solve.choices import Choice

MOST_SHOWN = 8


def points_left(node: Node) -> str:
    left = unspent(node)
    if left is None or isinstance(left, Unknown):
        return ""
    return f"{show(-left)} over" if compare(left, "<", 0) else f"{show(left)} left"


def status_lines(checked: Checked, width: int) -> Iterator[str]:
    summary, roster = summarise(checked), checked.roster
    for number, force in enumerate(summary.forces, 1):
        slots = [f"{s.slot.name} {s.used}" for s in force.slots if s.used != "0"]
        cost = ", ".join(filter(None, [force.cost, points_left(force.node)]))
        parts = filter(None, [cost, ", ".join(slots) or "empty"])
        yield from wrap(f"{number}. {force.title}: {'; '.join(parts)}", width, "  ")
    if any(limit.kind == "cost" for limit in roster.army.all_limits):
        totals = [f"{name}: {total}" for name, total in summary.totals]
        yield from wrap("; ".join(totals), width, "  ")
    pairs = zip(checked.report.problems, checked.findings, strict=True)
    serious = [(problem, finding) for problem, finding in pairs if problem.severity != "note"]
    for problem, finding in serious[:MOST_SHOWN]:
        is_need = problem.rule == "empty-list" or (
            finding and finding.passed is False and is_shortfall(finding)
        )
        kind = "Still needed" if is_need else problem.severity.capitalize()
        yield from wrap(f"{kind}: {problem.message} [{problem.rule}]", width, "  ")
    if len(serious) > MOST_SHOWN:
        yield f"  and {len(serious) - MOST_SHOWN} more; `armybuilder check` lists them"
    yield f"  The list is {coloured(summary.verdict)}."


def applied_rules(checked: Checked) -> Iterator[tuple[Node, RuleJson]]:
    """Every rule that applied, with the force or list that it applied to."""
    for finding in findings(checked.roster, passed_too=True):
        if finding.rule.severity != "note":
            summary, lines = tally(finding), list(working(finding))
            rule: RuleJson = {
                "rule": finding.rule.id,
                "passed": finding.passed,
                "summary": summary,
                "working": lines,
            }
            yield finding.holder.force, rule


def explanation_lines(checked: Checked, width: int) -> Iterator[str]:
    marks = {True: style("ok  ", fg="green"), False: style("FAIL", fg="red"), None: "?   "}
    by_force: dict[Node, list[RuleJson]] = {}
    for force, rule in applied_rules(checked):
        if rule not in by_force.setdefault(force, []):
            by_force[force].append(rule)
    for force, rules in by_force.items():
        yield style(wrap(sentence_case(force_title(force)), 0)[0], bold=True)
        for rule in rules:
            first, *rest = wrap(f"{rule['summary']} [{rule['rule']}]", width, " " * 7)
            yield from (f"  {marks[rule['passed']]} {first[7:]}", *rest)
            for line in rule["working"]:
                yield from wrap(line, width, " " * 9)


class Menu(NamedTuple):
    """The choices in one place. `number` is None for a force that is not in the list yet."""

    title: str
    number: int | None
    left: str
    choices: list[Choice]


def _by_heading(choices: Iterable[Choice]) -> dict[str, list[Choice]]:
    headings: dict[str, list[Choice]] = {}
    for choice in choices:
        groups = choice.option.groups
        heading = choice.slot.name if choice.slot else groups[-1].name if groups else "Options"
        headings.setdefault(heading, []).append(choice)
    return headings


def menu_lines(menus: list[Menu], width: int) -> Iterator[str]:
    for menu in menus:
        title = f"{menu.number}. {menu.title}" if menu.number else menu.title
        yield from row(title, menu.left, width, bold=True)
        if not menu.choices:
            yield "  Nothing more can be added."
        for heading, choices in _by_heading(menu.choices).items():
            yield from wrap(heading, width, "  ")
            for choice in sorted(choices, key=lambda choice: choice.blocked is not None):
                cost = "" if choice.cost == 0 else show(choice.cost)
                lines = row(choice.option.name, cost, width, "    ")
                if note := choice.blocked or choice.caution:
                    word = "blocked" if choice.blocked else "but"
                    lines += wrap(f"{word}: {note.message} [{note.rule}]", width, "      ")
                yield from (style(line, dim=bool(choice.blocked)) for line in lines)


def menus_json(menus: list[Menu]) -> dict[str, Any]:
    return {
        "options": [
            {
                "force": menu.number,
                "place": menu.title,
                "slot": choice.slot.id if choice.slot else None,
                "name": choice.pick.name,
                "points": figure(choice.cost),
                "blocked": choice.blocked and choice.blocked._asdict(),
                "caution": choice.caution and choice.caution._asdict(),
            }
            for menu in menus
            for choice in menu.choices
        ]
    }
