"""What a check finds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

from armybuilder.model.help import Help
from armybuilder.model.numbers import Number
from armybuilder.model.rules import Severity

Verdict: TypeAlias = Literal["legal", "illegal", "unreadable", "unverified"]

OURS = "armybuilder"  # the source of a problem that comes of no game's rules
# In order of precedence over several lists.
EXIT_CODES: dict[Verdict, int] = {"unreadable": 2, "illegal": 1, "unverified": 3, "legal": 0}


@dataclass(frozen=True)
class Problem:
    """One finding. `file` is set only when it lies in another file than the list."""

    rule: str
    severity: Severity
    message: str
    line: int | None = None
    source: str = ""
    working: tuple[str, ...] = ()
    rule_text: str = ""
    suggestion: str = ""
    file: str = ""
    # Notes of one kind are shown as one. `gist` is what they all say, and `about` names its pick.
    gist: str = field(default="", compare=False, repr=False)
    about: str = field(default="", compare=False, repr=False)
    # What would help. Its plain words are in the message or the suggestion.
    help: tuple[Help, ...] = field(default=(), compare=False, repr=False)

    def reworded(self, words_for: Callable[[Help], str]) -> Problem:
        """With a front end's own words for what would help."""
        message, suggestion = self.message, self.suggestion
        for step in self.help:
            if str(step) in suggestion:
                suggestion = _with_last_replaced(suggestion, str(step), words_for(step))
            else:
                message = _with_last_replaced(message, str(step), words_for(step))
        return replace(self, message=message, suggestion=suggestion, help=()) if self.help else self


def _with_last_replaced(text: str, old: str, new: str) -> str:
    """Help ends a sentence, whose start may quote the same words from a player's file."""
    return new.join(text.rsplit(old, 1))


@dataclass(frozen=True)
class Report:
    """The verdict on one list. A total with an unknown part is None."""

    file: str
    verdict: Verdict
    problems: tuple[Problem, ...]
    totals: Mapping[str, Number | None] = field(default_factory=dict)
    # Which data and supplement the verdict rests on, as a sentence; for community games only.
    covers: str = field(default="", compare=False)


NOT_FETCHED = "not-fetched"  # the rule of a game's part that a site has, and the browser lacks


class InputError(Exception):
    """A file or a request cannot be read. `problems` holds every cause that was found."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__("\n".join(f"{place(p)}{p.message}" for p in self.problems))

    def __reduce__(self) -> tuple[type[InputError], tuple[object, ...]]:
        return type(self), (self.problems,)

    @classmethod
    def of(
        cls,
        message: str,
        rule: str = "bad-input",
        file: str = "",
        line: int | None = None,
        *,
        help: Help | None = None,
    ) -> InputError:
        """`message` says what is wrong, and the plain words of `help` are put after it."""
        if help is None:
            return cls([Problem(rule, "error", message, line, file=file)])
        return cls([Problem(rule, "error", f"{message}; {help}", line, file=file, help=(help,))])


def place(problem: Problem, file: str = "") -> str:
    """The "file:line: " that starts a message."""
    parts = [str(part) for part in (problem.file or file, problem.line) if part]
    return f"{':'.join(parts)}: " if parts else ""


def verdict_of(problems: Iterable[Problem]) -> Verdict:
    severities = {problem.severity for problem in problems}
    if "error" in severities:
        return "illegal"
    return "unverified" if "unchecked" in severities else "legal"


def exit_code(verdicts: Iterable[Verdict]) -> int:
    found = set(verdicts)
    return next((code for verdict, code in EXIT_CODES.items() if verdict in found), 0)
