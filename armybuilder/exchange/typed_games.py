"""The game of a typed list that names none: it is placed on each, and the best fit is taken."""

from __future__ import annotations

from armybuilder.exchange.placer.draft import Draft
from armybuilder.model.army import Unread
from armybuilder.model.help import Action, Help
from armybuilder.model.names import join_words
from armybuilder.model.report import InputError, Problem

MOST_REPORTED = 10


def only_fit(drafts: list[Draft]) -> Draft:
    """The one whose catalog knows every name that any other does, and more."""
    best = max(drafts, key=lambda draft: len(draft.names.recognised))
    recognised = best.names.recognised
    # A name or two may be chance, so there must be more of them than of names that it lacks.
    if len(recognised) <= best.names.strange:
        games = join_words((draft.catalog.name for draft in drafts), "or")
        cause = "too few names here are" if recognised else "no name here is"
        nearest = best if recognised else min(drafts, key=lambda draft: draft.names.strange)
        raise _nothing(nearest, f"{cause} in {games}", Help(Action.INSTALL_OR_NAME_CATALOG))
    rivals = [d for d in drafts if d is not best and not d.names.recognised < recognised]
    if rivals:
        fits = join_words(
            f"{draft.army.catalog_ref} ({len(draft.names.recognised)})" for draft in (best, *rivals)
        )
        choose = Help(Action.CHOOSE_CATALOG, ("one",))
        raise InputError.of(f"the names fit {fits}", "ambiguous-catalog", help=choose)
    return best


def require_picks(draft: Draft, is_export: bool) -> None:
    """An export of an empty list leaves nothing over, and it too comes back."""
    names = draft.names
    is_left_over = any(unread.why for unread in draft.unread)
    is_empty = not names.units and (not is_export or is_left_over)
    if is_empty or (names.strange and not names.recognised):
        raise _nothing(draft, f"no pick of {draft.catalog.name} was found")


def _nothing(draft: Draft, message: str, help: Help | None = None) -> InputError:
    """The error begins with the first few lines that were not understood."""
    index = draft.catalog.root.index
    unread = [item for item in draft.unread if item.line]
    for line, name in draft.names.unknown[:MOST_REPORTED]:
        why = f"the name is unknown{index.did_you_mean(name)}"
        unread.append(Unread(line.written, why, line.number))
    problems = [
        Problem("not-imported", "error", f'"{item.text[:80]}": {item.why}', item.line)
        for item in sorted(unread, key=lambda item: item.line or 0)[:MOST_REPORTED]
    ]
    return InputError([*problems, *InputError.of(message, "nothing-to-import", help=help).problems])
