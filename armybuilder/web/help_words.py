"""The browser's words for what would help: its pages and controls."""

from __future__ import annotations

from armybuilder.model.help import Action, Help
from armybuilder.model.report import Problem

_WORDS = {
    Action.IMPORT_FIRST: "drop the file on the paste page to make one",
    Action.NAME_CATALOG: "choose its game under the text",
    Action.INSTALL_OR_NAME_CATALOG: "install its game on the Games page, or choose it here",
    Action.GIVE_DATA: "install that game on the Games page",
    Action.INSTALL_GAME: "install it on the Games page",
    Action.INSTALL_COPY: "install the zip that holds it on the Games page",
    Action.SEE_KNOWN_GAMES: "the Games page shows the known ones",
    Action.STATE_POINTS: "give it one in its settings",
    Action.SET_POINTS: "give it one in its settings",
    Action.CHOOSE_CATALOG: "choose its game under the text",
    Action.REINSTALL_GAME: "install it again on the Games page",
    Action.CHOOSE_SLOT: "add it under the slot that it is for",
    Action.NAME_OPEN_SLOT: "to take it anyway, type it under the slot that it is for",
    Action.NAME_ENTRY: "remove it, and add the one that you mean",
    Action.NEST_OPTION: "remove it, and choose it on the page of a unit",
    Action.INSTALL_PANGO: "install it on the computer that serves these pages",
}
_NOT_PARSED = ("not valid TOML", "not valid JSON", "not valid XML")


def _browser_words(help: Help) -> str:
    return _WORDS.get(help.action, str(help))


def lead_in(problem: Problem) -> str:
    """A plain sentence to put before a parser's own words, which few players can follow."""
    if not problem.message.startswith(_NOT_PARSED):
        return ""
    where = f" on line {problem.line}" if problem.line else ""
    return f"The text has a typing mistake{where}, or is cut short, so it cannot be read.\n"


def for_browser(problem: Problem) -> Problem:
    return problem.reworded(_browser_words)
