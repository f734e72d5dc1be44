"""What only the static site does, in a real browser. Other browser tests run on it too."""

import io
import json
import re
import zipfile

import pytest
from browsing import PHONE, chromium_path, fits
from moth_fair import CATALOGUE, as_xml, catalogue, unit
from moth_war import war_catalogue, war_system
from pdf_reading import text_of
from playwright.sync_api import expect
from static_site import until_started
from support import DISKWARS, ROOT, regiment
from tapping import settle

from armybuilder.web.site import builder

pytestmark = pytest.mark.parametrize("site", ["static"], indirect=True)
expect.set_options(timeout=30_000)

THRONG = 'name = "Throng"\n' + DISKWARS + regiment("Thorgrim", "Miners", "Gyrocopter")
NO_ROOM = """() => {
  self.plainPut = IDBObjectStore.prototype.put;
  IDBObjectStore.prototype.put = function (...given) {
    if (this.name === "index") throw new DOMException("full", "QuotaExceededError");
    return plainPut.apply(this, given);
  };
}"""
ROOM_AGAIN = "void (IDBObjectStore.prototype.put = plainPut)"
# To a new release, the packs of the one before are as good as empty.
SPOIL_PACKS = """storage.transact("readwrite", ({ files, stamps }) => {
  const packs = Object.keys(stamps).filter((path) => path.includes("/packs/"));
  for (const path of packs) files.put({ data: new Uint8Array(1), time: 0 }, path);
})"""
HAS_NO_SPOILT_PACK = """storage.transact("readonly", async ({ files }) =>
  (await resultOf(files.getAll())).every(({ data }) => data.length > 1))"""


def until(page, condition):
    """The page's policy forbids the way in which Playwright itself would ask."""
    for _ in range(600):
        if page.evaluate(f"async () => Boolean({condition})"):
            return
        page.wait_for_timeout(100)
    pytest.fail(f"it never held that {condition}")


def tap(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()
    settle(page)
    assert fits(page)


def saved(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name).first.click()
    return download.value.path().read_bytes()


def install(fair, run, *more):
    fair.put("data/fair.gst", war_system())
    moths = war_catalogue()
    moths.find("selectionEntries").extend(more)
    fair.put(CATALOGUE, moths)
    assert run("data", "add", "data", "--as", "fair").code == 0


def test_with_no_network_and_a_restart_an_army_is_built_printed_played_and_sent(
    site, browser, page, tmp_path
):
    def started_browser():
        options = {"executable_path": chromium_path(), "viewport": PHONE}
        return browser.browser_type.launch_persistent_context(tmp_path / "profile", **options)

    with started_browser() as first_visit:
        site.open(first_visit.pages[0])
        until(site.page, "navigator.serviceWorker.controller")
        errors = first_visit.new_cdp_session(site.page).send("Page.getAppManifest")["errors"]
    assert (errors, {status for _, status in site.server.sent} - {200, 304, 404}) == ([], set())
    assert all(path.startswith(("/club/builder/", "/favicon")) for path, _ in site.server.sent)
    site.stop()
    with started_browser() as offline:
        phone = offline.pages[0]
        site.open(phone)
        tap(phone, "New list", "link")
        tap(phone, "Diskwars", "link")
        tap(phone, "Start building")
        phone.click("#tab-add")
        tap(phone, "Add Thorgrim")
        phone.click("#tab-army")
        tap(phone, "Complete it")
        tap(phone, "Take this")
        expect(phone.locator("#verdict")).to_have_text("Legal")
        phone.click("#tab-share")
        link = phone.locator("#link").input_value()
        with offline.expect_page() as opened:
            tap(phone, "Print from the browser")
        opened.value.get_by_role("button", name="Print").wait_for(timeout=120_000)
        assert "Thorgrim" in text_of(io.BytesIO(opened.value.pdf(prefer_css_page_size=True)))
        with offline.expect_page() as opened:
            tap(phone, "Open the play view", "link")
        opened.value.click("#next", timeout=120_000)
        opened.value.reload()
        expect(opened.value.locator("#round")).to_have_text("2")
    site.server.start()
    page.goto(link)
    expect(page.locator("#shared .verdict")).to_have_text("Legal", timeout=120_000)
    assert link.startswith(f"{site.address}#")
    assert not any("#" in path or link[-20:] in path for path, _ in site.server.sent)


def test_names_totals_and_the_play_view_show_without_python(site, page, write):
    path = write("lists/a b.toml", THRONG)
    site.open(page, "/lists/a b.toml")
    until(page, "(await keptAnswer('/play?file=a+b.toml'))?.isFresh")
    page.add_init_script("Worker = class { postMessage() {} }")
    page.goto(site.address)
    expect(page.locator(".list-row")).to_contain_text(re.compile("Throng.*19 points"))
    page.goto(f"{site.address}?/lists/a%20b.toml")
    expect(page.locator("#opening")).to_contain_text("Throng")
    site.open(page, "/play?file=a+b.toml")
    expect(page.locator("#army")).to_contain_text("Gyrocopter")
    # What was kept of a list that has changed is not shown.
    path.write_text(THRONG.replace("Gyrocopter", "Hammerers"))
    site.sync()
    page.reload()
    expect(page.locator("#starting")).to_be_visible()
    page.goto(site.address)
    expect(page.locator(".list-row")).to_contain_text("Checking")


def test_two_tabs_that_edit_at_once_lose_nothing_that_they_report(site, page, write):
    path = write("lists/a.toml", THRONG)
    tabs = [page, page.context.new_page()]
    for tab in tabs:
        site.open(tab, "/lists/a.toml?pane=unit&at=1.2")
        tab.evaluate("window.said = []; toast = (text, isFault) => said.push([text, !!isFault])")
    at = page.evaluate("Date.now() + 500")
    for tab in tabs:
        tap_often = """(at) => void setTimeout(() => {
          for (const n of [1, 2, 3, 4]) byId("more-unit").form.requestSubmit(byId("more-unit"));
          document.body.classList.add("tapped");
        }, at - Date.now())"""
        tab.evaluate(tap_often, at)
    said = []
    for tab in tabs:
        tab.wait_for_selector("body.tapped")
        settle(tab)
        said += [is_fault for text, is_fault in tab.evaluate("said") if text]
    site.sync()
    assert (len(said), False in said) == (8, True)
    assert f"{1 + said.count(False)} Miners" in path.read_text()


def test_a_tab_that_is_closed_in_an_edit_leaves_the_list_whole(site, page, write):
    path = write("lists/a.toml", THRONG)
    doomed = page.context.new_page()
    site.open(doomed, "/lists/a.toml?pane=unit&at=1.2")
    tap(doomed, "One more Miners")
    doomed.evaluate("byId('more-unit').form.requestSubmit(byId('more-unit'))")
    doomed.close()
    site.open(page, "/lists/a.toml")
    assert re.search(r'\["[23] Miners[^"]*", "Gyrocopter"\]', path.read_text())


def test_an_edit_that_cannot_be_stored_is_refused_and_can_be_made_later(site, page, write):
    path = write("lists/a.toml", THRONG)
    site.open(page, "/lists/a.toml?pane=unit&at=1.2")
    (worker,) = page.workers
    worker.evaluate(NO_ROOM)
    tap(page, "One more Miners")
    expect(page.locator("#toast")).to_contain_text("no room left, so that was not saved")
    site.sync()
    assert (page.input_value("#count-unit"), path.read_text()) == ("1", THRONG)
    worker.evaluate(ROOM_AGAIN)
    tap(page, "One more Miners")
    site.sync()
    assert (page.input_value("#count-unit"), "2 Miners" in path.read_text()) == ("2", True)


def test_a_backup_is_asked_for_and_restores_elsewhere(site, page, write, browser):
    write("lists/a.toml", THRONG)
    site.open(page)
    expect(page.locator("#reminder")).to_contain_text("no backup")
    backup = saved(page, "Save a backup")
    assert zipfile.ZipFile(io.BytesIO(backup)).read("a.toml").decode() == THRONG
    tap(page, "Backup", "link")
    tap(page, "armybuilder", "link")
    expect(page.locator("#reminder")).to_be_hidden()
    with browser.new_context(viewport=PHONE) as elsewhere:
        other = elsewhere.new_page()
        other.goto(f"{site.address}?/backup")
        until_started(other)
        other.set_input_files("[type=file]", {"name": "b.zip", "mimeType": "", "buffer": backup})
        tap(other, "Restore it")
        tap(other, "Your lists", "link")
        expect(other.locator(".list-row")).to_contain_text("19 points")


def test_a_new_release_with_newer_data_leaves_a_list_on_its_version(
    site, page, fair, run, monkeypatch
):
    install(fair, run)
    site.open(page, "/new?game=fair")
    until(page, "navigator.serviceWorker.controller")
    assert not any("/games/" in path for path, _ in site.server.sent)
    site.server.stop()
    page.evaluate("visit('/new?game=fair&faction=Moths')")
    expect(page.locator(".trouble")).to_contain_text("not on this device yet")
    site.server.start()
    page.evaluate("visit('/new?game=fair&faction=Moths')")
    tap(page, "Start building")
    before = (site.folder / "moths.toml").read_text()
    old = re.search('data_version = "(.*)"', before)[1]
    install(fair, run, unit("Newcomer", 10))
    assert run("data", "remove", "fair", "--version", old).code == 0
    monkeypatch.setattr(builder, "_BLUE", "#1f4e8d")
    site.publish()
    page.evaluate(SPOIL_PACKS)
    page.evaluate("navigator.serviceWorker.ready.then((worker) => void worker.update())")
    expect(page.locator("#toast")).to_contain_text("new release")
    until(page, f"await {HAS_NO_SPOILT_PACK}")
    site.server.stop()
    page.goto(f"{site.address}?/lists/moths.toml?pane=add")
    until_started(page)
    expect(page.get_by_role("button", name="Add Seer")).to_be_visible()
    expect(page.get_by_role("button", name="Add Newcomer")).to_have_count(0)
    assert (site.folder / "moths.toml").read_text() == before
    site.server.start()
    page.click("#tab-problems")
    tap(page, "See what the current data changes")
    tap(page, "Take this")
    page.click("#tab-add")
    expect(page.get_by_role("button", name="Add Newcomer")).to_be_visible()


def test_a_players_own_zip_is_installed_and_long_work_can_be_stopped(site, page):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("fair.gst", as_xml(war_system()))
        archive.writestr("moths.cat", as_xml(war_catalogue()))
    small = {"name": "fair.zip", "mimeType": "", "buffer": data.getvalue()}
    with zipfile.ZipFile(data, "a") as archive:
        for n in range(100):
            units = (unit(f"Bat {n} {k}", 7) for k in range(200))
            archive.writestr(f"bats{n}.cat", as_xml(catalogue(*units, name=f"Bats {n}")))
    site.open(page, "/games")
    expect(page.get_by_text("Download a game")).to_have_count(0)
    page.set_input_files("[type=file]", {**small, "buffer": data.getvalue()})
    tap(page, "Install from the file")
    expect(page.locator("[data-poll]")).to_contain_text("Reading file")
    tap(page, "Cancel")
    tap(page, "Games", "link")
    expect(page.get_by_text("No community game yet")).to_be_visible()
    page.set_input_files("[type=file]", small)
    tap(page, "Install from the file")
    page.get_by_role("link", name="Start a list").wait_for()
    page.goto(f"{site.address}?/new?game=fair&faction=Moths")
    until_started(page)
    tap(page, "Start building")
    page.click("#tab-add")
    expect(page.get_by_role("button", name="Add Drone Swarm")).to_be_visible()


def test_an_event_is_checked_on_a_host_that_knows_few_types_of_file(site, page):
    site.server.stop()
    site.server.start(unknown_endings=(".mjs", ".wasm"))
    site.open(page, "/event")
    page.check("[name=house][value='']")
    # The message to its player needs the exact solver.
    page.set_input_files("[type=file]", ROOT / "examples" / "dwarfs-illegal.toml")
    tap(page, "Check them")
    expect(page.locator("main h2")).to_have_text("1 list: 1 illegal")
    assert b"dwarfs-illegal" in saved(page, "Open table.csv")


def test_an_address_opens_whatever_happens_meanwhile_and_a_file_is_no_page(site, page, write):
    write("lists/a.toml", THRONG.replace("Throng", "<img src=x onerror=document.title=1>"))
    site.open(page)
    page.goto(f"{site.address}?/lists/a.toml")
    assert page.evaluate("dispatchEvent(new Event('focus')) && !python.isReady")
    until_started(page)
    expect(page.locator("#verdict")).to_be_visible()
    with page.expect_download(timeout=120_000) as download:
        page.goto(f"{site.address}page.html?/export?file=a.toml&form=toml&save=1")
    assert "<img src=x" in download.value.path().read_text()
    expect(page).to_have_url(site.address)
    expect(page.locator(".list-row")).to_contain_text("<img src=x")


def test_a_game_that_cannot_be_stored_is_not_said_to_be_kept(site, page, fair, run):
    install(fair, run)
    site.open(page, "/games")
    (worker,) = page.workers
    worker.evaluate(NO_ROOM)
    tap(page, "Fetch every faction")
    expect(page.locator(".trouble")).to_contain_text("no room left")
    worker.evaluate(ROOM_AGAIN)
    tap(page, "Games", "link")
    tap(page, "Fetch every faction")
    expect(page.get_by_text("now opens with no network")).to_be_visible()


def test_a_release_is_not_kept_while_the_host_sends_the_page_before(site, page, monkeypatch):
    site.open(page)
    until(page, "navigator.serviceWorker.controller")
    index, kept = site.out / "index.html", page.evaluate("caches.keys()")
    before = index.read_bytes()
    monkeypatch.setattr(builder, "_BLUE", "#1f4e8d")
    site.publish()
    after = index.read_bytes()
    update = """async () => {
      const { installing } = await (await navigator.serviceWorker.ready).update();
      await new Promise((resolve) => (installing.onstatechange = resolve));
      return installing.state;
    }"""
    index.write_bytes(before)
    assert (page.evaluate(update), page.evaluate("caches.keys()")) == ("redundant", kept)
    index.write_bytes(after)
    assert page.evaluate(update) != "redundant"
    expect(page.locator("#toast")).to_contain_text("new release")


def test_the_reports_of_the_examples_are_the_commands(site, page, write, run, monkeypatch):
    for path in (ROOT / "examples").glob("*.toml"):
        write(f"lists/{path.name}", path.read_text("utf-8"))
    monkeypatch.chdir(site.folder)
    names = [report["file"] for report in json.loads(run("check", "--json", ".").out)["lists"]]
    assert len(names) > 3
    site.open(page)
    for name in names:
        ours = page.evaluate("async (at) => (await ask(at)).json()", f"/report?file={name}")
        assert ours == json.loads(run("check", "--json", name).out)
