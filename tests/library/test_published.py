"""A game that a site publishes, and that a player's store takes with no data files."""

import json

import pytest
from moth_fair import moths, unit

from armybuilder.library.installed import published, publishing, store
from armybuilder.model.report import InputError
from armybuilder.session import games, site_games
from armybuilder.session.progress import unreported
from armybuilder.web.site import downloads

LIST = 'catalog = "fair/Moths"\n'


@pytest.fixture
def club(fair, run, write, tmp_path, monkeypatch):
    """It publishes from a store of its own, and then leaves the player's as the current one."""
    monkeypatch.setattr(published, "_read_site", None)
    write("a.toml", LIST)

    class Club:
        def __init__(self):
            self.site, self.fetched, self.is_reachable = tmp_path / "site", [], True

        def publish(self, *more, without=""):
            monkeypatch.setenv("ARMYBUILDER_HOME", str(tmp_path / "club"))
            fair.data(*moths(), *more)
            run("data", "add", "data", "--as", "fair")
            if without:
                games.remove_game("fair", without)
            self.report = run("check", "--json", "a.toml").out
            catalogue = site_games.publish_games(["fair"], self.site, unreported)
            monkeypatch.setenv("ARMYBUILDER_HOME", str(tmp_path / "player"))
            site_games.take_games(catalogue, self.read)
            return json.loads(catalogue)["fair"]["current"]

        def read(self, path):
            if not self.is_reachable:
                raise OSError
            self.fetched.append(path)
            return (self.site / path).read_bytes() if (self.site / path).exists() else None

    return Club()


def test_packs_are_fetched_once_and_give_the_same_report(club, run):
    club.publish()
    assert (club.fetched, games.factions_of("fair")) == ([], ["Moths"])
    assert run("check", "--json", "a.toml").out == club.report
    club.is_reachable = False
    assert run("check", "--json", "a.toml").out == club.report


def test_a_pack_that_cannot_be_had_says_why(club, run):
    club.publish()
    club.is_reachable = False
    assert "not on this device yet" in " ".join(run("check", "a.toml").out.split())
    club.is_reachable = True
    for path in club.site.rglob("*.bin"):
        path.write_bytes(b"<!DOCTYPE html>")
    assert "no longer has version" in " ".join(run("check", "a.toml").out.split())


def test_packs_of_an_earlier_release_are_fetched_before_they_are_needed(club, run):
    club.publish()
    run("check", "a.toml")
    for path in store.home().glob("packs/*/*/*"):
        path.write_bytes(b"of an earlier release")
    for is_reachable in (False, True):
        club.is_reachable = is_reachable
        site_games.refresh_packs()
    club.is_reachable = False
    assert run("check", "--json", "a.toml").out == club.report


def test_an_old_version_stays_on_the_site_though_the_club_has_removed_it(club, run, write):
    old = club.publish()
    new = club.publish(unit("Newcomer", 10), without=old)
    write("old.toml", f'{LIST}data_version = "{old}"')
    reports = json.loads(run("check", "--json", "old.toml", "a.toml").out)["lists"]
    assert [report["data_version"] for report in reports] == [old, new]


def test_a_new_release_does_not_drop_a_version_without_a_word(club, monkeypatch):
    old = club.publish()
    monkeypatch.setattr(publishing, "RELEASE", publishing.RELEASE ^ 1)
    with pytest.raises(InputError, match=f"lists may name version {old}"):
        club.publish(unit("Newcomer", 10), without=old)


def test_a_players_choice_of_version_lasts_until_the_site_moves_on(club):
    old, new = club.publish(), club.publish(unit("Newcomer", 10))
    games.choose_version("fair", old, unreported, may_go_back=True)
    assert (club.publish(unit("Newcomer", 10)), store.find_game("fair").current) == (new, old)
    assert club.publish(unit("Latest", 10)) == store.find_game("fair").current


def test_site_says_what_it_lacks_and_spares_other_files(run, write, monkeypatch):
    write("docs/notes.txt", "mine")
    assert "holds other files" in run("site", "docs").err
    assert "is not installed" in run("site", "out", "--game", "fair").err
    monkeypatch.setenv("PATH", "")
    result = run("site", "out")
    assert (result.code, "needs npm" in result.err) == (2, True)


def test_a_download_that_is_not_the_pinned_one_is_refused(tmp_path, monkeypatch):
    path = tmp_path / f"highs-{downloads.HIGHS.version}.tgz"
    monkeypatch.setattr(downloads, "program", str)
    monkeypatch.setattr(downloads, "run", lambda *command: path.write_bytes(b"another"))
    with pytest.raises(InputError, match="not the pinned one"):
        downloads.npm_package(downloads.HIGHS, tmp_path)
