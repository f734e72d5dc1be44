"""The layouts of other programs, and what chats, mail and languages do to them."""

import json
import re
import textwrap
from itertools import product

import pytest
from moth_fair import CATALOGUE, el, entry, group, limit, named, unit
from moth_war import between, fixed, model, setting, war_catalogue, war_system
from program_texts import APP, TEXTS, WTC
from support import EXAMPLES

from armybuilder.builder.unit_sizes import model_count
from armybuilder.engine.checker import check_army
from armybuilder.engine.titles import force_title
from armybuilder.exchange.any_list import open_list, read_list_data
from armybuilder.exchange.forms import FORMS, read_outlines
from armybuilder.exchange.programs.writer import shape
from armybuilder.exchange.text.paste import Paste
from armybuilder.library.catalogs import Library
from armybuilder.model.report import InputError


def troopers(name, least, weapon, *more):
    arms = entry(weapon, 1, limit(f"{name}-arms", "max", 1), id=f"{name}-weapon")
    return entry(name, 5, *between(name, least, 40), arms, *more, type="model")


def moths():
    drum, horn = (entry(name, 5, limit(name, "max", 1)) for name in ("Drummer", "Herald"))
    elder = entry("Elder", 5, limit("elder", "max", 1), entry("Charm", 10))
    archers = entry("Midge Archers", 0, troopers("Midge", 5, "Bow"), type="unit")
    ranks = troopers("Gnat", 10, "Pike"), group("Command", elder, drum, horn)
    keeper = model("Keeper", *between("keeper", 1, 1))
    pack = group("Pack", entry("Mite", 8, type="model"), entry("Tick", 6, type="model"))
    wings = entry("Fly (9)", 0, limit("fly", "max", 1)), entry("Fly (7)", 0)
    ace = entry("Ace Character", 0, limit("ace", "max", 1))
    found = war_catalogue()
    found.find("selectionEntries").extend(
        [
            unit("Gnat Ranks", 0, *ranks, group("Detachments", archers)),
            unit("Mite Packs", 10, keeper, pack),
            unit("Beetle", 40, fixed("beetle", "Horn"), *wings, ace, group("Hue", entry("Red", 0))),
            unit("Flea Band", 0, troopers("Flea", 5, "Dart"), entry("Detachment", 0)),
        ]
    )
    return found


@pytest.fixture
def read(fair, tmp_path):
    game = war_system()
    game.find("forceEntries/forceEntry").append(el("forceEntries"))
    game.find("forceEntries/forceEntry/forceEntries").append(named("forceEntry", "Regiment"))
    fair.put("data/fair.gst", game)
    fair.put("data/Moths.cat", moths())
    library = Library(data=tmp_path / "data")
    return lambda text, catalog="": check_army(
        read_list_data(text.encode(), "sent.txt", library, catalog)
    )


def picks(checked):
    return {shape(force) for force in checked.roster.all_forces()}


def held(checked, name):
    top = next(pick for pick in checked.roster.all_picks() if pick.name == name)
    return sorted((part.option.name, part.number) for part in top.descendants())


def said(checked):
    return " ".join(problem.message for problem in checked.report.problems)


def outlined(text):
    """What the reader makes of a text, with no catalog."""

    def parts(found):
        return [(part.text, parts(part.parts)) for part in found]

    outline = next(read_outlines(Paste(text)))
    units = [(u.name, u.number, u.cost, u.attached, parts(u.parts)) for u in outline.units]
    return units, [s.whole for s in outline.settings], [line.text for line in outline.stray]


def assert_reads_as_the_app(read, text):
    checked = read(text)
    assert (checked.report.verdict, picks(checked)) == ("legal", picks(read(APP))), said(checked)


def refusal(read, text, catalog=""):
    with pytest.raises(InputError) as caught:
        read(text, catalog)
    return str(caught.value)


def test_wtc_without_its_indents(read):
    flat = re.sub(r"(?m)^ +", "", TEXTS["wtc"])
    assert_reads_as_the_app(read, flat)
    assert read(flat.replace("7 with", "8 with")).report.verdict != "legal"


@pytest.mark.parametrize(
    "body",
    [
        "• 3x Rider\n    1 with Lance\n      • 2x Mite\n    2 with Bow\n• 1x Chief\n    1 with Axe",
        "• 1x Chief: Axe\n• 2x Rider\n    2 with Bow",
    ],
)
def test_flat_wtc_gives_each_line_of_models_its_own_wargear(body):
    text = f"{WTC}4x Riders (40 pts)\n{body}\n"
    assert outlined(re.sub(r"(?m)^ +", "", text)) == outlined(text)


BEETLE = "Trip (40 points)\nMoths\nDawn Patrol\n\nOTHER DATASHEETS\n\nBeetle (40 points)%s\n"


@pytest.mark.parametrize("lines", ["\n  • Fly (9)", "\n  • 1x Horn\n    Fly (9)", "\nFly (9)"])
def test_an_option_that_looks_like_a_unit_with_a_cost(read, lines):
    checked = read(BEETLE % lines)
    assert (checked.report.verdict, held(checked, "Beetle")) == (
        "legal",
        [("Fly (9)", 1), ("Horn", 1)],
    )
    assert not any(FORMS[form].write(checked).warnings for form in ("app", "short", "wtc"))
    assert read(BEETLE % lines.replace("9", "8")).report.verdict != "legal"


def test_a_keyword_that_a_detachment_grants(read):
    lines = "*\n• Dawn Patrol Keyword: Character\n\n* This Datasheet also has the Swift keyword"
    checked = read(BEETLE % lines)
    assert (checked.report.verdict, held(checked, "Beetle")[0]) == ("legal", ("Ace Character", 1))
    for old, new in (("Dawn Patrol", "Night Flight"), ("Character", "Monster")):
        assert read(BEETLE % lines.replace(old, new)).report.verdict != "legal"


def test_a_choice_after_the_name_of_its_group(read):
    checked = read(BEETLE % "\n• Shell Hue: Red")
    assert (checked.report.verdict, held(checked, "Beetle")[-1]) == ("legal", ("Red", 1))
    assert read(BEETLE % "\n• Spare Legs: Red").report.verdict != "legal"


def test_the_apps_attachments():
    text = (
        "Trip (300 points)\nMoths\n\nATTACHED UNITS\n\nAttached unit 1\n\n"
        "King (90 points)\n• Attached as: Leader (Character)\n\n"
        "Seer (60 points)\n• Attached as: Support (Character)\n\n"
        "Swarm (100 points)\n• Attached as: Bodyguard ()\n"
    )
    units, _, stray = outlined(text)
    assert ([u[3] for u in units], stray) == (["Swarm", "Swarm", ""], [])
    assert len(outlined(text.partition("Swarm")[0])[2]) == 2


def test_attached_to_is_passed_over_only_where_the_leader_says_so_too():
    text = f"{WTC}1x King (90 pts)\n%s5x Swarm (50 pts)\n  Attached to King\n"
    swarms = (outlined(text % line)[0][1] for line in ("Leading Swarm\n", ""))
    assert [swarm[4] for swarm in swarms] == [[], [("Attached to King", [])]]


IRONBUILT = """+==========================================
Night out — Moths
Dawn Patrol (2DP)
310 / 500 pts · 3 units
+==========================================

── ATTACHED CHARACTERS ─────────
----Attached Unit A [190 pts]---------------------
Moth King [WARLORD] [90 pts]
Enhancement: Crown of Dust and Ash (+10)
Weapons: ➤ Sceptre - strike, ➤ Sceptre - sweep
↳ Attached to:

Drone Swarm [100 pts]
1x Drone Queen
7x Drone
2x Drone w/ lantern
Weapons: Lance, Barb x7, Claws x9, ➤ Lantern - dim x2, ➤ Lantern - bright x2
Wargear: Flag

── FLIERS ──────────────────────
Hawk Moth [120 pts]
Weapons: Fang x2

Total: 310 pts
https://ironbuilt.app/?s=made-up
"""


def test_ironbuilt(read):
    assert_reads_as_the_app(read, IRONBUILT)
    assert [u[3] for u in outlined(IRONBUILT)[0]] == ["Drone Swarm", "", ""]
    assert outlined(IRONBUILT.replace("Total: 310", "Total: 300"))[2] == ["Total: 300 pts"]
    assert read(IRONBUILT.replace("Barb x7", "Barb x8")).report.verdict != "legal"


RANKS = ["Pikes", "Elder (champion) [Charm]", "Drummer", "Herald"]
PROFILE = "[Gnat] M(4) WS(3) BS(3) S(3) T(3) W((+1)) I(3) A(D3) Ld(7)".replace(" ", "\xa0")


def muster(layout, is_markdown=False, has_points=True, has_extras=False):
    """One army under each setting of Old World Builder's export."""

    def cost(points):
        return f" [{points} pts]" if has_points else ""

    head = [f"Muster{cost(205)}", "Warhammer: The Old World, Moths, Dawn Patrol"]
    foot = ["", "---", 'Created with "Old World Builder"']
    if layout == "one line":
        rows = ("Seer, Warlord - 60", "20 Gnat Ranks, Pikes, Elder [Charm], Full Command - 145")
        return "\n".join(
            [*head, "", *(r if has_points else r.split(" - ")[0] for r in rows), *foot]
        )
    lines = [f"## {head[0]}", head[1], ""] if is_markdown else ["===", *head, "===", ""]
    lines = [] if layout == "compact" else lines
    units = ("Characters", "Seer", 60, ["Warlord"]), ("Core Units", "20 Gnat Ranks", 145, RANKS)
    for heading, name, points, options in units:
        options = [f"{option} [RB p. 12]" for option in options] if has_extras else options
        extras = ["Special Rules: Swift, Fly (7)", "Your notes: painted", PROFILE] * has_extras
        if is_markdown:
            lines += [f"### {heading}{cost(points)}", f"- {name}{cost(points)}"]
            lines += [f" -# ({', '.join(options)})", *(f" - {line}" for line in extras)]
        else:
            listed = [f"({', '.join(options)})"] if layout == "compact" else []
            lines += [f"++ {heading}{cost(points)} ++", "", name + cost(points)]
            lines += [*(listed or (f"- {option}" for option in options)), *extras, ""]
    return "\n".join(lines + foot)


def test_every_export_setting_of_old_world_builder(read):
    wanted = read(muster("regular"))
    assert (wanted.report.verdict, wanted.report.totals["pts"]) == ("legal", 205)
    settings = [("one line", False, points, False) for points in (True, False)]
    settings += product(("regular", "compact"), *[(True, False)] * 3)
    for layout, *flags in settings:
        # The compact form names neither the faction nor the detachment.
        lead = "Moths\nDawn Patrol\n" if layout == "compact" else ""
        checked = read(lead + muster(layout, *flags))
        facts = checked.report.verdict, picks(checked)
        assert facts == ("legal", picks(wanted)), (layout, flags, said(checked))
        assert ("leaves out magic items" in said(checked)) != flags[1]
        assert ("painted" in [p.notes for p in checked.roster.army.forces[0].picks]) == flags[2]


def test_what_old_world_builder_leaves_open_is_said(read):
    compact = muster("compact").replace("(Warlord)", "(Hand weapon, Warlord)")
    assert "does not name its faction" in refusal(read, compact)
    no_command = muster("one line").replace("Warlord", "Warlord, Full Command")
    assert read(no_command).report.verdict != "legal"


def test_detachments_and_followers_are_not_of_the_units_number(read):
    head = "Muster [%d pts]\nWarhammer: The Old World, Moths, Dawn Patrol\n++ Core Units ++\n"
    ranks = "20 Gnat Ranks [205 pts]\n- Pikes\n- 10x Midge Archers [Bows]\n- 5x Midge Archers\n"
    checked = read(head % 205 + ranks)
    top = next(pick for pick in checked.roster.all_picks() if pick.name == "Gnat Ranks")
    sizes = [model_count(child) for child in top.children if child.name == "Midge Archers"]
    assert (checked.report.verdict, checked.report.totals["pts"]) == ("legal", 205), said(checked)
    assert (model_count(top), sizes) == (35, [10, 5])
    for old, new in (("5x", "4x"), ("10x", "41x"), ("[Bows]", "[Bows + Sling]")):
        assert read(head % 205 + ranks.replace(old, new)).report.verdict != "legal"
    pack = read(head % 34 + "1 Mite Pack [34 pts]\n- 3x Mite\n")
    assert (pack.report.verdict, held(pack, "Mite Packs")) == (
        "legal",
        [("Keeper", 1), ("Mite", 3)],
    )


def test_a_detachment_that_the_data_has_as_a_unit_of_its_own(read):
    text = muster("one line").replace("Full Command", "Full Command, 5x Flea Band [Darts]")
    checked = read(text.replace("145", "175").replace("205", "235"))
    assert (checked.report.verdict, checked.report.totals["pts"]) == ("legal", 235)
    assert ("Detachment", 1) in held(checked, "Flea Band")
    assert read(text.replace("Flea Band [Darts]", "Beetle")).report.verdict != "legal"


def saved_list():
    def option(name, is_taken=True, **more):
        return {"name_en": name, "active": is_taken, **more}

    elder = option("Elder (champion)", magic={"selected": [{"name_en": "Charm"}]})
    ranks = {
        "name_en": "Gnat Ranks",
        "minimum": 10,
        "strength": "20",
        "equipment": [option("Pikes"), option("Slings", False)],
        "command": [elder, option("Drummer"), option("Herald")],
    }
    seer = {"name_en": "Seer {moths}", "command": [option("Warlord")]}
    about = {"name": "Muster", "game": "fair", "army": "moths", "compositionRule": "dawn-patrol"}
    return about | {"points": 500, "characters": [seer], "core": [ranks]}


def test_old_world_builders_saved_list(read, write, tmp_path):
    text = json.dumps(saved_list())
    army = open_list(write("muster.owb.json", text), Library(data=tmp_path / "data"))
    checked = check_army(army)
    assert (checked.report.verdict, picks(checked)) == ("legal", picks(read(muster("regular"))))
    assert read(text.replace("false", "true")).report.verdict != "legal"
    for damaged in (
        text[:-9],
        text.replace('"20"', "[2]"),
        text.replace('"name_en"', '"name_de"', 1),
    ):
        assert "saved list of Old World Builder, but it is damaged" in refusal(read, damaged)


@pytest.mark.parametrize(
    "stamp",
    [
        "Sam — Today at 19:02\n",
        "Sam Vimes — 12/03/2025 7:02 PM\n",
        "Sam\n — gestern um 19:02 Uhr\n",
        "Sam, [12.03.2025 19:02]\n",
        "Sam  7:02 PM\n",
        "[19:02, 12/03/2025] Sam: ",
        "[12/03/2025, 19:02:11] +44 7700 900123: ",
        "12/03/2025, 19:02 - Sam: ",
        "[7:02 PM]Sam: ",
    ],
)
def test_a_chats_stamps_are_passed_over(stamp):
    sent = stamp + APP.replace("Hawk Moth (120 points)", f"{stamp}Hawk Moth (120 points) (edited)")
    assert outlined(sent) == outlined(APP)


@pytest.mark.parametrize(
    "stamp", ["Seer — Today at 19:02\n", "[19:02] Seer: ", "Sam (60) — 19:02\n"]
)
def test_a_stamp_hides_no_unit(read, stamp):
    assert read(APP.replace("Hawk Moth", f"{stamp}Hawk Moth")).report.verdict != "legal"


GEAR = "Bolt pistol, Heavy Chain Sword, 2x Storm Bolter, Shield (Large, Round), Crown of Dust, Flag"


@pytest.mark.parametrize(
    "text",
    [
        f"{WTC}1x King (90 pts): {GEAR}\n5x Swarm (50 pts)\n• 5x Drone: 2 with {GEAR}, 3 with Barb",
        f"++ Swarm (Moths) [9pts] ++\n+ Fliers +\nKing [9pts]: {GEAR}\n. 2x Drone: {GEAR}\n",
        f"Trip (90 pts)\nMoths\n\nKing (90 pts): {GEAR}, {GEAR}\nSeer (60 pts)\n",
    ],
)
def test_lines_that_a_mail_program_has_wrapped(text):
    for width in range(68, 80):
        lines = (textwrap.fill(line, width) for line in text.split("\n"))
        assert outlined("\n".join(lines)) == outlined(text), width


@pytest.mark.parametrize("line", ["Seer (60 pts)", "2x Seer", "Seer: Warlord", "CHARACTERS"])
def test_a_long_line_does_not_swallow_the_next(line):
    text = f"Trip (90 pts)\nMoths\n\nKing (90 pts): {GEAR[:45]} Hammer of Doom\n%s{line}\n"
    assert outlined(text % "") == outlined(text % "\n")


def test_a_choice_that_mail_has_wrapped_in_mid_name(read):
    head = "Trip 60/500 pts\nGrand Alliance Insects of the Long Summer Evening | Moths | Dawn\n%s\n"
    texts = (head % rest + "General's Regiment\nSeer (60)" for rest in ("Patrol", "Raid"))
    assert [read(text).report.verdict for text in texts] == ["legal", "unverified"]


def test_our_own_text_after_mail_has_wrapped_it(read):
    wanted = check_army(open_list(EXAMPLES / "dwarfs-illegal.toml", Library()))
    lines = FORMS["text"].write(wanted).text.split("\n")
    for width in (70, 72, 76, 78):
        wrapped = (textwrap.fill(line, width, break_on_hyphens=False) for line in lines)
        checked = read("\n".join(wrapped))
        assert (picks(checked), checked.roster.army.unread) == (picks(wanted), ()), width


TOML = 'catalog = "diskwars"\nname = "Throng"\n[[regiment]]\nhero = "Helga"\n'


@pytest.mark.parametrize(
    "sent",
    ["```toml\n%s```\n", "Hi all\nIs this any good?\n~~~\n%s~~~\nThanks\n", "Hi: ```%s```"],
)
def test_a_list_file_in_a_fence(read, write, sent):
    wanted = picks(read(TOML))
    from_file = check_army(open_list(write("a.toml", sent % TOML), Library()))
    for checked in (read(sent % TOML), from_file):
        assert (picks(checked), checked.roster.army.unread) == (wanted, ())
    assert len(read(sent % TOML + "\nand a Gyrocopter").roster.army.unread) == 1


def test_a_fence_in_a_lists_own_notes_stays(write):
    text = f"notes = '''\n```\ncatalog = 1\n```\n'''\n{TOML}"
    assert "```" in open_list(write("a.toml", text), Library()).notes
    assert open_list(write("b.toml", f"# ~~~~~\n{TOML}"), Library()).name == "Throng"


LABELS = {
    "German": ("Punkte", "CHARAKTERMODELLE", "Kriegsherr", "Verbesserung:", "Exportiert mit"),
    "French": ("Points", "PERSONNAGES", "Seigneur de Guerre", "Optimisation :", "Exporté avec"),
    "Spanish": ("puntos", "PERSONAJE", "Señor de la guerra", "Mejora:", "Creado con"),
    "Italian": ("punti", "PERSONAGGI", "Signore della Guerra", "Potenziamento:", "Creato con"),
}


@pytest.mark.parametrize("language", LABELS)
def test_labels_in_another_language_are_read_and_names_in_it_are_told(read, language):
    text, english = APP, ("points", "CHARACTERS", "Warlord", "Enhancement:", "Exported with")
    for old, new in zip(english, LABELS[language], strict=True):
        text = text.replace(old, new)
    assert_reads_as_the_app(read, text)
    for old in ("Hawk Moth", "Sceptre", "Dawn Patrol", "Moths"):
        assert f"is in {language}" in refusal(read, text.replace(old, "Xyzzy"))


def test_a_language_with_no_labels_here_is_told_by_its_names(read):
    polish = APP.replace("Sceptre", "Berło").replace("Hawk Moth", "Ćma")
    assert "seems not to be in English" in refusal(read, polish)
    assert read(APP.replace("Hawk Moth", "Ćma")).report.verdict == "illegal"


def test_a_faction_that_lacks_the_units_is_named(read):
    text = APP.replace("Hawk Moth", "Hawk Moth Riders").replace("Drone Swarm", "Locusts")
    message = refusal(read, text)
    assert "Moths is installed, but its data lacks 2 of the list's 3 units" in message
    assert ('has no "Locusts"' in message, "diskwars" in message) == (True, False)
    assert 'did you mean "Moths"' in refusal(read, APP.replace("Moths\n", "Motths\n"))
    assert 'called "Beetles" or' in refusal(read, APP.replace("Moths\n", "Beetles\n"))


def test_a_list_of_an_edition_whose_faction_cannot_be_opened(fair, run):
    fair.put("data/fair.gst", war_system())
    fair.put(CATALOGUE, war_catalogue())
    assert run("data", "add", "data", "--as", "first").code == 0
    broken, wasps = war_catalogue(), war_catalogue("Wasps")
    broken.append(el("catalogueLinks"))
    broken.find("catalogueLinks").append(named("catalogueLink", "Grubs", targetId="grubs-id"))
    wasps.find("selectionEntries").append(setting("Stance", "Bold", "Wary"))
    fair.put(CATALOGUE, broken)
    fair.put("data/wasps.cat", wasps)
    assert run("data", "add", "data", "--as", "second").code == 0
    later = run("check", "-", stdin=APP.replace("Dawn Patrol", "Dawn Patrol\nStance: Bold"))
    words = " ".join((later.out + later.err).split())
    assert (later.code, "grubs-id" in words) == (2, False)
    unopened = "Moths of Moth Fair (second) cannot be opened"
    assert f'is of Moth Fair (second), going by "Stance: Bold", but {unopened}' in words
    either = run("import", stdin=APP)
    assert (either.code, unopened in " ".join(either.err.split())) == (0, 1)


@pytest.mark.parametrize(("stance", "edition"), [("Bold", "first"), ("Wary", "second")])
def test_a_choice_that_one_edition_has_tells_the_edition(fair, run, stance, edition):
    fair.put("data/fair.gst", war_system())
    for name, own in (("first", "Bold"), ("second", "Wary")):
        catalogue = war_catalogue()
        catalogue.find("selectionEntries").append(setting("Stance", "Calm", own))
        fair.put(CATALOGUE, catalogue)
        assert run("data", "add", "data", "--as", name).code == 0
    found = run("import", stdin=APP.replace("Dawn Patrol", f"Dawn Patrol\nStance: {stance}"))
    assert f'catalog = "{edition}/Moths"' in found.out


def test_a_roster_names_the_game_that_is_not_installed(read):
    roster = '<roster name="A" gameSystemId="x" gameSystemName="Moth War"><forces/></roster>'
    checked = check_army(read_list_data(roster.encode(), "a.ros", Library()))
    assert 'the data of "Moth War" is not installed' in said(checked)


def test_no_wall_of_factions(fair, run):
    fair.put("data/fair.gst", war_system())
    for name in "ABCDEFGHIJKLMN":
        fair.put(f"data/{name}.cat", war_catalogue(f"Hive {name}"))
    assert run("data", "add", "data", "--as", "fair").code == 0
    words = " ".join(run("new", "a.toml", "--catalog", "fair/Zebras").err.split())
    assert (words.count("Hive"), "12 more" in words) == (3, True), words


def test_regiments_are_numbered_as_in_the_text(read):
    head = "Trip 120/500 pts\nMoths\nDawn Patrol\n"
    checked = read(f"{head}General's Regiment\nSeer (60)\nRegiment 1\nSeer (60)\n")
    titles = [force_title(force) for force in checked.roster.forces[0].forces]
    assert titles == ["General's Regiment", "Regiment 1"]


def test_an_untitled_list_is_named_after_its_faction(read):
    texts = TEXTS["wtc"], APP.replace("Night out", "Unnamed list"), APP
    assert [read(text).roster.army.name for text in texts] == ["Moths", "Moths", "Night out"]
