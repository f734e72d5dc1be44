"""HiGHS for the site, where it is JavaScript's: the worker lends it as the module `site_host`."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from importlib import import_module

from armybuilder.solve.exact.matrix import HighsAnswer, Matrix


def solve(
    matrix: Matrix, options: Mapping[str, object], must_stop: Callable[[], bool]
) -> HighsAnswer:
    asked = json.dumps({**matrix._asdict(), "options": options})
    return HighsAnswer(*json.loads(import_module("site_host").solve(asked, must_stop)))
