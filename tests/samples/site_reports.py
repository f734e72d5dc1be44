"""Compares the site with the command: python site_reports.py SAMPLES NUMBER [NAME...]

A seeded sample of NUMBER of each game's pasted lists is pasted into the site in Chromium, and
imported in the shell. The two must give the same JSON report.
"""

import json
import os
import random
import shutil
import sys
import tempfile
from itertools import groupby
from pathlib import Path

from click.testing import CliRunner
from pasted import pastes
from playwright.sync_api import sync_playwright

from armybuilder.cli.main import cli
from armybuilder.session.games import installed_names
from armybuilder.web.site.builder import build_site

sys.path.insert(0, str(Path(__file__).parents[1] / "helpers"))
from static_site import FileServer, until_started

PASTE = """async (text) => {
  const answer = await ask("/paste", { method: "POST", body: new URLSearchParams({ text }) });
  const links = `${answer.headers.get("X-Address")} ${await answer.text()}`;
  const file = decodeURIComponent(links.match(/\\/lists\\/([^?" ]+)/)[1]);
  return [file, await (await ask(`/report?${new URLSearchParams({ file })}`)).json()];
}"""


def is_same(page, path):
    file, report = page.evaluate(PASTE, path.read_text("utf-8"))
    CliRunner().invoke(cli, ["import", str(path), "-o", file])
    ours = json.loads(CliRunner().invoke(cli, ["check", "--json", file]).stdout)
    print("same" if report == ours else f"DIFFERS: {report} {ours}", path.name, flush=True)
    return report == ours


def main(samples, number, wanted):
    everything = list(pastes(samples, wanted))  # This installs their games.
    build_site(Path("site"), installed_names(), len)
    results, server = [], FileServer(Path.cwd())
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        page.goto(f"http://127.0.0.1:{server.port}/site/")
        until_started(page)
        for _, lists in groupby(everything, lambda found: found[0]["game"]):
            paths = [path for _, path, _ in lists]
            chosen = random.Random(30).sample(paths, min(number, len(paths)))
            results += [is_same(page, path) for path in chosen]
    print(f"{sum(results)} of {len(results)} are the same")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    if not sys.argv[2:]:
        sys.exit(__doc__)
    given = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["ARMYBUILDER_HOME"] = str(Path(scratch, "home"))
        os.chdir(scratch)
        sys.exit(main(given, int(sys.argv[2]), sys.argv[3:]))
