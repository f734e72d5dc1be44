"""The picker and a whole build, in a real browser."""

from browsing import ON_BOTH, fits
from playwright.sync_api import expect
from support import DISKWARS, regiment

import armybuilder

MOST_TABS = 80
# The name of what has the focus. It is empty unless that is outlined, on the screen and uncovered.
SEEN_FOCUS = """() => {
  const focused = document.activeElement, box = focused.getClientRects()[0];
  if (!box || getComputedStyle(focused).outlineStyle === "none") return "";
  const middle = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
  if (!focused.contains(document.elementFromPoint(box.left + box.width / 2, middle))) return "";
  return (focused.ariaLabel || (focused.labels?.[0] ?? focused).innerText).trim();
}"""


class Keyboard:
    def __init__(self, page):
        self.page = page

    @property
    def focus(self):
        return self.page.evaluate(SEEN_FOCUS)

    def tab_to(self, name):
        for _ in range(MOST_TABS):
            if self.focus.startswith(name):
                return
            self.page.keyboard.press("Tab")
        raise AssertionError(f"{name} cannot be reached, or its focus cannot be seen")

    def follow(self, name):
        self.tab_to(name)
        with self.page.expect_navigation():
            self.page.keyboard.press("Enter")

    def press(self, name, key="Enter"):
        """Makes an edit, after which the focus must still be seen."""
        self.tab_to(name)
        self.page.keyboard.press(key)
        self.page.evaluate("queue")
        self.page.wait_for_timeout(550)  # Another press so soon would count as a double tap.
        assert self.focus, f"the focus is lost after {name}"

    def type(self, name, text):
        self.tab_to(name)
        self.page.keyboard.type(text)

    def take(self, name):
        self.page.keyboard.press("/")
        self.page.keyboard.type(name.lower())
        self.page.keyboard.press("Enter")
        assert self.focus.startswith(f"Add {name}")
        self.press(f"Add {name}")
        expect(self.page.locator("#search")).to_have_value("")


@ON_BOTH
def test_a_whole_army_is_built_by_keyboard_alone(page, site):
    site.open(page)
    keys = Keyboard(page)
    keys.follow("New list")
    keys.follow("Warhammer: Diskwars")
    keys.type("Name", "Throng")
    keys.press("Start building")
    keys.follow("Add")
    for name in ("Thorgrim", "Miners", "Gyrocopter", "Hammerers", "Unyielding"):
        keys.take(name)
    assert keys.focus == "Add Unyielding"
    keys.follow("Army")
    keys.follow("Gyrocopter")
    keys.press("Remove")
    keys.follow("Hammerers")
    for _ in range(3):
        keys.press("One more Hammerers", "Space")
    keys.press("Label, notes")
    page.keyboard.press("Tab")
    page.keyboard.type("The anvil")
    keys.press("Label")
    keys.follow("Problems")
    expect(page.locator("button.mend").first).to_be_visible()
    keys.press("Remove one Hammerers")
    keys.press("Undo")
    keys.press("Redo")
    keys.follow("Army")
    keys.press("Complete it")
    expect(page.get_by_role("button", name="Take this")).to_be_visible(timeout=30_000)
    keys.press("Take this")
    builder = armybuilder.Builder.open(site.folder / "throng.toml")
    assert (builder.report.verdict, builder.report.totals["points"]) == ("legal", 31)
    assert "The anvil" in [pick.label for pick in builder.picks]


@ON_BOTH
def test_a_search_reaches_other_slots_and_what_cannot_go_here(page, site, write):
    write("lists/a.toml", DISKWARS + regiment("Thorgrim", cards=[]))
    site.open(page, "/lists/a.toml?pane=add&at=1&slot=units")
    expect(page.get_by_text("Cannot go here")).to_be_hidden()
    expect(page.get_by_role("button", name="Add Unyielding")).to_be_hidden()
    page.get_by_label("Search").fill("bright wiz")
    expect(page.locator(".offer:visible")).to_contain_text("of another race")
    expect(page.locator("#no-match")).to_be_hidden()
    page.get_by_label("Search").fill("unyielding")
    page.get_by_role("button", name="Add Unyielding").click()
    expect(page.get_by_role("button", name="Add Miners")).to_be_visible()


@ON_BOTH
def test_a_long_label_does_not_widen_any_pane(page, site, write):
    label = "W" * 70
    unit = f'{{ name = "4 Miners", label = "{label}" }}'
    force = f'[[regiment]]\nlabel = "{label}"\nhero = "Thorgrim"\nunits = [{unit}]\n'
    write("lists/a.toml", f'{DISKWARS}name = "{label}"\n{force}{regiment("Helga")}')
    for view in ("", "unit&at=1.2", "add&at=1", "force&at=1", "forces", "problems", "settings"):
        site.open(page, f"/lists/a.toml?pane={view}")
        page.wait_for_load_state("networkidle")
        assert fits(page), view
    site.open(page, "/lists/a.toml?pane=add&at=1")
    page.get_by_label("Search").fill("bright wiz")
    expect(page.locator(".offer:visible")).to_contain_text(label)
    assert fits(page)
