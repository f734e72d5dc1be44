"""Whole jobs in a real browser, on a phone and on a desktop."""

import re

import pytest
from browsing import DESKTOP, PHONE, fits
from moth_fair import CATALOGUE
from moth_war import war_catalogue, war_system
from playwright.sync_api import expect
from run_length import long_case
from support import DISKWARS, regiment

import armybuilder

expect.set_options(timeout=30_000)

SERVED = [pytest.param("serve", PHONE, id="phone"), long_case("serve", DESKTOP, id="desktop")]
ON_SERVE = pytest.mark.parametrize(("site", "screen"), SERVED, indirect=["site"])
ON_BOTH = pytest.mark.parametrize(
    ("site", "screen"), [*SERVED, long_case("static", PHONE, id="static")], indirect=["site"]
)


@pytest.fixture
def tap(page, screen):
    """Presses what has that name, and waits for the answer."""
    page.set_viewport_size(screen)

    def press(name, role="button"):
        page.get_by_role(role, name=name).first.click()
        page.wait_for_load_state()
        page.evaluate("queue")
        assert fits(page)

    return press


def go(page, tab):
    with page.expect_navigation():
        page.click(f"#tab-{tab}")


def start(page, tap, site, game, **fields):
    site.open(page)
    tap("New list", "link")
    tap(game, "link")
    for label, value in fields.items():
        tap(value, "link") if label == "Faction" else page.get_by_label(label).fill(value)
    tap("Start building")


@pytest.mark.main_path
@ON_BOTH
def test_a_dwarf_army_is_built_mended_and_completed(page, tap, site):
    start(page, tap, site, "Diskwars", Name="Throng")
    go(page, "add")
    tap("Add Thorgrim")
    page.get_by_label("Search").fill("hammerers")
    expect(page.locator(".offer:visible")).to_have_count(1)
    for _ in range(4):
        tap("Add Hammerers")
    page.get_by_label("Search").fill("hammerers")
    expect(page.locator(".offer:visible .blocked")).to_contain_text("at most 3")
    page.locator(".offer:visible summary").first.click()
    expect(page.locator(".offer:visible .datasheet")).to_contain_text("Toughness")
    go(page, "problems")
    tap("Remove one Hammerers")
    expect(page.locator("#verdict")).to_have_text("Legal")
    go(page, "army")
    tap("Complete it")
    tap("Take this")
    expect(page.locator("#points")).to_contain_text("0 left")
    page.go_back()
    expect(page.locator("#pane")).to_contain_text("has changed since")
    expect(page.locator("#points")).to_contain_text("0 left")
    report = armybuilder.check(armybuilder.load(site.folder / "throng.toml"), strict=True)
    assert (report.verdict, report.totals["points"]) == ("legal", 32)


@ON_BOTH
def test_missing_figures_are_typed_in_place(page, tap, site):
    start(page, tap, site, "Scrollhammer", Points="500")
    tap("Add to Heroes", "link")
    tap("Add Elder Dragon")
    expect(page.locator("#verdict")).to_have_text("Unverified")
    form = page.locator(".figures")
    form.get_by_label("Cost", exact=True).fill("4oo")
    form.get_by_label("Sv").fill("3+")
    form.get_by_role("button", name="Save").click()
    expect(page.locator("#toast")).to_contain_text("4oo")
    form.get_by_label("Cost", exact=True).fill("400")
    form.get_by_role("button", name="Save").click()
    expect(form.locator("summary")).to_contain_text("cost 400, Sv 3+")
    expect(page.locator("#points")).to_contain_text("400 of 500")
    assert "points = 400" in (site.folder / "scrollhammer-dragons.house.toml").read_text()


@ON_BOTH
def test_options_are_radio_buttons_check_boxes_and_steppers(page, tap, site, fair, run):
    fair.put("data/fair.gst", war_system())
    fair.put(CATALOGUE, war_catalogue())
    run("data", "add", "data", "--as", "fair")
    start(page, tap, site, "fair", Faction="Moths", Points="500")
    go(page, "add")
    tap("Add Drone Swarm")
    page.get_by_text("Drone Queen", exact=True).first.click()
    tap("Lance", "radio")
    tap("Flag", "checkbox")
    page.get_by_label("How many Drone", exact=True).fill("7")
    page.keyboard.press("Enter")
    expect(page.locator("#points")).to_contain_text("100 of 500")
    page.evaluate(
        "for (const n of [1, 2]) document.querySelector('[aria-label=\"One more Drone\"]').click()"
    )
    expect(page.get_by_label("How many Drone", exact=True)).to_have_value("9")
    expect(page.get_by_role("radio", name="Lance")).to_be_checked()
    text = (site.folder / "moths.toml").read_text()
    assert all(words in text for words in ("Lance", "Flag", "9 Drone"))


@ON_BOTH
def test_focus_and_scroll_stay_through_an_edit_by_keyboard(page, tap, site, write):
    write("lists/a.toml", DISKWARS + regiment("Thorgrim", "Miners", cards=[]))
    site.open(page, "/lists/a.toml?pane=add&at=1")
    button = page.get_by_role("button", name="Add Unyielding")
    button.focus()
    page.wait_for_load_state("networkidle")
    before = button.bounding_box()["y"]
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("Added Unyielding")
    expect(button).to_be_focused()
    page.wait_for_timeout(500)
    assert abs(button.bounding_box()["y"] - before) < 3
    page.keyboard.press("Control+z")
    expect(page.locator("#toast")).to_have_text("Undone.")
    nameless = page.locator(
        "input:visible, select:visible, button:visible, a:visible"
    ).evaluate_all(
        "all => all.filter(e => !(e.ariaLabel || e.labels?.length || e.innerText)).length"
    )
    assert nameless == 0


@ON_SERVE
def test_a_paste_is_copied_printed_and_played(page, tap, site):
    site.open(page)
    tap("Paste or drop", "link")
    page.get_by_role("textbox", name="The list").fill(DISKWARS + regiment("Helga", "Gyrocopter"))
    tap("Read it")
    go(page, "share")
    page.context.grant_permissions(["clipboard-read"])
    expect(page.locator("#exported")).to_contain_text("Gyrocopter")
    tap(re.compile("^Copy$"))
    assert "Gyrocopter" in page.evaluate("navigator.clipboard.readText()")
    play = page.get_by_role("link", name="Open the play view").get_attribute("href")
    tap("Make the PDF")
    pdf = page.get_by_role("link", name=".pdf").evaluate("link => link.href")
    assert page.request.get(pdf).body().startswith(b"%PDF")
    page.goto(site.address.partition("/?")[0] + play)
    page.get_by_role("button", name="Next round").click()
    expect(page.locator("#round")).to_have_text("2")


@ON_BOTH
def test_typing_outlives_another_tap_and_a_double_tap_removes_once(page, tap, site, write):
    path = write("lists/a.toml", DISKWARS + regiment("Thorgrim", "Miners", "Gyrocopter"))
    site.open(page, "/lists/a.toml?pane=unit&at=1.2")
    page.click("#more summary")
    page.get_by_label("Label").fill("Diggers")
    tap("One more Miners")
    expect(page.get_by_label("Label")).to_have_value("Diggers")
    page.evaluate("for (const n of [1, 2]) document.getElementById('remove').click(); queue")
    expect(page.locator("#toast")).to_contain_text("Removed")
    site.sync()
    assert ("Miners" in path.read_text(), "Gyrocopter" in path.read_text()) == (False, True)


@ON_SERVE
def test_a_stopped_server_is_said_to_be_so(page, tap, site, write):
    write("lists/a.toml", DISKWARS + regiment("Thorgrim", "Miners"))
    site.open(page, "/lists/a.toml?pane=unit&at=1.2")
    site.stop()
    tap("Duplicate")
    expect(page.locator("#toast")).to_contain_text("does not answer")
