"""The wound tracks of a unit: one for each of its models, or word that its wounds are unknown."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from armybuilder.engine.roster import Node, PickNode
from armybuilder.engine.unit_models import (
    NO_WOUNDS,
    UnitModel,
    models_in,
    name_words,
    wound_cells,
    wounds_of,
)
from armybuilder.model.entries import Entry
from armybuilder.render.printouts.blocks import CASUALTIES, Track

_ADDITION = re.compile(r"\(?\+(\d{1,6})\)?")
MOST_IN_PLAY = 300  # boxes in one row of the play view
UNKNOWN_WOUNDS = "wounds unknown"


def wound_tracks(unit: PickNode, parts: Iterable[Node], *, has_stat_line: bool) -> list[Track]:
    """For one copy of a unit, of which only the `parts` count."""
    whole, models = models_in(unit, parts)
    kind = unit.option.entry.kind
    if not models and (kind == "unit" or (has_stat_line and kind != "upgrade")):
        models = [UnitModel(whole, whole.copies, None)]
    is_without_wounds = not any(part.lines for part in (whole, *whole.descendants()))
    if models and has_stat_line and is_without_wounds:
        copies = sum(model.copies for model in models) // unit.number
        return [Track(unit.name, 1, copies, stat=CASUALTIES)]
    return _merged(models, unit.number)


def entry_tracks(entry: Entry) -> list[Track]:
    """For an entry that is in no list. Where it has two sides, the longer track counts."""
    cells = sorted((cell for line in entry.info for cell in wound_cells(line)), key=wounds_of)
    longest = {cell.stat.name: wounds_of(cell) for cell in cells if cell.value not in NO_WOUNDS}
    return [Track(stat, boxes, 1) for stat, boxes in longest.items()]


def on_paper(tracks: Sequence[Track]) -> Sequence[Track]:
    """Paper has no need to count casualties where there are no wounds at all."""
    return () if all(track.stat == CASUALTIES for track in tracks) else tracks


def tracks_in_play(tracks: Sequence[Track]) -> tuple[Track, ...]:
    """Where wounds are unknown, or too many to draw, each model is one casualty to tick off."""
    if any(track.copies > MOST_IN_PLAY for track in tracks):
        return (Track("This unit", 0, 0, stat=CASUALTIES, note="too many models to track"),)
    return tuple(
        track
        if 0 < track.boxes * track.copies <= MOST_IN_PLAY
        else track._replace(
            boxes=1, stat=CASUALTIES, note=track.note or f"{track.boxes} wounds to a box"
        )
        for track in tracks
    )


def track_title(track: Track, among: Sequence[Track]) -> str:
    """Whose boxes they are, and of which stat, as far as that needs saying."""
    if all(other.name == track.name for other in among):
        return track.stat
    is_one_stat = all(other.stat == track.stat or other.note for other in among)
    return track.name if is_one_stat or track.note else f"{track.name}: {track.stat}"


def _tracks_of(model: UnitModel) -> list[Track]:
    """The model's own track, and then any further ones."""
    name, copies = model.part.name, model.copies
    if not model.line:
        return [Track(name, 0, copies, stat="Wounds")]
    cells = [cell for cell in wound_cells(model.line) if cell.value not in NO_WOUNDS]
    tracks = [Track(name, wounds_of(cell), copies, stat=cell.stat.name) for cell in cells]
    additions = []
    for element in model.elements:
        for cell in wound_cells(element.line) if element.line else ():
            if addition := _ADDITION.fullmatch(cell.value or ""):
                additions.append(int(addition[1]) * element.copies // model.part.copies)
            elif cell.value not in (*NO_WOUNDS, ""):
                title = element.part.name
                tracks.append(Track(title, wounds_of(cell), element.copies, stat=cell.stat.name))
    if additions:
        # With several tracks, nothing says which of them gains.
        is_clear = len(tracks) == 1 and tracks[0].boxes
        tracks = [t._replace(boxes=t.boxes + sum(additions) if is_clear else 0) for t in tracks]
    own, *further = tracks or [Track(name, 1, copies, stat=CASUALTIES)]
    if own.name != name:  # only its mount has wounds
        own = own._replace(name=name, copies=copies)
    return [own, *(track._replace(is_further=True) for track in further)]


def _row_name(line: str, models: Counter[str]) -> str:
    """Models that differ only in their gear go by their stat line's name."""
    ((commonest, copies),) = models.most_common(1)
    if len(models) > 1 and name_words(line) <= name_words(commonest):
        return line
    return commonest if 2 * copies > models.total() else line


def _merged(models: Sequence[UnitModel], unit_copies: int) -> list[Track]:
    """Models with the same line and wounds share a row."""
    rows: dict[tuple[str, Track], Counter[str]] = {}
    for model in models:
        for track in _tracks_of(model):
            whose = model.line.name if model.line and not track.is_further else ""
            note = "" if track.boxes else UNKNOWN_WOUNDS
            key = whose or track.name, track._replace(name="", copies=0, note=note)
            rows.setdefault(key, Counter())[track.name] += track.copies
    return [
        track._replace(name=_row_name(line, names), copies=names.total() // unit_copies)
        for (line, track), names in rows.items()
    ]
