"""The site's backup, since a browser may erase what it stores."""

from __future__ import annotations

from datetime import date

from armybuilder.model.report import InputError
from armybuilder.session import backups
from armybuilder.web.http import Request, Response, cause_of, page
from armybuilder.web.served_folder import ServedFolder


def backup_form(
    folder: ServedFolder,
    request: Request,
    restored: backups.Restoration | None = None,
    fault: str = "",
) -> Response:
    return page("backup", 422 if fault else 200, restored=restored, fault=fault)


def backup_file(folder: ServedFolder, request: Request) -> Response:
    name = f"armybuilder-{date.today()}.zip"
    return Response(backups.back_up(folder.path), kind="application/zip", download=name)


def restore_backup(folder: ServedFolder, request: Request) -> Response:
    try:
        if not request.files:
            raise InputError.of("Choose the zip of a backup.")
        name, data = request.files[0]
        return backup_form(folder, request, backups.restore(folder.path, data, name))
    except InputError as error:
        return backup_form(folder, request, fault=cause_of(error, str(folder.path)))
