"""A list's exports: the forms on offer, and the list in one of them.

`--help` asks for the forms, so all else is imported only when a list is exported.
"""

from __future__ import annotations

from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, NamedTuple

from armybuilder.exchange.forms import FORMS, ExchangeForm, form_with_ending
from armybuilder.session.links import USUAL_SITE, site_address

if TYPE_CHECKING:
    from armybuilder.engine.checker import Checked
    from armybuilder.model.army import ArmyList
    from armybuilder.model.report import Report


class ExportedList(NamedTuple):
    form: ExchangeForm
    data: bytes
    warnings: tuple[str, ...]  # about what the form could not hold
    report: Report

    @property
    def text(self) -> str:
        return self.data.decode(errors="replace")


def export_forms() -> dict[str, ExchangeForm]:
    """By name, in the order in which to offer them."""
    return dict(FORMS)


def form_for_file(path: Path) -> str | None:
    """The name of the form that a file's ending asks for."""
    form = form_with_ending(path.suffix)
    return form.name if form else None


def export_list(checked: Checked, form: str, site: str = "") -> ExportedList:
    """An illegal list is exported too, and is marked with its verdict. A link opens at `site`."""
    from armybuilder.model.report import InputError

    if form not in FORMS:
        raise InputError.of(f'there is no export "{form}"', "not-found")
    address = site_address(site or USUAL_SITE) if form == "link" else ""
    written = FORMS[form].write(checked)
    return ExportedList(
        FORMS[form], address.encode() + written.data, written.warnings, checked.report
    )


def self_contained(army: ArmyList) -> ArmyList:
    """The same list, carrying its own house file. One that is imposed on it stays behind."""
    from armybuilder.library.houses import carrying_house

    return carrying_house(army)


def export_to_share(checked: Checked, form: str, site: str = "") -> ExportedList:
    """For someone who has none of this folder's files."""
    from armybuilder.engine.checker import check_army
    from armybuilder.library.exported import catalog_files

    army = self_contained(checked.roster.army)
    if army is not checked.roster.army:
        checked = check_army(army)
    exported = export_list(checked, form, site)
    names = dict.fromkeys(PureWindowsPath(file).name for file in catalog_files(army))
    needs = (f"whoever opens this also needs its game's file, {name}" for name in names)
    return exported._replace(warnings=(*exported.warnings, *needs))


def export_for_folder(
    army: ArmyList, form: str, folder: Path | None, site: str = ""
) -> ExportedList:
    """The paths in it lead from `folder`, or without one from where the list is."""
    from armybuilder.engine.checker import check_army
    from armybuilder.lists.writer import moved_to

    return export_list(check_army(army if folder is None else moved_to(army, folder)), form, site)


def note_catalog_files(army: ArmyList) -> None:
    """Lets this machine read back a shared text, which names a catalog file without its path."""
    from armybuilder.library.exported import remember_catalogs

    remember_catalogs(army)
