"""Double taps, typed text and results that are still loading, in a real browser."""

import pytest
from browsing import ON_BOTH
from playwright.sync_api import expect
from support import DISKWARS, DRAGONS, regiment
from tapping import Finger, settle

THRONG = DISKWARS + regiment("Thorgrim", "Miners", "2 Hammerers", "Gyrocopter", cards=[])
TWICE = pytest.mark.parametrize("second", ["before", "after"])


@pytest.fixture
def go(page, site):
    return lambda address: site.open(page, address)


@pytest.fixture
def tap(page, site):
    finger = Finger(page)

    def press(name, second=""):
        button = page.get_by_role("button", name=name).first
        button.wait_for()
        site.sync()
        said = finger.tap(button, second)
        site.sync()
        return [text for text, _ in said]

    return press


@pytest.fixture
def path(write, site):
    return write("lists/a.toml", THRONG)


@TWICE
@ON_BOTH
def test_a_double_tap_mends_once_and_takes_a_proposal_once(second, page, go, tap, path):
    go("/lists/a.toml?pane=problems")
    expect(page.get_by_role("link", name="Go to Miners")).to_be_visible()
    expect(page.get_by_role("link", name="Go to Gyrocopter")).to_be_hidden()
    (said,) = tap("Remove Miners", second)
    assert said.startswith("Mended")
    go("/lists/a.toml")
    tap("Complete it", second)
    assert tap("Take this", second) == ["Done. Undo takes it back."]


@TWICE
@ON_BOTH
def test_a_double_tap_makes_one_list_and_takes_one_hero(second, page, go, tap, site):
    go("/paste")
    page.locator("textarea[name=text]").fill(THRONG)
    tap("Read it", second)
    (pasted,) = site.folder.glob("*.toml")
    go("/new?game=diskwars")
    tap("Start building", second)
    (started,) = set(site.folder.glob("*.toml")) - {pasted}
    go(f"/lists/{started.name}?pane=add")
    assert len(tap("Add Thorgrim", second)) == started.read_text().count("Thorgrim") == 1
    assert len(tap("Add Hammerers", second)) == 2


@TWICE
@ON_BOTH
def test_a_double_tap_dismisses_one_line_and_saves_figures_once(second, page, go, tap, write):
    text = DRAGONS + 'unread = ["one", "two", "three"]\narmy.heroes = "Elder Dragon"'
    path = write("lists/a.toml", text)
    go("/lists/a.toml?pane=problems")
    assert len(tap("Dismiss this line", second)) == 1
    assert ['"one"' in path.read_text(), '"two"' in path.read_text()] == [False, True]
    page.get_by_label("Cost", exact=True).first.fill("400")
    (said,) = tap("Save", second)
    assert "400" in said


@ON_BOTH
def test_a_stepper_counts_both_taps_though_an_error_pushes_it_down(page, go, tap, write):
    write("lists/a.toml", DISKWARS + regiment("Helga", "Flame Cannon"))
    page.set_viewport_size({"width": 1280, "height": 2000})
    go("/lists/a.toml?pane=unit&at=1.2")
    before = page.locator("#more-unit").bounding_box()["y"]
    tap("One more Flame Cannon", "after")
    expect(page.locator("#count-unit")).to_have_value("3")
    assert page.locator("#more-unit").bounding_box()["y"] > before + 50


@ON_BOTH
def test_a_label_outlives_a_refusal_and_its_unit(page, go, tap, path):
    go("/lists/a.toml?pane=unit&at=1.3")
    page.click("#more summary")
    page.get_by_label("Label").fill("Guard")
    path.write_text(THRONG.replace('"Miners", ', ""))
    assert "changed elsewhere" in tap("Save")[0]
    expect(page.locator("#pane-title")).to_contain_text("Hammerers")
    expect(page.get_by_label("Label")).to_have_value("Guard")
    path.write_text(DISKWARS + regiment("Thorgrim", "Gyrocopter"))
    assert "cannot be found" in tap("Save")[0]
    expect(page.locator("#unsaved-text")).to_have_value("Guard")
    assert "Guard" not in path.read_text()


@ON_BOTH
def test_typing_goes_on_at_its_place_when_the_page_catches_up(page, go, path, site):
    go("/lists/a.toml?pane=unit&at=1.3")
    page.click("#more summary")
    page.get_by_label("Label").fill("Gard")
    for key in ("Home", "ArrowRight"):
        page.keyboard.press(key)
    path.write_text(THRONG.replace('"Miners", ', ""))
    site.sync()
    page.evaluate("dispatchEvent(new Event('focus'))")
    settle(page)
    page.keyboard.type("u")
    expect(page.locator("#toast")).to_contain_text("changed elsewhere")
    expect(page.get_by_label("Label")).to_have_value("Guard")


@ON_BOTH
def test_a_count_field_drops_refused_text_at_the_next_edit(page, go, tap, path):
    go("/lists/a.toml?pane=unit&at=1.2")
    field = page.locator("#count-unit")
    field.fill("lots")
    field.press("Enter")
    settle(page)
    expect(field).to_have_value("lots")
    tap("One more Miners")
    expect(field).to_have_value("2")


@pytest.mark.parametrize("slow", ["**/lists/*form=markdown*", "**/export?*form=markdown*"])
def test_copy_waits_for_the_export_that_was_asked_for(slow, page, go, path):
    page.context.grant_permissions(["clipboard-read"])
    go("/lists/a.toml?pane=share")
    plain, held = page.locator("#exported").input_value(), []
    page.route(slow, lambda route: held.append(route))
    with page.expect_request(slow):
        page.click("#form-markdown")
    page.get_by_role("button", name="Copy", exact=True).click()
    assert page.locator("#toast").text_content() == ""
    held[0].continue_()
    expect(page.locator("#toast")).to_have_text("Copied.")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == page.locator("#exported").input_value() != plain
