"""A list in a link. All figures here are made up."""

import base64
import gzip
import json
import random
import shutil
import textwrap
import tomllib
from contextlib import suppress

import pytest
from run_length import long_case
from support import ROOT

from armybuilder.exchange.any_list import read_list_data
from armybuilder.exchange.link.fragment import QR_CAPACITY
from armybuilder.files.disk import LARGEST_TEXT
from armybuilder.library.catalogs import Library
from armybuilder.model.report import InputError
from armybuilder.session.links import qr_picture

DWARFS = ROOT / "examples" / "dwarfs.toml"
HOST = {"catalog": "scrollhammer-dragons", "army": [{"heroes": ["Dragon Priest"]}]}
HOUSED = 'catalog = "scrollhammer-dragons"\nhouse = "club.toml"\narmy.core = "Draugr"\n'


def packed(data):
    """A link as the manual describes it, made without our writer."""
    data = data if isinstance(data, bytes) else json.dumps(data).encode()
    letters = base64.urlsafe_b64encode(gzip.compress(data, mtime=0)).decode().rstrip("=")
    return f"https://club.example/#army-v1.{letters}.end"


def unpacked(link):
    letters = link.partition("#army-v1.")[2].removesuffix(".end")
    return json.loads(gzip.decompress(base64.urlsafe_b64decode(letters + "==")))


def read(text):
    return read_list_data(text.encode(), "sent", Library())


def refusal(text):
    with pytest.raises(InputError) as raised:
        read(text)
    return raised.value.problems[0]


def report(run, *arguments):
    return json.loads(run("check", "--json", *arguments).out)["lists"][0]


def link_of(run, path, *flags):
    result = run("export", path, "--to", "link", *flags)
    assert result.code == 0, result.err
    return result.out.strip()


@pytest.fixture
def link(run):
    return link_of(run, DWARFS)


@pytest.mark.parametrize("name", ["dwarfs-illegal", "dragons-1500", long_case("shadewyrm")])
def test_an_example_checks_the_same_from_its_link(run, name):
    path = ROOT / "examples" / f"{name}.toml"
    facts = [
        (one["verdict"], one["totals"], sorted(problem["rule"] for problem in one["problems"]))
        for one in (report(run, path), report(run, link_of(run, path)))
    ]
    assert facts[0] == facts[1]


def test_the_address_is_that_of_serve_unless_a_site_is_given(run):
    usual = run("export", DWARFS, "--to", "link")
    assert usual.out.startswith("http://127.0.0.1:8740/#army-v1.")
    assert "--site" in usual.err
    given = run("export", DWARFS, "--to", "link", "--site", "https://club.example/a/?key=secret#b")
    assert (given.out.partition("#army")[0], given.err) == ("https://club.example/a/", "")
    assert run("export", DWARFS, "--to", "link", "--site", "club.example").code == 2
    assert run("export", DWARFS, "--to", "text", "--site", "https://club.example").code == 2


def test_commands_take_a_link_in_the_place_of_a_file(run, link, tmp_path):
    assert "\nlink: legal" in run("check", link).out
    assert "Thorgrim" in run("show", link).out
    assert run("import", link, "-o", "copy.toml").code == 0
    assert json.loads(run("diff", "--json", "copy.toml", link).out)["changes"] == []
    assert "1 legal" in run("event", "check", link).out
    assert run("play", link).code == 0
    assert (tmp_path / "link-play.html").exists()
    assert run("print", link, "--only", "sheet", "-o", "a.html").code == 0
    assert run("check", link[:-9]).out.startswith("link: error: the link is cut off")


def test_an_entry_form_may_hold_links(run, write, link):
    write("form.csv", f"Name,List,Second list\nAnn,{link},{link}\nBo,{link[:-9]},\n")
    said = run("event", "check", "form.csv").out
    assert ("2 legal" in said, "1 unreadable" in said) == (True, True)


@pytest.mark.parametrize(
    "sent",
    [
        "Here is mine: {}. What do you think?\nSee you at the end",
        "[12/01/2026, 19:02] Ann: <{}>",
        "[my list]({0})\n\n> {0}",
        "```\n{}\n```",
    ],
)
def test_words_round_a_link_are_passed_over(link, sent):
    assert read(sent.format(link)) == read(link)


def test_a_link_may_be_broken_anywhere_by_mail(link):
    whole = read(link)
    for width in (1, 23, 76):
        assert read("\r\n> ".join(textwrap.wrap(link, width, break_on_hyphens=False))) == whole
    assert read(link.replace("_", "\\_").replace("#", "%23")) == whole


def test_a_unit_beside_the_link_is_not_dropped(run, write, link):
    said = report(run, write("a.txt", f"{link}\nand one more Gyrocopter"))
    assert (said["verdict"], said["problems"][0]["line"]) == ("unverified", 2)


@pytest.mark.parametrize("form", ["toml", "json", "text", "markdown", "bbcode", "csv"])
def test_a_link_in_a_lists_notes_is_only_a_note(run, write, form):
    write("a.toml", f'notes = "Against {packed(HOST)}"\n{DWARFS.read_text("utf-8")}')
    copy = read(run("export", "a.toml", "--to", form).out)
    assert (copy.catalog_ref, copy.notes) == ("diskwars", f"Against {packed(HOST)}")


def test_a_link_that_is_cut_anywhere_says_so(link):
    for end in range(len("http://1"), len(link)):
        assert "cut off" in refusal(link[:end]).message


@pytest.mark.long
def test_a_changed_link_never_gives_another_list(link):
    chance, start = random.Random(1), link.index("v1.") + 3
    for at in range(start + 14, len(link) - 5):  # Gzip's header holds nothing of the list.
        other = chance.choice([letter for letter in "Ab3_-" if letter != link[at]])
        assert "damaged" in refusal(link[:at] + link[at + 1 :]).message
        with suppress(InputError):  # A few bits only pad a byte.
            assert read(link[:at] + other + link[at + 1 :]) == read(link)


def test_a_link_whose_mark_is_damaged_says_so(link):
    assert "damaged" in refusal(f"Mine:\n{link.replace('#army', 'my')}").message


def test_two_lists_and_a_later_format_are_refused(link):
    assert "several lists" in refusal(f"{link}\n{packed(HOST)}").message
    assert "needs a newer armybuilder" in refusal("https://club.example/#army-v2.?!").message


@pytest.mark.parametrize(
    "data",
    [b"[]", b"{", b"{\xff}", b'{"a":' + b"[" * 50_000, {}, {**HOST, "name": "\ud800"}],
    ids=range(6),
)
def test_a_link_that_holds_no_list_is_unreadable(run, data):
    assert run("check", packed(data)).code == 2


def test_a_link_is_bounded_when_unpacked():
    fitting = json.dumps(HOST).encode().ljust(LARGEST_TEXT)
    assert read(packed(fitting)).catalog_ref == "scrollhammer-dragons"
    assert refusal(packed(fitting + b" ")).rule == "size-limit"


def test_no_path_is_followed(run, write, tmp_path):
    """Each file is there, and a list file could name it."""
    write("club.toml", 'kind = "house"')
    (tmp_path / "games").mkdir()
    game = shutil.copy(ROOT / "catalogs" / "scrollhammer-dragons.toml", tmp_path / "games/own.toml")
    changes = [
        {"house": "club.toml"},
        {"House": str(tmp_path / "club.toml")},
        {"catalog": str(game), "data_version": "1"},
        {"catalog": "games/own.toml"},
        {"catalog": "games/own.toml", "data_version": "1"},
        {"catalog": "games\\own.toml", "data_version": "1"},
        {"army": [{"catalog": "games/own.toml", "heroes": ["Dragon Priest"]}]},
        {"army": [{"heroes": [{"name": "Dragon Priest", "picture": "a.png"}]}]},
    ]
    for change in changes:
        write("a.json", json.dumps(HOST | change))
        assert report(run, "a.json")["verdict"] != "unreadable", change
        assert report(run, packed(HOST | change))["verdict"] == "unreadable", change
    assert report(run, packed(HOST))["verdict"] != "unreadable"


def test_what_cannot_travel_is_said_at_export(run, write):
    local = run("export", ROOT / "examples/tutorial/patrol.toml", "--to", "link")
    assert (local.code, local.out, "cannot travel" in local.err) == (2, "", True)
    write("club.toml", 'kind = "house"')
    write("a.toml", HOUSED.replace('"Draugr"', '{ name = "Draugr", picture = "a.png" }'))
    result = run("export", "a.toml", "--to", "link", "--house", "club.toml")
    assert "pictures, house file and imposed house file" in " ".join(result.err.split())
    assert read(result.out).forces[0].picks[0].name == "Draugr"


def test_a_link_pins_its_data_and_holds_all_of_the_list(fair, write):
    assert fair.run("data", "add", "data", "--as", "fair").code == 0
    text = (
        'catalog = "fair/Moths"\nname = "Nuit d\'été"\nplayer = "Ann"\nwaive = ["x"]\n'
        'unread = ["3 Wasps"]\nunread_causes = { "3 Wasps" = "no such unit" }\n'
        '[[force]]\nfliers = [{ name = "Gnats", attached = "Midges", points = 1.5 }, "Midges"]\n'
    )
    link = link_of(fair.run, write("a.toml", text))
    copy, data = tomllib.loads(fair.run("import", link).out), unpacked(link)
    assert copy.items() >= tomllib.loads(text).items()
    assert data["data_version"] == Library().open("fair/Moths").installed.version
    assert (
        "version old of Moth Fair is not" in refusal(packed(data | {"data_version": "old"})).message
    )


def big_house(write):
    """Too long for a QR code, by the figures of an entry that the list does not hold."""
    chance = random.Random(1)
    names = ("WS", "BS", "S", "T", "W", "Sv")
    stats = ", ".join(f'{name} = "x{chance.randbytes(450).hex()}"' for name in names)
    write(
        "club.toml",
        'kind = "house"\nentry = [{ name = "Draugr", points = 7 },\n'
        f'{{ name = "Skeletons", stats = {{ {stats} }} }}]',
    )


def test_the_house_file_goes_whole_unless_it_would_not_fit_a_qr_code(run, write):
    def entries():
        return [entry["name"] for entry in unpacked(link_of(run, "a.toml"))["house"]["entry"]]

    write("a.toml", HOUSED)
    write("club.toml", 'kind = "house"\nentry = [{ name = "Draugr" }, { name = "Skeletons" }]')
    assert entries() == ["Draugr", "Skeletons"]
    big_house(write)
    assert entries() == ["Draugr"]
    assert report(run, link_of(run, "a.toml"))["totals"] == report(run, "a.toml")["totals"]


@pytest.mark.long
def test_the_house_file_stays_whole_if_the_list_would_check_otherwise(run, write, monkeypatch):
    monkeypatch.setattr("armybuilder.exchange.link.writer.used_tables", lambda *_: {"name": "A"})
    write("a.toml", HOUSED)
    big_house(write)
    assert len(unpacked(link_of(run, "a.toml"))["house"]["entry"]) == 2


def test_the_capacity_is_that_of_the_largest_qr_code():
    assert qr_picture("a" * QR_CAPACITY).startswith("<svg")
    assert qr_picture("a" * (QR_CAPACITY + 1)) == ""
