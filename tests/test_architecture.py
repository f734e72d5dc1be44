"""Imports run one way, and the public surface stays what it is."""

import ast
import graphlib
import inspect
import re
from collections import Counter

from support import ROOT

import armybuilder

# A part may import itself and the parts of the layers before its own.
LAYERS = [
    {"model"},
    {"resources", "files"},
    {"lists"},
    {"engine", "catalog"},
    {"library"},
    {"builder"},
    {"solve", "odds"},
    {"render"},
    {"exchange"},
    {"encounter", "event"},
    {"session"},
    {"api", "tui", "web"},
    {"cli", "__init__"},
    {"__main__"},
]
FRONT_ENDS = ("cli", "tui", "web")
OPEN_TO_FRONT_ENDS = ("session", "model", "render")
KEYED_BY_PLAIN_VALUES = {
    "_letters",
    "singular",
    "words_in_order",
    "fold",
    "stems",
    "pattern",
    "key_of",
    "parse",
    "_adapter",
    "_markdown",
    "templates",
    "bundled_catalog",
    "bundled_catalogs",
}
RANK = {part: rank for rank, layer in enumerate(LAYERS) for part in layer}
PACKAGE = ROOT / "armybuilder"
MODULES = {".".join(p.relative_to(PACKAGE).with_suffix("").parts): p for p in PACKAGE.rglob("*.py")}


TREES = {name: ast.parse(path.read_text("utf-8")) for name, path in MODULES.items()}


def part_of(module):
    return module.partition(".")[0]


def imported(tree):
    """The modules of the package that a file imports, inside functions and for types too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "imports are absolute"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            continue
        for name in (name for name in names if part_of(name) == "armybuilder"):
            name = name.removeprefix("armybuilder").removeprefix(".")
            is_module = name in MODULES or f"{name}.__init__" in MODULES
            yield name if is_module else name.rpartition(".")[0] or "__init__"


IMPORTS = {name: set(imported(tree)) for name, tree in TREES.items()}


def test_every_spelling_of_an_import_is_seen():
    text = """
import armybuilder.engine.roster
from armybuilder import check, solve
def late():
    from armybuilder.engine import scopes
    from armybuilder.model.army import Pick
"""
    seen = {"engine.roster", "__init__", "solve", "engine.scopes", "model.army"}
    assert set(imported(ast.parse(text))) == seen


def test_imports_point_down_the_layers():
    upward = [
        (name, other)
        for name, others in IMPORTS.items()
        for other in others
        if part_of(name) != part_of(other) and RANK[part_of(other)] >= RANK[part_of(name)]
    ]
    assert upward == []


def test_no_module_is_in_an_import_circle():
    assert len(list(graphlib.TopologicalSorter(IMPORTS).static_order())) >= len(MODULES) > 100


def test_front_ends_come_in_by_the_door():
    used = {
        (name, other)
        for name, others in IMPORTS.items()
        for other in others
        if part_of(name) in FRONT_ENDS and part_of(other) not in FRONT_ENDS
    }
    assert used
    assert sorted(pair for pair in used if part_of(pair[1]) not in OPEN_TO_FRONT_ENDS) == []


def test_the_door_hands_on_no_inner_name():
    """A front end takes from `session` only what is defined there."""
    for name in (name for name in MODULES if part_of(name) in FRONT_ENDS):
        for node in ast.walk(TREES[name]):
            module = (getattr(node, "module", "") or "").removeprefix("armybuilder.")
            if isinstance(node, ast.ImportFrom) and module.startswith("session."):
                tree = TREES.get(module) or TREES[f"{module}.__init__"]
                inner = (n for n in ast.walk(tree) if isinstance(n, ast.ImportFrom))
                borrowed = {alias.asname or alias.name for n in inner for alias in n.names}
                assert not borrowed & {alias.name for alias in node.names}, (name, module)


def test_a_class_name_means_one_thing():
    nodes = (node for tree in TREES.values() for node in ast.walk(tree))
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, uses in names.items() if uses > 1] == []


def test_every_module_opens_by_saying_what_it_holds():
    silent = [name for name, tree in TREES.items() if not ast.get_docstring(tree)]
    assert silent == ["__main__"]


def test_no_module_keeps_a_catalog_alive():
    """Anything else is kept on the object that it describes, with `once` or `kept`."""
    cached = re.compile(r"@(?:functools\.)?(?:lru_)?cache\b.*\ndef (\w+)")
    found = {name for path in MODULES.values() for name in cached.findall(path.read_text("utf-8"))}
    assert found == KEYED_BY_PLAIN_VALUES


def test_every_folder_of_the_package_is_a_package():
    folders = {path.parent for path in MODULES.values()}
    assert [folder for folder in folders if not (folder / "__init__.py").exists()] == []
    assert (PACKAGE / "py.typed").exists()


def test_the_public_functions_keep_their_parameters():
    functions = (name for name in armybuilder.__all__ if name.islower() and name != "edits")
    assert {
        name: list(inspect.signature(getattr(armybuilder, name)).parameters) for name in functions
    } == {
        "attack_odds": ["army", "unit", "against", "target", "weapons", "when"],
        "check": ["army", "strict"],
        "export": ["army", "to"],
        "load": ["path", "data"],
        "print_list": ["army", "path", "paper", "card"],
    }


def test_the_builder_keeps_its_parameters():
    methods = ("new", "open", "offers", "groups", "take", "apply", "undo", "redo", "save")
    signatures = {name: inspect.signature(getattr(armybuilder.Builder, name)) for name in methods}
    assert {name: " ".join(found.parameters) for name, found in signatures.items()} == {
        "new": "catalog name limits type house",
        "open": "path data",
        "offers": "self on hidden",
        "groups": "self on hidden",
        "take": "self offer",
        "apply": "self edit",
        "undo": "self",
        "redo": "self",
        "save": "self path overwrite",
    }
