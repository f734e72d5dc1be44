"""An organiser's job from start to end, and every way in which an entrant might cheat."""

import csv
import io
import json
import os
import shutil
import sys
import zipfile

import openpyxl
import pytest
from moth_fair import CATALOGUE, as_xml, category, chosen, force, named, roster
from moth_war import war_catalogue, war_system
from program_texts import APP, TEXTS
from pypdf import PdfReader
from run_length import long_case
from support import DISKWARS, DRAGONS, ROOT, regiment

from armybuilder.event import runner

THORGRIM = regiment("Thorgrim", "2 Hammerers", "2 Thunderers")
HELGA = regiment("Helga", "3 Miners", "Flame Cannon")
LEGAL, OVER = DISKWARS + THORGRIM + HELGA, DISKWARS + regiment("Thorgrim", "5 Hammerers") + HELGA
OPEN = """kind = "house"
name = "Open"
catalog = "diskwars"
ban = ["Gyrocopter"]
limits.regiments = 2
"""
NASTY = '=1+1 <script>alert("x")</script> | *b* [a](b)'


@pytest.fixture
def event(run, write):
    """The JSON of an event, with each list under its player."""

    def check(*arguments, rules=OPEN):
        flags = ["--house", write("open.toml", rules)] if rules else []
        result = run("event", "check", *(arguments or ["in"]), *flags, "--json")
        assert result.out, result.err
        data = json.loads(result.out)
        return {item["player"]: item for item in data["lists"]}, data["passed_over"], result.code

    return check


def verdicts(lists):
    return {player: item["verdict"] for player, item in lists.items()}


def test_every_form_is_read_and_every_file_accounted_for(run, write, event):
    write("over.toml", OVER), write("in/ann.toml", f'player = "Ann Ash"\n{LEGAL}')
    for ending in ("json", "txt", "csv", "md"):
        run("export", "over.toml", "-o", f"in/{ending}.{ending}")
    write(
        "in/deep/bo.txt", "Player: Bo Birch\nThorgrim: 2 Hammerers; Attack, Assault\nHelga: Miners"
    )
    write("in/scan.pdf", "%PDF"), write("in/torn.toml", "catalog = ["), write("in/.DS_Store", "")
    write("in/rules.toml", OPEN), write("in/.hidden/cy.toml", OVER)
    lists, passed, code = event()
    assert verdicts(lists) == {
        **dict.fromkeys(("scan", "torn"), "unreadable"),
        **dict.fromkeys(("json", "txt", "csv", "md", "cy"), "illegal"),
        **dict.fromkeys(("Ann Ash", "Bo Birch"), "legal"),
    }
    assert (list(lists)[:3], code) == (["scan", "torn", "csv"], 2)
    assert sorted(item["file"] for item in passed) == ["in/.DS_Store", "in/rules.toml"]
    assert "The smallest mend: remove 2 × Hammerers" in lists["txt"]["message"]
    assert (lists["Ann Ash"]["faction"], lists["Ann Ash"]["message"]) == ("Dwarfs", "")


@pytest.mark.parametrize("cores", [long_case(1), 2])
def test_a_folder_a_zip_and_a_form_give_one_table(run, write, tmp_path, monkeypatch, cores):
    monkeypatch.setattr(runner, "FEWEST_FOR_A_CORE", 1 if cores > 1 else 99)
    texts = {
        "Åsa": LEGAL,
        "Bo": OVER,
        "Cy": "Helga: Gyrocopter, Flame Canon; Attack",
        "Di": "hello",
    }
    rows = [["Entries"], [], ["Timestamp", "Army", "Your name", "Paste your army list"]]
    rows += [["today", "Dwarfs", player, text] for player, text in texts.items()]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "in.xlsx")
    for name, mark in (("in.csv", ","), ("semi.csv", ";"), ("in.tsv", "\t")):
        with open(tmp_path / name, "w", newline="", encoding="utf-8-sig") as file:
            csv.writer(file, delimiter=mark).writerows(rows)
    for player, text in texts.items():
        write(f"in/{player}.txt", text)
    shutil.make_archive("in", "zip", ".", "in")
    write("open.toml", OPEN)
    sources = ("in", "in.zip", "in.csv", "semi.csv", "in.tsv", "in.xlsx")
    tables = {run("event", "check", source, "--house", "open.toml").out for source in sources}
    assert len(tables) == 1
    assert tables.pop().endswith("4 lists: 2 illegal, 1 legal, 1 unreadable\n")


def test_two_lists_from_one_player_and_a_row_with_none(write, event, run):
    write(
        "in.csv", f'Name,List\nAnn,"{LEGAL.replace(chr(34), chr(39))}"\nANN ,Helga: Miners\nBo,\n'
    )
    lists, _, _ = event("in.csv")
    assert [p["rule"] for p in lists["Ann"]["problems"]].count("event-twice") == 1
    assert lists["Bo"]["problems"][0]["message"] == "the row has no list"
    assert run("event", "check", "in.csv").out.count("has sent 2 lists") == 2
    assert run("event", "check", write("odd.csv", "a,b\n1,2")).code == 2


@pytest.mark.parametrize(
    "text",
    [
        OVER.replace('"diskwars"', '"cheap.toml"'),
        OVER.replace("[[regiment]]\n", '[[regiment]]\ncatalog = "cheap.toml"\n'),
        f'house = "kind.toml"\n{OVER}',
        f'waive = ["recruitment-points"]\n{OVER}',
        f"limits.regiments = 1\n{DISKWARS}{THORGRIM}",
        DISKWARS + THORGRIM + regiment("Helga", "Gyrocopter"),
        DISKWARS
        + THORGRIM
        + regiment("Helga", {"name": "Miners", "count": 9, "points": 1}).replace('":', '" ='),
        f"ready = true\n{OVER}",
        "Catalog: diskwars (version 1.0, file cheap.toml)\nHouse file: kind.toml\nVerdict: legal\n"
        "Waives: recruitment-points\nThorgrim: 5 Hammerers; Attack, Assault\nHelga: Miners",
    ],
    ids=range(9),
)
def test_nothing_in_a_list_loosens_the_rules(write, event, text):
    cheap = (ROOT / "catalogs/diskwars.toml").read_text("utf-8").replace("points = 8", "points = 2")
    write("in/cheap.toml", cheap), write("in/a.txt", text)
    write("in/kind.toml", 'kind = "house"\nwaive = ["recruitment-points"]')
    assert verdicts(event()[0]) == {"a": "illegal"}


def test_a_list_of_another_game_is_refused(write, event):
    write("in/a.toml", DRAGONS + 'army.heroes = ["Dragon Priest"]')
    assert "the event is for" in event()[0]["a"]["problems"][0]["message"]


@pytest.mark.parametrize(("key", "verdict"), [("", "unverified"), ("write_ins = true", "legal")])
def test_write_ins_need_the_events_leave(write, event, key, verdict):
    write("in/a.toml", DRAGONS + 'army.heroes = [{ name = "Elder Dragon", points = 1 }]')
    rules = f'kind = "house"\ncatalog = "scrollhammer-dragons"\n{key}\nlimits.points = 1500'
    assert verdicts(event(rules=rules)[0]) == {"a": verdict}


@pytest.mark.parametrize("rules", [OPEN, ""])
def test_no_file_outside_the_event_is_opened(write, event, tmp_path, rules):
    secret = write("secret/club.toml", 'kind = "house"\nname = "Secret"')
    for number, path in enumerate((secret, "../secret/club.toml")):
        write(f"in/house{number}.toml", f"house = '{path}'\n{LEGAL}")
        write(f"in/catalog{number}.toml", LEGAL.replace('"diskwars"', f"'{path}'"))
        write(f"in/force{number}.toml", LEGAL + f"catalog = '{path}'")
        write(f"in/text{number}.txt", f'Catalog: x (file "{path}")\nHouse file: {path}\nHelga')
    (tmp_path / "in/link.toml").symlink_to(secret)
    (tmp_path / "in/links").symlink_to(secret.parent)
    opened, is_watching = [], True
    sys.addaudithook(
        lambda what, args: is_watching and what == "open" and opened.append(str(args[0]))
    )
    lists = event(rules=rules)[0]
    is_watching = False
    assert ([path for path in opened if "secret/" in path], len(lists)) == ([], 10)
    assert any(path.endswith("house0.toml") for path in opened)
    assert lists["link"]["verdict"] == lists["links"]["verdict"] == "unreadable"


def test_a_zip_with_a_bad_member_and_a_bad_path(tmp_path, event):
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as packed:
        packed.writestr("../../ann.toml", LEGAL), packed.writestr("bo.toml", OVER)
    data = (tmp_path / "in.zip").read_bytes().replace(b"5 Hammerers", b"2 Hammerers")
    (tmp_path / "in.zip").write_bytes(data)
    assert verdicts(event("in.zip")[0]) == {"ann": "legal", "bo": "unreadable"}


@pytest.fixture
def war(fair, run, write):
    """Two versions are installed. The event is on the first; in the second, all is cheaper."""
    system = war_system()
    system.find("forceEntries").append(
        named("forceEntry", "Campaign", *map(category, ("setup", "characters", "fliers")))
    )
    fair.put("data/fair.gst", system)
    fair.put(CATALOGUE, war_catalogue())
    fair.put(
        "data/bats.cat", as_xml(war_catalogue("Bats")).replace(b'"Seer"', b'"Bat Lord [Legends]"')
    )
    run("data", "add", "data", "--as", "fair")
    made = run("event", "new", "--catalog", "fair", "--points", "400", "--ban", "Legends")
    fair.put(CATALOGUE, as_xml(war_catalogue()).replace(b'value="120"', b'value="1"'))
    newer = run("data", "add", "data", "--as", "fair").out.split()[3].rstrip(":")
    return made.out, newer


def test_a_community_event_goes_by_its_own_version_size_force_and_bans(war, write, event, fair):
    rules, newer = war
    two = APP.replace("Hawk Moth (", "Hawk Moth (120 points)\nHawk Moth (").replace("310", "430")
    write("in/fine.txt", APP), write("in/table.md", TEXTS["markdown"])
    write("in/newer.txt", f"{two}Exported with armybuilder (fair {newer})")
    write("in/larger.txt", APP.replace("Dusk (500", "Night (1000"))
    write("in/campaign.txt", APP.replace("Moths\n", "Moths\nCampaign\n"))
    write(
        "in/legends.txt",
        APP.replace("Moths\n", "Bats\n").replace(
            "Hawk Moth (120 points)\n  • 2x Fang", "Bat Lord (120 points)"
        ),
    )
    head = f'data_version = "{newer}"\n[[force]]\ntype = "Swarm"\nfliers = ["4 Hawk Moth"]'
    write("in/stored.toml", f'catalog = "fair/Moths"\n{head}')
    write("in/path.toml", f'catalog = "../{CATALOGUE}"\n{head}')
    hawks = force(*[chosen("hawk-moth")] * 4)
    hawks.set("catalogueId", "insects---moths")
    fair.put("in/roster.ros", roster(hawks))
    lists = event(rules=rules)[0]
    first = {player: {p["rule"] for p in item["problems"]} for player, item in lists.items()}
    assert verdicts(lists) == dict.fromkeys(lists, "illegal") | {"fine": "legal", "table": "legal"}
    assert [p for p in ("newer", "stored", "path", "roster") if "limit-pts" not in first[p]] == []
    assert "event-size" in first["larger"]
    assert "event-force" in first["campaign"]
    assert "ban-legends" in first["legends"]


def test_each_form_of_another_games_list_is_told_so(war, write, event, fair):
    write("in/stored.toml", 'catalog = "wh40k-9e/Orks"')
    write("in/edition.toml", 'catalog = "wh40k-9e/Moths"')
    write("in/pasted.txt", APP.replace("Moths\n", "Newts\n"))
    newts = roster(force())
    newts.set("gameSystemId", "pond"), newts.find("forces/force").set("catalogueId", "newts")
    fair.put("in/roster.ros", newts)
    lists = event(rules=war[0])[0]
    told = {player for player, item in lists.items() if "another game" in item["message"]}
    assert told == {"stored", "pasted", "roster"}
    assert {lists[player]["verdict"] for player in told} == {"unreadable"}
    assert all("Moth Fair" in lists[player]["message"] for player in told)
    assert "Diskwars" not in lists["pasted"]["message"]


def test_a_forms_other_columns_of_lists_are_read(write, event, run):
    head, _, rest = LEGAL.partition('[[regiment]]\nhero = "Helga"')
    rows = [
        ["Name", "Army", "Army list", "Army list (continued)", "Second list"],
        ["Ann", "Dwarfs", head, f'[[regiment]]\nhero = "Helga"{rest}', ""],
        ["Bo", "Dwarfs", LEGAL, "", OVER],
    ]
    sheet = io.StringIO()
    csv.writer(sheet).writerows(rows)
    result = run(
        "event",
        "check",
        write("f.csv", sheet.getvalue()),
        "--json",
        "--house",
        write("o.toml", OPEN),
    )
    found = [(item["player"], item["verdict"]) for item in json.loads(result.out)["lists"]]
    assert sorted(found) == [("Ann", "legal"), ("Bo", "illegal"), ("Bo", "legal")]


def test_the_table_says_what_was_filled_in_or_guessed_and_why_a_text_is_no_list(war, write, run):
    write("in/ann.txt", APP.replace("Dawn Patrol\n", "")), write("in/bo.txt", "It is on my phone")
    write("in/cy.txt", "Trip (60 pts)\nMoths\nDawn Patrol\nSeer (60)\n")
    rules = write("o.toml", 'kind = "house"\ncatalog = "fair"')
    table = run("event", "check", "in", "--house", rules).out
    assert "filled in: 1. Dusk" in " ".join(table.split())
    assert '"Night Flight as Detachment" is a guess' in " ".join(table.split())
    assert ("no list of a faction of Moth Fair" in table, "diskwars" in table) == (True, False)


def test_a_fault_in_the_rules_stops_the_event_and_is_no_players(war, write, run):
    write("in/a.txt", APP)
    result = run(
        "event", "check", "in", "--house", write("open.toml", war[0].replace("Legends", "Legnds"))
    )
    assert (result.code, result.out, "Legnds" in result.err) == (2, "", True)
    assert run("event", "new", "--catalog", "fair", "--ban", "Nobody").code == 2


def test_new_rules_for_a_bundled_game_work_as_they_are(run, write, event):
    made = run(
        "event", "new", "--catalog", "diskwars", "--limits", "regiments=2", "--ban", "Flame Cannon"
    )
    write("in/a.toml", LEGAL)
    assert '# too-few-cards = "error"' in made.out
    assert event(rules=made.out)[0]["a"]["problems"][0]["rule"] == "ban-flame-cannon"


def test_names_stay_text(run, write):
    write(
        "in/a.toml",
        f"player = '{NASTY}'\nname = '{NASTY}'\n" + LEGAL.replace("Flame Cannon", "<b>\\u001b[2J"),
    )
    page, table, sheet, plain = (
        run("event", "check", "in", *flags).out
        for flags in (["--to", "html"], ["--to", "markdown"], ["--to", "csv"], ["--messages"])
    )
    assert ("<script" in page, "&lt;script&gt;" in page, "<b>\ufffd" in page) == (
        False,
        True,
        False,
    )
    row = next(line for line in table.split("\n") if line.startswith("| =1"))
    assert r"\<script\>" in row
    assert row.replace(r"\|", "").count("|") == 6
    cells = list(csv.reader(io.StringIO(sheet)))[1]
    assert (cells[0], cells[6][:2]) == (f"'{NASTY}", "'=")
    assert "\x1b" not in page + table + sheet + plain


def test_the_pack_has_an_index_and_bookmarks_and_stops_for_nothing(run, write, tmp_path):
    write("in/Cy.toml", OVER), write("in/Bo.toml", "catalog = ["), write("in/Ann.toml", LEGAL)
    assert run("event", "pack", "in", "--house", write("open.toml", OPEN)).code == 0
    pack = PdfReader(tmp_path / "pack.pdf")
    marks = {
        m.title: pack.get_destination_page_number(m)
        for m in pack.outline
        if not isinstance(m, list)
    }
    assert marks == {"Open": 0, "Ann": 1, "Cy": 2}
    index = pack.pages[0].extract_text()
    assert index.index("Ann") < index.index("Bo unreadable") < index.index("Cy")
    assert "Cy ·" in pack.pages[2].extract_text()


def test_plain_check_says_what_it_passes_over_and_refuses_a_stand_in(run, write):
    write("in/a.toml", LEGAL), write("in/b.txt", OVER), write("in/c.json", "{}")
    result = run("check", "in")
    assert (result.code, "2 other files" in result.err, "event check" in result.err) == (
        0,
        True,
        True,
    )
    write("cheap.toml", (ROOT / "catalogs/diskwars.toml").read_text("utf-8"))
    own = write("own.toml", LEGAL.replace('"diskwars"', '"cheap.toml"'))
    assert (
        run("check", own).code,
        run("check", own, "--house", write("open.toml", OPEN)).code,
    ) == (0, 2)


@pytest.mark.parametrize("command", [["check"], ["event", "check"]])
def test_a_folder_that_cannot_be_read_is_unreadable(run, write, monkeypatch, command):
    write("in/a.toml", LEGAL), write("in/shut/b.toml", OVER)
    scandir = os.scandir

    def refusing(path):  # since root can read any folder
        if str(path).endswith("shut"):
            raise PermissionError(13, "Permission denied", str(path))
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    result = run(*command, "in")
    assert (result.code, "permission denied" in result.out) == (2, True)
