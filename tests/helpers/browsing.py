"""A real browser for the tests: the Chromium on the PATH, which `make test` installs."""

import os
import shutil

import pytest
from run_length import long_case

PHONE, DESKTOP = {"width": 390, "height": 844}, {"width": 1280, "height": 800}
# For a test that runs under `serve`, and in the long run on the static site too.
ON_BOTH = pytest.mark.parametrize("site", ["serve", long_case("static")], indirect=True)


def chromium_path():
    names = ("chromium", "chromium-browser", "google-chrome")
    found = next(filter(None, map(shutil.which, names)), None)
    if not found and os.environ.get("NEED_BROWSER"):
        pytest.fail("no Chromium on the PATH")
    return found or pytest.skip("no Chromium on the PATH, so no page was tried in a browser")


def fits(page):
    """Whether the page needs no scrolling sideways."""
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
