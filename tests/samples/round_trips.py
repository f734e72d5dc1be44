"""Exports real lists in each text form and reads them back: python round_trips.py SAMPLES [STEP]

It takes every STEP-th pasted list, and the lists of the community cases beside SAMPLES.
"""

import os
import re
import sys
import tempfile
import tomllib
from collections import Counter
from pathlib import Path

from pasted import pastes

from armybuilder.engine.checker import check_army
from armybuilder.exchange.any_list import open_list, read_list_data
from armybuilder.exchange.forms import FORMS
from armybuilder.exchange.programs.writer import placed_shape
from armybuilder.library.catalogs import Library
from armybuilder.library.installed.installer import install
from armybuilder.library.installed.sources import fetch

AN_ID = re.compile(r"\b[0-9a-f]{3,4}(?:-[0-9a-f]{3,4}){3}\b")


def lists(samples, step):
    for number, (item, path, library) in enumerate(pastes(samples)):
        if number % step == 0:
            yield item["file"], open_list(path, library), library
    cases = tomllib.loads((samples.parent / "cases" / "community.toml").read_text("utf-8"))
    for case in cases["case"][::step]:
        game = install(fetch(str(samples / "games" / f"{case['game']}.zip"), "", len), "", len).game
        text = re.sub(r'catalog = "(.*)\.\w+"', rf'catalog = "{game.name}/\1"', case["list"])
        library = Library()
        yield case["name"], read_list_data(text.encode(), "list", library), library


def facts(checked):
    picks = Counter()
    for force in checked.roster.all_forces():
        for node in force.children:
            picks[placed_shape(node)] += node.number
    return picks, checked.report.totals, checked.report.verdict


def main(samples, step):
    tally = Counter()
    for name, army, library in lists(samples, step):
        checked = check_army(army)
        for form in ("app", "wtc", "wtc-compact", "short", "text", "link"):
            export = FORMS[form].write(checked)
            text, warnings = export.text, export.warnings
            back = check_army(read_list_data(text.encode(), "pasted", library))
            is_same = facts(back) == facts(checked) and not AN_ID.search(text)
            is_long = any("two messages" in warning for warning in warnings)
            kind = "differs" if not is_same else "long" if is_long else "same"
            if not is_same and any("may not check" in warning for warning in warnings):
                kind += " and says so"
            tally[form, kind] += 1
            if kind != "same":
                print(f"{name} as {form}: {kind}; {checked.report.verdict}, {len(text)} characters")
    print(dict(sorted(tally.items())))
    return 1 if not tally or any(kind == "differs" for _, kind in tally) else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["ARMYBUILDER_HOME"] = home
        sys.exit(
            main(Path(sys.argv[1]), int((sys.argv[2:] or [1])[0])) if sys.argv[1:] else __doc__
        )
