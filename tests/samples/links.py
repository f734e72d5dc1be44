"""Takes real lists through their links: python links.py SAMPLES [STEP]

It takes the examples, and every STEP-th pasted list, community case and roster. Each must come back
with the same picks, totals, verdict and broken rules, and its link must fit a QR code.
"""

import json
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

from round_trips import facts, lists

from armybuilder.engine.checker import check_army
from armybuilder.exchange.any_list import open_list, read_list_data
from armybuilder.exchange.link.fragment import QR_CAPACITY
from armybuilder.library.catalogs import Library
from armybuilder.library.installed.installer import install
from armybuilder.library.installed.sources import fetch
from armybuilder.session.exports import export_list

EXAMPLES = Path(__file__).parents[2] / "examples"
# These tell how another program's text or roster was read, and no list file keeps them.
OF_THE_READING = ("read-as", "stated-cost")


def examples():
    for path in sorted(EXAMPLES.glob("*.toml")):
        if not path.stem.endswith("-house"):
            yield path.name, open_list(path, Library()), Library()


def rosters(samples, step):
    """A link names an installed game, so each roster's data is installed first."""
    for item in json.loads((samples / "rosters" / "index.json").read_text("utf-8"))[::step]:
        install(fetch(str(samples / item["data"]), "", len), "", len)
        library = Library()
        yield item["name"], open_list(samples / item["roster"], library), library


def whole(checked):
    army, problems = checked.roster.army, checked.report.problems
    rules = Counter(
        (problem.rule, problem.severity)
        for problem in problems
        if problem.severity != "note" and problem.rule not in OF_THE_READING
    )
    return facts(checked), rules, army.name, army.unread, army.waive, army.limits


def main(samples, step):
    tally, lengths = Counter(), []
    kinds = {"example": examples(), "pasted or case": lists(samples, step)}
    for kind, found in {**kinds, "roster": rosters(samples, step)}.items():
        for name, army, library in found:
            checked = check_army(army)
            link = export_list(checked, "link").data.strip()
            back = check_army(read_list_data(link, "link", library))
            is_same = whole(back) == whole(checked)
            result = "differs" if not is_same else "long" if len(link) > QR_CAPACITY else "same"
            tally[kind, result] += 1
            if result != "same":
                print(f"{name}: {result}; {len(link)} characters")
            catalog = checked.roster.catalog
            points = checked.report.totals.get(catalog.costs[0].name) if catalog.costs else 0
            lengths.append((len(link), name, 1900 <= (points or 0) <= 2000))
    large = sorted(row[:2] for row in lengths if row[2])
    print(dict(tally), f"Longest: {max(lengths)[:2]}", sep="\n")
    if large:
        print(
            f"{len(large)} of 1,900 to 2,000 points: median {large[len(large) // 2]}, {large[-1]}"
        )
    return 0 if all(result == "same" for _, result in tally) else 1


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["ARMYBUILDER_HOME"] = home
        sys.exit(
            main(Path(sys.argv[1]), int((sys.argv[2:] or [1])[0])) if sys.argv[1:] else __doc__
        )
