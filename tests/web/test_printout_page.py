"""The printout that the browser prints itself."""

import base64
import html
import sys

import pytest
from browsing import ON_BOTH
from support import DISKWARS, EXAMPLES

from armybuilder.render.printouts.pictures import LARGEST_AS_IT_IS
from armybuilder.web.app import WebApp
from armybuilder.web.http import Request

DWARFS = (EXAMPLES / "dwarfs.toml").read_text("utf-8")
PNG = b"\x89PNG\r\n"


def get(folder, path, *, is_site=False, **values):
    request = Request({key: [text] for key, text in values.items()})
    return WebApp(folder, is_site=is_site).answer("GET", path, request)


@pytest.mark.parametrize(
    ("is_site", "back"), [(False, "/lists/a.toml"), (True, "./?/lists/a.toml")]
)
def test_it_is_offered_and_follows_the_choices(is_site, back, write, tmp_path):
    write("a.toml", DWARFS)
    pane = get(tmp_path, "/lists/a.toml", is_site=is_site, pane="share").body
    assert ("Print from the browser" in pane, "Make the PDF" in pane) == (True, not is_site)
    choices = {"file": "a.toml", "paper": "letter", "card": "tarot", "ink": "on"}
    page = get(tmp_path, "/printout", is_site=is_site, **choices).body
    wanted = ("Letter paper", "70 × 120", 'class="tarot ink-saver', f'<a href="{back}">Back')
    assert [part for part in wanted if part not in page] == []


def test_a_wrong_choice_or_file_is_refused(write, tmp_path):
    write("a.toml", DWARFS)
    assert get(tmp_path, "/printout", file="a.toml", paper="a0").status == 422
    assert get(tmp_path, "/printout", file="../a.toml").status in (404, 422)


@pytest.mark.parametrize("path", ["/printout", "/play"])
@pytest.mark.parametrize(
    ("picture", "cause"),
    [
        pytest.param(PNG.ljust(LARGEST_AS_IT_IS), "", id="small"),
        pytest.param(PNG.ljust(LARGEST_AS_IT_IS + 1), "it is over 500 kB", id="large"),
        pytest.param(b"<svg/>", "it is not a JPEG", id="no picture"),
        pytest.param(None, "no such", id="missing"),
    ],
)
def test_without_pillow_no_picture_stops_a_page(path, picture, cause, write, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "PIL", None)
    write("a.toml", f'{DISKWARS}[[regiment]]\nhero = {{ name = "Queen Helga", picture = "q.png" }}')
    if picture:
        (tmp_path / "q.png").write_bytes(picture)
    answer = get(tmp_path, path, is_site=True, file="a.toml")
    said = html.unescape(answer.body).partition('leaves out the picture "q.png": ')[2][:80]
    assert (answer.status, bool(said), cause in said) == (200, bool(cause), True)
    assert (f"data:image/png;base64,{base64.b64encode(PNG).decode()}" in answer.body) == (not cause)


@ON_BOTH
def test_share_opens_it_in_a_new_tab_where_its_script_runs(site, page, write):
    write("lists/a b.toml", DWARFS)
    site.open(page, "/lists/a b.toml?pane=share")
    page.get_by_label("Layout").select_option("tarot")
    with page.context.expect_page() as opened:
        page.get_by_role("button", name="Print from the browser").click()
    printout = opened.value
    printout.get_by_role("button", name="Print").wait_for()
    assert printout.locator(".tarot .card-page").count() == 3
    printout.get_by_role("link", name="Back to the list").click()
    printout.locator("#verdict").wait_for()
