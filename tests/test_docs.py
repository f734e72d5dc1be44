"""The manual stays in step with the product."""

import re

import pytest
from support import ROOT

from armybuilder.cli.reference import reference

PAGES = sorted((ROOT / "docs").glob("*.md"))


def test_the_command_reference_is_current():
    assert (ROOT / "docs" / "commands.md").read_text("utf-8") == reference(), "run `make generated`"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("page", [ROOT / "README.md", *PAGES], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(
        r"\]\((?!https?:)([^)#\s]+)", re.sub(r"`[^`]*`", "", page.read_text("utf-8"))
    )
    assert [target for target in targets if not (page.parent / target).exists()] == []
