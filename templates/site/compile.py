"""Compiles one bundle of the site. It runs under Pyodide, with the paths that a browser has."""

import os
import py_compile
import sys
import zipfile
from pathlib import Path

# Unpacking loses the files' dates, so the bytecode must not depend on them.
UNCHECKED = py_compile.PycInvalidationMode.UNCHECKED_HASH


def replace_by_bytecode(folder, but=()):
    """Going without source and docstrings keeps the site small."""
    for path in list(folder.rglob("*.py")):
        target = None if path in but else f"{path}c"
        options = {"optimize": -1 if path in but else 2, "invalidation_mode": UNCHECKED}
        py_compile.compile(path, target, doraise=True, **options)
        if path not in but:
            path.unlink()


def compile_libraries():
    stdlib = Path("/stdlib")
    replace_by_bytecode(stdlib)
    replace_by_bytecode(Path("/libraries"))
    # It is not deflated, since the bundle is, and an import then has nothing to unpack.
    with zipfile.ZipFile("/libraries/stdlib.zip", "w") as archive:
        for path in sorted(path for path in stdlib.rglob("*") if path.is_file()):
            archive.writestr(zipfile.ZipInfo(str(path.relative_to(stdlib))), path.read_bytes())


def compile_app():
    sys.dont_write_bytecode = True
    sys.path[:0] = ["/app", "/libraries"]
    from armybuilder.library.packs.pack_file import compiler_files

    # A pack is known by the source that made it.
    replace_by_bytecode(Path("/app"), but=compiler_files())
    from armybuilder.web.site.worker import compile_templates

    compile_templates()


{"libraries": compile_libraries, "app": compile_app}[os.environ["PART"]]()
