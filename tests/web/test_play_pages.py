"""The play view as the server gives it, and its opponent."""

import pytest
from browsing import ON_BOTH
from playwright.sync_api import expect
from support import DISKWARS, regiment

OURS = DISKWARS + 'name = "Ours"\n' + regiment("Helga", "Gyrocopter")
THEIRS = DISKWARS + 'name = "<b>Theirs"\n' + regiment("Thorgrim Grudgebearer", "Flame Cannon")
UNTIL_KEPT = """async () => {
  for (let tries = 0; tries < 400; tries++) {
    const worker = (await navigator.serviceWorker.getRegistration("/play"))?.active;
    if (worker && (await caches.match(location.href))) return;
    await new Promise((wake) => setTimeout(wake, 50));
  }
}"""


@pytest.fixture
def site(site):
    (site.folder / "ours.toml").write_text(OURS)
    return site


def test_a_pasted_opponent_is_shown_as_text_under_a_strict_policy(site):
    tab = site.tab("/opponent?file=ours.toml")
    assert tab.send("/opponent?file=ours.toml", text=THEIRS) == 200
    assert "Flame Cannon" in tab.words
    assert "<b>Theirs" not in tab.page
    policy = tab.answer.headers["content-security-policy"]
    assert policy.startswith("default-src 'none'")
    assert "script-src 'sha256-" in policy


def test_an_opponent_that_cannot_be_read_is_refused_with_its_text(site):
    tab = site.tab()
    assert tab.send("/opponent?file=ours.toml", text="no list at all") == 422
    assert "no list at all" in tab.words
    assert tab.send("/opponent?file=absent.toml", text=THEIRS) == 404
    assert [path.name for path in site.folder.iterdir()] == ["ours.toml"]


@pytest.mark.parametrize("against", ["gone.toml", "../outside.toml"])
def test_an_opponent_that_the_folder_lacks_does_not_stop_the_game(site, against):
    (site.folder.parent / "outside.toml").write_text(THEIRS)
    tab = site.tab(f"/play?file=ours.toml&against={against}")
    assert "Gyrocopter" in tab.words
    assert "cannot be shown" in tab.words
    assert "Flame Cannon" not in tab.words


def test_waivers_are_not_shown_as_ids(site):
    waive = 'waive = ["recruitment-points", "no-such-rule"]\n'
    (site.folder / "ours.toml").write_text(waive + OURS)
    words = site.tab("/play?file=ours.toml").words
    assert 'the list waives the rule "' in words
    assert "recruitment-points" not in words
    assert "no-such-rule" not in words


def test_a_game_of_several_players_counts_for_each(site):
    players = (f'[[player]]\nwarband = "Mollog\'s Mob"\nlabel = "{name}"\n' for name in "ABC")
    (site.folder / "wyrm.toml").write_text('catalog = "shadewyrm"\n' + "".join(players))
    assert "Glory points, You" not in (page := site.tab("/play?file=wyrm.toml").page)
    assert "Glory points, C" in page
    assert "Victory points, Opponent" in site.tab("/play?file=ours.toml").page


def play(page, site, path="/play?file=ours.toml"):
    site.open(page, path)


@pytest.mark.parametrize("path", ["/play?file=ours.toml", "/export?file=ours.toml&form=play"])
def test_a_reload_outlives_the_server_and_its_restart(page, site, path):
    play(page, site, path)
    page.evaluate(UNTIL_KEPT)
    page.click("#next")
    site.stop()
    page.reload()
    page.click("#next")
    expect(page.locator("#round")).to_have_text("3")
    site.start(int(page.url.split(":")[2].partition("/")[0]))
    page.reload()
    expect(page.locator("#round")).to_have_text("3")
    (site.folder / "ours.toml").write_text(OURS.replace("Ours", "Edited"))
    play(page, site)
    assert (page.inner_text("h1"), page.inner_text("#round")) == ("Edited", "3")
    assert not page.is_visible("#needs-server")


def test_without_a_service_worker_the_page_says_that_it_needs_the_server(page, site):
    page.add_init_script("delete Navigator.prototype.serviceWorker")
    play(page, site)
    expect(page.locator("#needs-server")).to_be_visible()
    page.get_by_role("button", name="Understood").click()
    page.reload()
    page.click("#next")
    assert not page.is_visible("#needs-server")


@ON_BOTH
def test_a_game_remembers_its_opponent_until_none_is_chosen(page, site):
    play(page, site, "/opponent?file=ours.toml")
    page.get_by_label("Paste it").fill(THEIRS)
    page.get_by_role("button", name="Read it").click()
    expect(page.locator("#opponent h2").first).to_have_text("<b>Theirs")
    expect(page.locator("#opponent")).to_be_visible()
    play(page, site)
    page.wait_for_url(lambda url: "against=" in url)
    page.get_by_role("button", name="Opponent").click()
    page.get_by_role("link", name="Change the opponent").click()
    page.get_by_role("link", name="Show no opponent").click()
    expect(page.locator("#opponent")).to_contain_text("can stand here")
