"""What the home page and the event's page need their script for."""

from browsing import ON_BOTH, fits
from playwright.sync_api import expect
from support import DISKWARS, DRAGONS, regiment

DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@ON_BOTH
def test_a_search_narrows_the_lists_and_outlasts_a_sort(page, site, write):
    write("lists/a.toml", f'name = "{"Throng" * 12}"\n{DISKWARS}')
    write("lists/b.toml", f'name = "Host"\n{DRAGONS}')
    site.open(page)
    assert fits(page)
    page.fill("#search", "dragons")
    page.get_by_role("link", name="By name").click()
    page.wait_for_url(lambda url: url.endswith("/?sort=name"))
    expect(page.locator(".stored:visible b")).to_have_text(["Host"])


@ON_BOTH
def test_dropped_submissions_gather_and_wait_for_rules_and_the_button(page, site):
    site.open(page, "/event")
    for name in ("Ann.toml", "Bo.toml", "Ann.toml"):
        page.evaluate(DROP, [name, DISKWARS + regiment("Helga", "Miners")])
    page.evaluate("document.getElementById('check').form.requestSubmit(); queue")
    assert page.url.endswith("/event")
    page.get_by_label("No rules").check()
    page.click("#check")
    expect(page.get_by_role("heading", name="2 lists")).to_be_visible(timeout=30_000)
