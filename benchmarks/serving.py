"""The speed and memory of the builder in a browser. Needs the sample data, and Linux's /proc."""

import html
import re
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

import httpx

from benchmarks.installed import CASES, installed_list
from benchmarks.measure import ONE_MODEL, armybuilder, measure, python, report

# A unit's name, and the button to press on its page. Each pair leaves the list as it was.
TAPS = (
    ("Hellblaster Squad", "One fewer Hellblaster"),
    ("Hellblaster Squad", "One more Hellblaster"),
    ("Intercessor Squad", "Thunder hammer"),
    ("Intercessor Squad", "Power fist"),
    ("Rhino", "One more Rhino"),
    ("Rhino", "One fewer Rhino"),
    ("Captain", "Duplicate"),
    ("Captain", "Undo"),
)


def _found(pattern: str, page: str) -> str:
    return html.unescape(re.search(pattern, page, re.IGNORECASE)[1])


def edit_times(browser: httpx.Client, edits: int, file: str = "legal-10e.toml") -> list[float]:
    """From sending a tap until its whole page has come, with the list saved."""
    url, times = f"/lists/{file}", []
    page = browser.get(url).text
    for name, words in islice(cycle(TAPS), edits):
        view = _found(rf'href="([^"]*)"[^>]*>\s*<span class="row-body"><b>[^<]*{name}\b', page)
        if view != _found('name="view" value="([^"]*)"', page):
            page = browser.get(view).text
        button = rf'name="command" value="([^"]*)"[^>]*?(?:label="|>|><span[^>]*><b>){words}["<]'
        form = {"rev": _found('name="rev" value="([^"]*)"', page), "view": view}
        started = time.perf_counter()
        answer = browser.post(url, data={**form, "command": _found(button, page)})
        times.append(time.perf_counter() - started)
        page = answer.raise_for_status().text
    return times


def _megabytes(process: subprocess.Popen) -> float:
    return int(_found(r"VmRSS:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())) / 1024


@contextmanager
def served(folder: Path) -> Iterator[tuple[subprocess.Popen, httpx.Client]]:
    command = armybuilder("serve", folder, "--port", 0, "--no-browser")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().strip()
            origin = address.partition("/?")[0]
            headers = {"Origin": origin, "X-In-Place": "1"}
            browser = httpx.Client(base_url=origin, headers=headers, trust_env=False, timeout=60)
            browser.get(address)
            yield process, browser
        finally:
            process.terminate()


def run(folder: Path) -> None:
    if not CASES.exists():
        print("skipped serving: set BATTLESCRIBE_SAMPLES to the folder of sample data")
        return
    installed_list(folder, "legal-10e")
    with served(folder) as (process, browser):
        times = edit_times(browser, 200)
        (base,) = measure(python(ONE_MODEL), runs=9)
        slow = statistics.quantiles(times, n=20)[-1]
        for name, seconds, target in (
            ("median edit", statistics.median(times), 0.25),
            ("slowest edit in twenty", slow, 1),
        ):
            detail = f"{seconds:.3f} s / {base.seconds:.3f} s"
            report(f"{name} in the browser / start-up", seconds / base.seconds, target, detail)
        edit_times(browser, 800)
        early = _megabytes(process)
        edit_times(browser, 4000)
        late = _megabytes(process)
        report("MB after 5,000 edits / after 1,000", late / early, 1.1, f"{late:.0f} / {early:.0f}")
