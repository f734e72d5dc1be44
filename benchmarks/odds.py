"""The speed of odds, for whole armies and on a unit's page. Needs the sample data."""

import html
import re
import statistics
import subprocess
import time
from pathlib import Path

import httpx

from benchmarks.battlescribe import SAMPLES
from benchmarks.installed import CASES, installed_list
from benchmarks.measure import ONE_MODEL, armybuilder, measure, python, ratio, report
from benchmarks.serving import served

OPPONENT = SAMPLES / "pasted" / "wh40k" / "10e-app-thousand-sons.txt"


def _page_times(browser: httpx.Client) -> list[float]:
    """Each unit's page, together with the odds that it then fetches."""
    army, times = browser.get("/lists/legal-10e.toml").text, []
    for address in 3 * re.findall(r'class="pick[^>]*href="([^"]*)"', army):
        started = time.perf_counter()
        page = browser.get(html.unescape(address)).text
        if odds := re.search(r'id="odds" data-fetch="([^"]*)"', page):
            assert "<svg" in browser.get(html.unescape(odds[1])).text
            times.append(time.perf_counter() - started)
    return times


def run(folder: Path) -> None:
    if not CASES.exists():
        print("skipped odds: set BATTLESCRIBE_SAMPLES to the folder of sample data")
        return
    ours, theirs = installed_list(folder, "legal-10e"), folder / "theirs.toml"
    subprocess.run(armybuilder("import", OPPONENT, "-o", theirs), check=False, capture_output=True)
    commands = (("check", ours, theirs), ("odds", ours, "--against", theirs))
    base, check, odds = measure(python(ONE_MODEL), *(armybuilder(*c) for c in commands), runs=5)
    ratio("odds of one army against another / check of both", odds, check, 3)
    with served(folder) as (_, browser):
        seconds = statistics.median(_page_times(browser))
    detail = f"{seconds:.3f} s / {base.seconds:.3f} s"
    report("a unit's page with its odds / start-up", seconds / base.seconds, 0.25, detail)
