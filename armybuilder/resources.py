"""The data files that ship with the package."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from pathlib import Path


def folder(name: str) -> Path:
    """Where "catalogs", "schemas" or "templates" is installed, in a wheel or in a checkout."""
    return Path(import_module(f"armybuilder.{name}").__path__[0])


@cache
def bundled_catalogs() -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder("catalogs").glob("*.toml"))}
