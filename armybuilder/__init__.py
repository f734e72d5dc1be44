"""Build, check and print army lists. The names in `__all__` are public; all else is internal."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from armybuilder.api import attack_odds, check, export, load, print_list
    from armybuilder.builder import edits
    from armybuilder.builder.offers import Offer
    from armybuilder.exchange.any_builder import Builder
    from armybuilder.model.army import ArmyList
    from armybuilder.model.report import InputError, Problem, Report

__all__ = [
    "ArmyList", "Builder", "InputError", "Offer", "Problem", "Report",
    "attack_odds", "check", "edits", "export", "load", "print_list",
]  # fmt: skip

_HOMES = {
    "ArmyList": "model.army",
    "Builder": "exchange.any_builder",
    "Offer": "builder.offers",
    "InputError": "model.report",
    "Problem": "model.report",
    "Report": "model.report",
}


def __getattr__(name: str) -> object:
    # Imported on first use, so that `armybuilder --help` loads none of it.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name == "edits":
        return import_module(f"{__name__}.builder.edits")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return list(__all__)
