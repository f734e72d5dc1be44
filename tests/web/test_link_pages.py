"""Share's link, and the page of a list that came in one."""

import html
import re
import secrets

import pytest
from browsing import ON_BOTH, fits
from support import ROOT

from armybuilder.web.app import WebApp
from armybuilder.web.http import Request

HOME = "https://club.example/builder/"
ILLEGAL = (ROOT / "examples" / "dwarfs-illegal.toml").read_text("utf-8")


@pytest.fixture
def ask(tmp_path):
    app = WebApp(tmp_path)

    def answer(method, path, **values):
        request = Request({key: [value] for key, value in values.items()}, home=HOME)
        return app.answer(method, path, request)

    return answer


def link_in(response):
    return html.unescape(re.search('id="link"[^>]*>([^<]*)', response.body)[1])


def test_share_gives_the_commands_link_at_the_pages_own_address(ask, write, run):
    write("a.toml", ILLEGAL)
    part = ask("GET", "/link", file="a.toml")
    assert link_in(part) == run("export", "a.toml", "--to", "link", "--site", HOME).out.strip()
    assert ("<svg" in part.body, "style" in part.body) == (True, False)


def test_share_says_why_there_is_no_code_or_no_link(ask, write):
    write("a.toml", f'notes = "{secrets.token_hex(3000)}"\n{ILLEGAL}')
    assert "too long for a QR code" in ask("GET", "/link", file="a.toml").body
    for name in ("patrol.toml", "lantern-wars.toml"):
        write(name, (ROOT / "examples" / "tutorial" / name).read_text("utf-8"))
    assert "cannot travel in a link" in ask("GET", "/link", file="patrol.toml").body


def test_a_link_is_shown_as_text_and_stored_only_when_kept(ask, write, tmp_path):
    text = re.sub("(?m)^name = .*", 'name = "<u>Ann"\nnotes = "<u>"\nplayer = "<u>"', ILLEGAL)
    sent = write("a.toml", text)
    link = link_in(ask("GET", "/link", file="a.toml"))
    sent.unlink()
    shown = ask("POST", "/shared", link=link).body
    assert ('class="verdict illegal"' in shown, "card problem error" in shown) == (True, True)
    assert ('class="datasheet"' in shown, "<u>" in shown) == (True, False)
    assert list(tmp_path.iterdir()) == []
    assert ask("POST", "/paste", text=link).location == "/lists/u-ann.toml"


def test_a_link_to_a_game_that_is_not_here_says_so(ask, fair, write, monkeypatch, tmp_path):
    fair.run("data", "add", "data", "--as", "fair")
    write("a.toml", 'catalog = "fair/Moths"\n')
    link = fair.run("export", "a.toml", "--to", "link").out
    monkeypatch.setenv("ARMYBUILDER_HOME", str(tmp_path / "elsewhere"))
    response = ask("POST", "/shared", link=link)
    assert (response.status, "of fair is not installed" in response.body) == (422, True)
    assert "Games page" in response.body


@ON_BOTH
def test_a_friend_opens_a_link_reloads_it_and_keeps_a_copy(site, page):
    (site.folder / "a.toml").write_text(ILLEGAL, "utf-8")
    asked = []
    page.on("request", lambda request: asked.append(request.url.partition("#")[0]))
    site.open(page, "/lists/a.toml?pane=share")
    link = page.locator("#link").input_value()
    (site.folder / "a.toml").unlink()
    site.sync()
    verdict = page.locator("#shared .verdict")
    for arrive in (lambda: page.goto(link), page.reload):
        arrive()
        assert (verdict.inner_text().lower(), page.url, fits(page)) == ("illegal", link, True)
    page.goto(link[:-9])  # Only the part after # changes.
    page.get_by_text("The link is cut off").wait_for()
    page.go_back()
    page.get_by_role("button", name="Keep a copy").click()
    page.locator("#verdict").wait_for()
    assert ("#" in page.url, len(list(site.folder.glob("*.toml")))) == (False, 1)
    page.go_back()
    verdict.wait_for()
    assert [url for url in asked if "army-v" in url] == []
