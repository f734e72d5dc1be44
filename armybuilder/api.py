"""The functions of the public API."""

from __future__ import annotations

import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from armybuilder.model.army import ArmyList
from armybuilder.model.report import InputError, Report
from armybuilder.session.checks import check_list, read_stored_list
from armybuilder.session.exports import export_forms, export_list, note_catalog_files
from armybuilder.session.session import Session


def load(path: str | os.PathLike[str], *, data: str | os.PathLike[str] | None = None) -> ArmyList:
    """Reads a list with its catalog, or a roster with the BattleScribe files in `data`.

    Raises InputError when it is unreadable.
    """
    return read_stored_list(Session(data=None if data is None else Path(data)), Path(path))


def check(army: ArmyList, *, strict: bool = False) -> Report:
    """The verdict, totals and problems. `strict` turns warnings into errors."""
    return check_list(army, strict=strict, hints=True).report


def export(army: ArmyList, to: str = "toml") -> str:
    """The list in one of the text forms that `armybuilder export` writes.

    What the command would warn of, such as a form that cannot hold all of it, is a UserWarning.
    """
    names = [form.name for form in export_forms().values() if form.is_text]
    if to not in names:
        raise ValueError(f"to must be one of {', '.join(names)}")
    if to not in ("toml", "json"):  # these two hold the catalog's path themselves
        note_catalog_files(army)
    exported = export_list(check_list(army), to)
    for warning in exported.warnings:
        warnings.warn(warning, stacklevel=2)
    return exported.text


def attack_odds(
    army: ArmyList,
    unit: str = "",
    *,
    against: ArmyList | None = None,
    target: str = "",
    weapons: Sequence[str] = (),
    when: Sequence[str] = (),
) -> dict[str, Any]:
    """What `armybuilder odds --json` gives: one pair for a unit and a target, and else a table.

    Raises InputError for a game with no attack sequence, or a name or switch that is not known.
    """
    from armybuilder.render.odds_json import army_json, unit_json
    from armybuilder.session.odds import Matchup

    if weapons and not (unit and target):
        raise ValueError("weapons go with a unit and a target")
    matchup = Matchup(check_list(army), check_list(against) if against else None, when)
    if unit and target:
        return unit_json(matchup.of_unit(matchup.unit(unit), matchup.opponent(target), weapons))
    return army_json(matchup.of_army(unit, target))


def print_list(
    army: ArmyList, path: str | os.PathLike[str], *, paper: str = "a4", card: str = "auto"
) -> None:
    """Writes the roster sheet, cards or datasheets, and reference page to a .pdf or .html file."""
    from armybuilder.session.printouts import print_checked, print_layout

    try:
        layout = print_layout(paper, card)
    except InputError as error:
        raise ValueError(error.problems[0].message) from None
    print_checked(check_list(army), Path(path), layout)
