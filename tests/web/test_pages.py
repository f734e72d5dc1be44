"""What the pages do to the files."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from moth_fair import Fair, as_xml, catalogue, unit
from moth_war import write_guests
from published import archive
from run_length import long_case
from support import DISKWARS, DRAGONS, EXAMPLES, regiment

import armybuilder
from armybuilder.exchange.forms import FORMS
from armybuilder.solve import solver
from armybuilder.web import served_folder
from armybuilder.web.panes import PANES

THRONG = "# For Friday\n" + DISKWARS + regiment("Thorgrim", "Hammerers", cards=[])
MARKUP = '<i x="y">&amp;'


def picks(path):
    return [(pick.name.split()[0], pick.count) for pick in armybuilder.Builder.open(path).picks]


@pytest.fixture
def throng(site, write):
    return write("lists/a.toml", THRONG)


def test_every_edit_is_saved_with_its_comments_and_can_be_undone(site, throng):
    tab = site.tab("/lists/a.toml")
    assert tab.edit(do="count", at="1.2", count="3") == 200
    assert (picks(throng)[1], throng.read_text()[:12]) == (("Hammerers", 3), "# For Friday")
    tab.edit(do="undo")
    assert throng.read_text() == THRONG
    tab.edit(do="redo")
    assert picks(throng)[1] == ("Hammerers", 3)


def test_a_units_size_is_shown_as_its_models(site, write):
    write("lists/a.toml", DRAGONS + '[army]\ncore = [{ name = "Draugr", options = "10 Model" }]')
    words = site.tab("/lists/a.toml").words
    assert ("Draugr (10 models)" in words, "× Model" in words) == (True, False)


def test_a_change_from_outside_is_shown_and_never_overwritten(site, throng):
    tab, theirs = site.tab("/lists/a.toml"), THRONG.replace("Hammerers", "Gyrocopter")
    throng.write_text(theirs)
    assert (tab.edit(do="fewer", at="1.2"), throng.read_text()) == (409, theirs)
    assert all(words in tab.words for words in ("changed elsewhere", "Gyrocopter"))


def test_a_second_tab_may_add_but_not_overwrite(site, throng):
    first, second, third = (site.tab("/lists/a.toml") for _ in range(3))
    first.edit(do="describe", at="1.2", label="Ours")
    assert second.edit(do="describe", at="1.2", label="Theirs") == 409
    assert (third.edit(do="duplicate", at="1.2"), "another tab" in third.words) == (200, True)
    assert (throng.read_text().count("Ours"), "Theirs" in throng.read_text()) == (2, False)


@pytest.mark.long
def test_twenty_clients_at_once_lose_no_edit(site, throng):
    def add_five(tab):
        return [tab.edit(do="name", at="1", name="Miners") for _ in range(5)]

    tabs = [site.tab("/lists/a.toml") for _ in range(20)]
    with ThreadPoolExecutor(20) as pool:
        assert {status for five in pool.map(add_five, tabs) for status in five} == {200}
    assert picks(throng)[2] == ("Miners", 100)


def test_a_page_from_before_a_restart_still_edits_the_right_pick(site, throng):
    tab = site.tab("/lists/a.toml")
    tab.edit(do="name", at="1", name="Miners")
    site.restart()
    assert tab.http.get("/").status_code == 403
    tab.http.get(site.address)
    assert (tab.edit(do="remove", at="1.2"), picks(throng)[1:]) == (200, [("Miners", 1)])


def test_only_so_many_edits_are_kept_to_undo(site, throng, monkeypatch):
    monkeypatch.setattr(served_folder, "MOST_UNDONE", 2)
    tab = site.tab("/lists/a.toml")
    for count in (2, 3, 4, 5):
        tab.edit(do="count", at="1.2", count=count)
    for _ in range(3):
        tab.edit(do="undo")
    assert (picks(throng)[1][1], "nothing to undo" in tab.words) == (3, True)


@pytest.mark.parametrize(
    "values",
    [
        {"do": "count", "at": "1.2", "count": "lots"},
        {"do": "count", "at": "1.2", "count": "99999999"},
        {"do": "count", "at": "1", "count": "2"},
        {"do": "take", "at": "1", "option": "nothing"},
        {"do": "move", "at": "1.2", "to": "1.1 x"},
        {"do": "force", "ally": "../x.toml"},
        {"do": "keys", "limit": "points", "bound": "a few"},
        {"do": "figures", "name": "Nobody", "points": "1"},
        {"do": "mend", "problem": "99"},
        {"do": "remove", "at": "7.7"},
        {"do": "fly"},
    ],
)
def test_a_bad_form_gets_a_message_and_changes_nothing(values, site, throng):
    tab = site.tab("/lists/a.toml")
    assert tab.edit(**values) in (409, 422)
    assert ('class="fault"' in tab.page, throng.read_text()) == (True, THRONG)


@pytest.mark.parametrize("name", [long_case("dwarfs-illegal"), "dragons", long_case("shadewyrm")])
def test_every_pane_opens_on_every_pick(name, site, write):
    for source in EXAMPLES.glob("*.toml"):
        write(f"lists/{source.name}", source.read_text("utf-8"))
    tab = site.tab()
    paths = [f"/lists/{name}.toml?pane={p}&at={at}" for p in PANES for at in ("", "1", "1.1", "9")]
    parts = set()
    for path in paths:
        assert tab.open(path) == 200, path
        parts.update(re.findall('data-fetch="([^"]*)"', tab.page)[:6])
    assert {tab.open(part.replace("&amp;", "&")) for part in parts} == {200}


def test_a_leader_stays_with_the_very_unit_that_it_was_attached_to(site, write):
    path = write(
        "lists/a.toml", DRAGONS + 'army = { heroes = "Dragon Priest", core = ["Draugr", "Draugr"] }'
    )

    def written():
        return [pick.attached or pick.label for pick in armybuilder.Builder.open(path).picks]

    tab = site.tab("/lists/a.toml")
    tab.edit(do="attach", at="1.1", partner="1.3")
    assert written() == ["Draugr 2", "", "Draugr 2"]
    tab.edit(do="describe", at="1.3", label="Guard")
    assert (written(), "Joined by Dragon Priest" in tab.words) == (["Guard", "", "Guard"], True)
    tab.edit(do="remove", at="1.3")
    assert (written(), "is no longer attached" in tab.words) == (["", ""], True)


def test_a_misspelt_option_is_mended_and_not_its_unit(site, write):
    priest = '{ name = "Dragon Priest", options = ["Frost Staff"] }'
    hero = '{ name = "Elder Dragon", options = ["Fire Breth"] }'
    path = write("lists/a.toml", f"{DRAGONS}army.heroes = [{priest}, {hero}]")
    assert site.tab("/lists/a.toml").edit(do="mend", problem="1") == 200
    assert 'options = ["Fire Breath"]' in path.read_text()


def test_names_stay_text(site, write):
    text = json.dumps(MARKUP)
    hero = f'{{ name = "Elder Dragon", label = {text}, notes = {text} }}'
    write(
        "lists/a.toml", f"{DRAGONS}name = {text}\nunread = {text}\narmy.heroes = [{hero}, {text}]"
    )
    tab = site.tab()
    paths = [f"/lists/a.toml?pane={pane}&at=1.{n}" for pane in PANES for n in (1, 2)]
    for path in [*paths, "/row?file=a.toml", "/export?file=a.toml&form=text"]:
        assert (tab.open(path), "<i x" in tab.page, "&lt;i x" in tab.page) == (200, False, True)


@pytest.mark.parametrize(
    ("item", "shown"),
    [("and others", "Not read: and others"), ("Guessed: Helga", "did not give it")],
)
def test_an_unread_line_keeps_a_paste_unverified_until_it_is_dismissed(site, item, shown):
    tab = site.tab()
    tab.send("/paste", text=DISKWARS + f'unread = ["{item}"]\n' + regiment("Helga", "Miners"))
    tab.open(tab.answer.url.path + "?pane=problems")
    assert ("Unverified" in tab.words, shown in tab.words) == (True, True)
    assert (tab.edit(do="dismiss", line="1"), "Unverified" in tab.words) == (200, False)


def test_a_paste_is_told_why_a_line_was_not_read_on_import_and_in_its_list(site):
    tab = site.tab()
    tab.send("/paste", text="Catalog: diskwars\nReady: maybe\nQueen Helga\n")
    assert "expected yes or no" in tab.words
    (path,) = site.folder.glob("*.toml")
    tab.open(f"/lists/{path.name}?pane=problems")
    assert "Why: expected yes or no" in tab.words


def test_a_dropped_file_never_replaces_a_list(site, throng):
    site.tab().send("/paste", {"upload": ("../a.toml", THRONG + "# mine")})
    assert sorted(path.read_text() for path in site.folder.iterdir()) == [THRONG, THRONG + "# mine"]


def test_every_export_is_what_the_command_writes(site, throng, run):
    tab = site.tab()
    for form in FORMS.keys() - {"rosz", "link"}:
        tab.open(f"/export?file=a.toml&form={form}&save=1")
        assert tab.answer.content.decode() == run("export", throng, "--to", form).out


def test_a_proposal_is_shown_first_and_is_not_taken_over_a_later_edit(site, throng):
    tab = site.tab()
    tab.send("/jobs?kind=fill&file=a.toml")
    job = tab.finish()
    assert ("The list is then legal" in tab.words, throng.read_text()) == (True, THRONG)
    tab.edit(do="fewer", at="1.2")
    assert (tab.send(job, take="1"), picks(throng)) == (409, [("Thorgrim", 1)])


def test_long_work_blocks_no_page_and_can_be_cancelled(site, throng, monkeypatch):
    stopped = Event()

    def endless(checked, goal, clock):
        try:
            while not stopped.wait(0.01):
                clock.tick()
        finally:
            stopped.set()

    monkeypatch.setattr(solver, "fill", endless)
    tab, other = site.tab(), site.tab("/lists/a.toml")
    tab.send("/jobs?kind=fill&file=a.toml")
    assert ("Cancel" in tab.words, other.edit(do="fewer", at="1.2")) == (True, 200)
    tab.send(tab.answer.url.path)
    assert stopped.wait(20)


def test_a_game_is_installed_and_a_list_moved_to_its_update(site):
    def install(points, commit):
        data = archive(unit("Wasp", points), commit=commit)
        tab.send("/jobs?kind=install", {"upload": ("fair.zip", data)})
        tab.finish()

    tab = site.tab()
    install(10, "a" * 40)
    tab.send("/new", game="fair", faction="Moths", limit="points", bound="50")
    tab.edit(do="name", at="1", name="Wasp")
    install(12, "b" * 40)
    tab.open("/lists/moths.toml?pane=problems")
    assert all(words in tab.words for words in ("10 of 50", "See what the current data changes"))
    tab.send("/jobs?kind=upgrade&file=moths.toml")
    job = tab.finish()
    places = [tab.words.index(w) for w in ("Verdict:", "10 → 12 pts (+2)", "Wasp: 10 → 12")]
    assert places == sorted(places)
    tab.send(job, take="1")
    assert 'data_version = "bbbbbbb"' in (site.folder / "moths.toml").read_text()


def test_the_browser_asks_before_it_goes_back_to_older_data(site, write):
    def install(commit, revision):
        bats = catalogue(name="Bats")
        bats.set("revision", revision)
        data = archive(commit=commit * 40, more=[("bats.cat", as_xml(bats))])
        tab.send("/jobs?kind=install", {"upload": ("fair.zip", data)})
        tab.finish()

    tab = site.tab()
    write("lists/loose.toml", 'catalog = "fair/Moths"')
    install("b", "2")
    install("a", "1")
    for words in ("Go back to an older", "still at version bbbbbbb", "would change", "loose.toml"):
        assert words in tab.words
    for sure, current in (("", "still at version bbbbbbb"), ("yes", "is at version aaaaaaa")):
        tab.send("/jobs?kind=install", game="fair", version="aaaaaaa", sure=sure)
        tab.finish()
        assert current in tab.words
    tab.open("/games")
    assert all(words in tab.words for words in ("Also kept: bbbbbbb", "newer", "Make current"))


def test_an_organiser_drops_submissions_in_and_none_is_kept(site, write):
    write("lists/rules.toml", 'kind = "house"\ncatalog = "diskwars"\nban = ["Hammerers"]')
    sent = {"Ann.toml": THRONG, "Bo.toml": DISKWARS + regiment("Helga", "Miners"), "Cy.pdf": "%PDF"}
    tab = site.tab()
    tab.send("/jobs?kind=event", [("upload", item) for item in sent.items()], house="rules.toml")
    job = tab.finish()
    tab.open(f"{job}/files/table.json")
    verdicts = {entry["player"]: entry["verdict"] for entry in tab.answer.json()["lists"]}
    assert verdicts == {"Ann": "illegal", "Bo": "legal", "Cy": "unreadable"}
    assert [path.name for path in site.folder.iterdir()] == ["rules.toml"]


def test_a_guest_force_is_among_those_to_add(site, run):
    write_guests(Fair(site.folder, run))
    path = site.folder / "a.toml"
    path.write_text('catalog = "data/moths.cat"\n[[force]]\nfliers = ["Gnat"]\n')
    tab = site.tab("/lists/a.toml?pane=forces")
    assert ("Fireflies" in tab.words, "Wasps" in tab.words) == (True, False)
    tab.edit(do="force", at="1", kind="fireflies")
    assert "Glow" in path.read_text()
