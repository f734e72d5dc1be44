"""The size, start, speed and memory of the static site, in Chromium. Needs the sample data."""

import gzip
import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import httpx
from playwright.sync_api import Page, sync_playwright

from armybuilder.session.site_games import downloads_folder
from armybuilder.web.site import bundles, downloads
from benchmarks.installed import CASES, installed_list
from benchmarks.measure import ROOT, armybuilder, report
from benchmarks.serving import edit_times, served

sys.path.insert(0, str(ROOT / "tests" / "helpers"))
from static_site import FileServer, until_started

# Each page notes when a thing first shows, in milliseconds from the start of its navigation.
WATCH = """window.seen = {};
new MutationObserver(() => {
  if (document.querySelector("#opening b, #verdict")) seen.name ??= performance.now();
  if (document.querySelector("#verdict, #bare")) seen.ready ??= performance.now();
}).observe(document, { childList: true, subtree: true });"""
BARE = {
    "index.html": b"""<body><script>new Worker("bare.mjs", { type: "module" }).onmessage = () =>
        (document.body.innerHTML = "<p id=bare>started</p>")</script>""",
    "bare.mjs": b'import { loadPyodide } from "./pyodide.mjs"; await loadPyodide(); postMessage(1)',
}
ASK = """async ([address, form]) => {
  const request = form ? { method: "POST", body: new URLSearchParams(form) } : {};
  const answer = await ask(address, request);
  return [answer.status, await answer.text()];
}"""


class SiteClient:
    """As much of httpx's client as `edit_times` uses."""

    def __init__(self, page: Page) -> None:
        self._page = page

    def get(self, address: str) -> httpx.Response:
        return self.post(address, None)

    def post(self, address: str, data: dict | None) -> httpx.Response:
        status, text = self._page.evaluate(ASK, [address, data])
        return httpx.Response(status, text=text, request=httpx.Request("GET", address))


def _megabytes_sent(server: FileServer) -> float:
    """As a host that gzips would send them. It starts the count again."""
    paths = [server.root / unquote(p.partition("?")[0][1:]) for p, s in server.sent if s == 200]
    server.sent.clear()
    contents = ((path / "index.html" if path.is_dir() else path).read_bytes() for path in paths)
    return sum(min(len(data), len(gzip.compress(data, 6))) for data in contents) / 1e6


def _start_times(page: Page, address: str) -> dict[str, float]:
    page.goto("about:blank")
    page.goto(address)
    page.wait_for_selector("#verdict, #bare")
    return page.evaluate("seen")


def _sizes(page: Page, server: FileServer, home: str, path: Path) -> None:
    page.goto(f"{home}?/paste")
    until_started(page)
    page.get_by_text("It now works with no network").wait_for()
    report("the first visit, MB", _megabytes_sent(server), 12)
    page.set_input_files("[type=file]", path)
    page.get_by_role("button", name="Read it").click()
    page.wait_for_selector("#verdict")
    report("the faction of legal-10e, MB", _megabytes_sent(server), 2)
    page.wait_for_timeout(8000)  # The pages that show without Python are drawn meanwhile.


def _starts(page: Page, bare: str) -> None:
    address = page.url
    rounds = [[_start_times(page, each) for each in (bare, address)] for _ in range(6)][1:]
    base = statistics.median(theirs["ready"] for theirs, _ in rounds)
    for what, key, target in (("can be edited", "ready", 1.5), ("shows its name", "name", 0.1)):
        time = statistics.median(ours[key] for _, ours in rounds)
        detail = f"{time / 1000:.2f} s / {base / 1000:.2f} s"
        report(f"legal-10e {what} / Pyodide's bare start", time / base, target, detail)


def _edits(page: Page, folder: Path, edits: int) -> None:
    """The two take turns, so that a busy moment slows both alike."""
    file = page.get_attribute(".builder", "data-file")
    on_site, under_serve = [], []
    with served(folder) as (_, browser):
        for _ in range(5):
            on_site += edit_times(SiteClient(page), 16, file)
            under_serve += edit_times(browser, 16)
    time, base = statistics.median(on_site), statistics.median(under_serve)
    report("median edit on the site / under serve", time / base, 4, f"{time:.3f} s / {base:.3f} s")
    edit_times(SiteClient(page), edits - len(on_site), file)
    report(f"the heap after {edits:,} edits, MB", page.evaluate("python.heap") / 2**20, 250)


def run(folder: Path, edits: int = 1000) -> None:
    if not CASES.exists():
        print("skipped site: set BATTLESCRIBE_SAMPLES to the folder of sample data")
        return
    path, www = installed_list(folder, "legal-10e"), folder / "www"
    command = armybuilder("site", www / "site", "--game", "wh40k-10e")
    subprocess.run(command, check=True, capture_output=True)
    pyodide = bundles.files_of_tarball(downloads.npm_package(downloads.PYODIDE, downloads_folder()))
    (www / "bare").mkdir()
    for name, data in {**pyodide, **BARE}.items():
        (www / "bare" / name).write_bytes(data)
    server = FileServer(www)
    root = f"http://127.0.0.1:{server.port}"
    with sync_playwright() as playwright:
        launch = playwright.chromium.launch_persistent_context
        with launch(folder / "profile", executable_path=shutil.which("chromium")) as browser:
            browser.set_default_timeout(120_000)
            browser.add_init_script(WATCH)
            page = browser.pages[0]
            _sizes(page, server, f"{root}/site/", path)
            _starts(page, f"{root}/bare/")
            _edits(page, folder, edits)
    server.stop()
