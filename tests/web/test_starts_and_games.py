"""The start of a list, dropped files, a change of season, and the removal of games."""

import pytest
from moth_fair import as_xml, category, chosen, el, force, named, roster, system, unit, zipped
from published import SECOND, archive
from support import DISKWARS, regiment

from armybuilder.library.installed import store

WASPS = 'catalog = "fair/Moths"\n{}\n[[force]]\ntype = "Fair 2024"\nfliers = ["Wasp"]\n'


@pytest.fixture
def publish(run, tmp_path):
    def install(*seasons, **more):
        game = system(*(named("forceEntry", name, category("fliers")) for name in seasons))
        game.find("costTypes")[1].set("defaultCostLimit", "2000")
        data = archive(unit("Wasp", 10), game_system=as_xml(game), **more)
        (tmp_path / "fair.zip").write_bytes(data)
        assert run("data", "add", "fair.zip").code == 0

    return install


def stored_roster(points):
    def costs():
        return el("cost", name="pts", typeId="pts", value=points)

    return as_xml(roster(costs(), force(chosen("wasp", costs(), name="Wasp", type="unit"))))


def drop(site, files, **values):
    tab = site.tab()
    tab.send("/paste", [("upload", item) for item in files.items()], **values)
    return tab


def test_a_list_starts_in_the_chosen_kind_of_force_and_an_empty_limit_is_none(site, publish):
    publish("Fair 2024")
    tab = site.tab("/new?game=fair&faction=Moths")
    assert ('value="2000"' in tab.page, 'value="fair-2024"' in tab.page) == (True, True)
    start = {"game": "fair", "faction": "Moths", "limit": "points"}
    tab.send("/new", name="a", bound="", kind="fair-2024", **start)
    tab.send("/new", name="b", bound="2000", **start)
    free, limited = ((site.folder / file).read_text() for file in ("a.toml", "b.toml"))
    assert ("limits" in free, "Fair 2024" in free) == (False, True)
    assert ("pts = 2000" in limited, "Fair 2024" in limited) == (True, False)


@pytest.mark.long
def test_an_upgrade_offers_the_new_season_and_the_force_can_go_back(site, publish, write):
    publish("Fair 2024")
    path = write("lists/a.toml", WASPS.format('data_version = "a1b2c3d"'))
    publish("Fair 2024", "Fair 2025", commit=SECOND)
    tab = site.tab()
    tab.send("/jobs?kind=upgrade&file=a.toml")
    job = tab.finish()
    assert "Or move to Fair 2025 as well" in tab.words
    tab.send(job, take="2")
    moved = WASPS.format('data_version = "e4f5a6b"')
    assert path.read_text() == moved.replace("2024", "2025")
    tab.open("/lists/a.toml?pane=force&at=1")
    assert 'value="fair-2025" selected' in tab.page
    tab.edit(do="type", at="1", kind="fair-2024")
    assert path.read_text() == moved


@pytest.mark.long
def test_a_removal_first_says_which_lists_use_the_game_or_the_version(site, publish, write):
    publish("Fair 2024")
    publish("Fair 2024", commit=SECOND)
    write("lists/pinned.toml", WASPS.format('data_version = "a1b2c3d"'))
    write("lists/loose.toml", WASPS.format(""))
    write("lists/dwarfs.toml", DISKWARS)
    write("lists/gala.toml", 'kind = "house"\ncatalog = "fair"\ndata_version = "a1b2c3d"')

    def users(query):
        words = site.tab(f"/games/remove?game=fair{query}").words
        return [name for name in ("pinned", "loose", "dwarfs", "gala") if name in words]

    assert users("&version=a1b2c3d") == ["pinned", "gala"]
    assert users("") == ["pinned", "loose", "gala"]
    tab = site.tab("/lists/pinned.toml")
    tab.send("/games/remove", game="fair", version="a1b2c3d")
    assert ("e4f5a6b" in tab.words, "a1b2c3d" in tab.words) == (True, False)
    assert (tab.open("/lists/pinned.toml"), tab.open("/lists/loose.toml")) == (422, 200)
    tab.send("/games/remove", game="fair")
    assert "No community game yet" in tab.words


def test_a_list_whose_version_is_gone_can_move_to_the_current_one(site, publish, write):
    publish("Fair 2024")
    text = WASPS.format('data_version = "0000000"  # mine').replace('"Wasp"', '"Wasp", "Gnat"')
    path, newts = write("lists/a.toml", text), text.replace("Moths", "Newts")
    stranded = write("lists/b.toml", newts)
    tab = site.tab("/lists/a.toml")
    assert "version 0000000 of Moth Fair" in tab.words
    assert tab.send("/manage?file=a.toml", do="move", digest=tab.field("digest")) == 200
    assert path.read_text() == text.replace("0000000", "a1b2c3d")
    assert all(words in tab.words for words in ("Illegal", "Gnat"))
    tab.open("/lists/b.toml")
    assert tab.send("/manage?file=b.toml", do="move", digest=tab.field("digest")) == 422
    assert stranded.read_text() == newts


@pytest.mark.parametrize(
    ("text", "words"),
    [(DISKWARS + "a = [", "typing mistake on line 2"), ('catalog = "x/Moths"', "Install its game")],
)
def test_a_list_that_cannot_be_opened_says_why_and_leads_on(site, write, text, words):
    write("lists/a.toml", text)
    tab = site.tab("/lists/a.toml")
    assert (words in tab.words, "Move it" in tab.words) == (True, False)
    assert "/manage?file=a.toml" in tab.page


def test_every_dropped_file_is_taken_or_refused_by_name(site):
    good = DISKWARS + regiment("Helga", "Miners")
    house = 'kind = "house"\ncatalog = "diskwars"\nban = ["Miners"]\n'
    files = {"a.toml": 'house = "club.toml"\n' + good, "bad.toml": "catalog = [", "b.toml": good}
    tab = drop(site, {**files, "club.toml": house}, text='name = "Typed"\n' + good)
    kept = sorted(path.stem for path in site.folder.iterdir())
    assert kept == ["a", "b", "club", "typed"]
    assert all(w in tab.words for w in ("a.toml Illegal", "bad.toml Not added", "b.toml Legal"))
    assert "is here already" in drop(site, {"club.toml": house + "# another"}).words
    assert (site.folder / "club.toml").read_text() == house


@pytest.mark.parametrize("stored", [10, 12])
def test_a_roster_says_its_stored_total_if_the_data_gives_another(site, publish, stored):
    publish()
    words = drop(site, {"night.ros": stored_roster(stored)}).words
    assert ("stores 12 pts, and the data gives 10" in words) == (stored == 12)


def test_a_roster_without_its_game_opens_unverified_and_becomes_a_list_later(site, publish):
    tab = drop(site, {"night.rosz": zipped(stored_roster(12))})
    assert all(words in tab.words for words in ("Unverified", "Wasp", "12", "Install its game"))
    assert "Unverified" in site.tab("/row?file=night-out.rosz").words
    assert "/roster?file=night-out.rosz" in site.tab().page
    assert tab.open("/roster?file=night-out.rosz&play=1") == 200
    publish()
    tab.send("/roster?file=night-out.rosz")
    assert 'catalog = "fair/Moths"' in (site.folder / "night-out.toml").read_text()


@pytest.mark.long
def test_a_damaged_game_stops_no_page_and_can_be_removed(site, publish, write):
    publish("Fair 2024")
    write("lists/loose.toml", WASPS.format(""))
    assert "Moth Fair Version" in site.tab("/games").words
    (store.home() / "games/fair/game.json").write_text("{")
    tab = site.tab()
    assert [tab.open(path) for path in ("/", "/new", "/event", "/games")] == [200] * 4
    assert "fair is damaged" in tab.words
    assert "loose" in site.tab("/games/remove?game=fair").words
    tab.send("/games/remove", game="fair")
    assert store.game_names() == []
