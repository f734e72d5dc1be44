"""The spreadsheet of an entry form: a column of names, and one of pasted lists."""

from __future__ import annotations

import re

from armybuilder.exchange.link.fragment import has_fragment
from armybuilder.files.decoding import decode
from armybuilder.files.spreadsheet import (
    MOST_ROWS,
    MOST_TITLE_ROWS,
    FilledRows,
    readings,
    unguarded,
)
from armybuilder.files.workbook import read_workbook
from armybuilder.model.report import InputError

SHEET_ENDINGS = (".csv", ".tsv", ".xlsx")
_LIST = re.compile(r"list|roster|army|paste|submission", re.IGNORECASE)
_PERSON = re.compile(r"name|player|entrant|participant", re.IGNORECASE)
_NOT_A_PERSON = re.compile(r"list|army|team|club|faction|e-?mail|user|file|\bid\b", re.IGNORECASE)
_PART_OF_A_NAME = re.compile(r"first|last|given|family|sur", re.IGNORECASE)
_SEQUEL = re.compile(r"\bcont(?:inu|\b|d)|part ?[2-9]|overflow|\brest\b", re.IGNORECASE)
_LOOKS_LISTED = re.compile(r"\n|\d ?(?:pts?|points?)[)\]]", re.IGNORECASE)
Rows = list[tuple[int, str, str]]  # each row's number, player and list


def _lists_in(cells: dict[int, str], main: int, others: dict[int, str]) -> list[str]:
    """Another column of lists, by its heading, holds the rest of a long one or a second one."""
    texts = [cells.get(main, "")]
    for column, heading in others.items():
        if _SEQUEL.search(heading):
            texts[0] += f"\n{cells.get(column, '')}"
        elif _LOOKS_LISTED.search(cell := cells.get(column, "")) or has_fragment(cell):
            texts.append(cell)
    return [text.strip() for text in texts if text.strip()] or [""]


def _entries(numbered: FilledRows, file: str) -> Rows | None:
    for place, (_, header) in enumerate(numbered[: MOST_TITLE_ROWS + 1]):
        heads = {column: cell for column, cell in header.items() if len(cell) < 300}
        people = [c for c, h in heads.items() if _PERSON.search(h) and not _NOT_A_PERSON.search(h)]
        lists = [c for c, h in heads.items() if _LIST.search(h) and c not in people]
        if people and lists:
            below = [
                (n, {column: unguarded(cell) for column, cell in row.items()})
                for n, row in numbered[place + 1 :]
            ]
            # "Army" may head the faction too, so the lists are in the column that holds most.
            column = max(lists, key=lambda c: sum(len(cells.get(c, "")) for _, cells in below))
            if not any(re.search("[\n:]", cells.get(column, "")) for _, cells in below):
                return None
            if len(numbered) > MOST_ROWS:
                raise InputError.of(f"the sheet has over {MOST_ROWS:,} rows", "size-limit", file)
            name = [c for c in people if _PART_OF_A_NAME.search(heads[c])] or people[:1]
            others = {c: heads[c] for c in lists if c != column and not _PERSON.search(heads[c])}
            return [
                (n, " ".join(cells.get(c, "") for c in name).strip(), text)
                for n, cells in below
                for text in _lists_in(cells, column, others)
            ]
    return None


def form_rows(data: bytes, file: str, *, is_sure: bool) -> Rows | None:
    """None for a CSV file that may be one list, unless it `is_sure` to be meant as a form."""
    is_workbook = file.lower().endswith(".xlsx")
    sheets = read_workbook(data, file) if is_workbook else readings(decode(data, file).text)
    found = [rows for sheet in sheets if (rows := _entries(sheet, file))]
    if is_workbook and found:
        return [row for rows in found for row in rows]
    if not found and (is_sure or is_workbook):
        message = (
            'an entry form needs a column headed "Name" or "Player", and one of lists headed "List"'
        )
        raise InputError.of(message, "bad-file", file)
    return found[0] if found else None
