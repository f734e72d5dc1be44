"""The target and the switches of the odds, which hold from page to page."""

from browsing import ON_BOTH, fits
from odds_games import OddsGame, gun
from playwright.sync_api import expect

expect.set_options(timeout=30_000)


@ON_BOTH
def test_a_switch_changes_the_odds_and_outlasts_an_edit(page, site):
    game = OddsGame(site.folder, "wh40k-10e")
    game.unit("Ours", game.models("Moth", 6, gun("Horn", "Torrent, Rapid Fire 1")))
    game.write()
    site.open(page, "/lists/a.toml?pane=unit&at=1.1")
    odds = page.locator("#odds")
    odds.scroll_into_view_if_needed()
    odds.get_by_label("Target", exact=False).first.select_option("Tank")
    expect(odds).to_contain_text("0.33 damage")
    odds.get_by_text("The situation").click()
    odds.get_by_label("Within half range").check()
    expect(odds).to_contain_text("0.67 damage")
    expect(odds.get_by_label("Within half range")).to_be_focused()
    page.get_by_role("button", name="Duplicate").click()
    expect(page.locator("#toast")).not_to_be_empty()
    page.click("#tab-army")
    page.click("#army-odds")
    expect(page.locator("#odds svg").first).to_contain_text("0.7 (0.7)")
    assert fits(page)
