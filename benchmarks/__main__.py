"""Runs every benchmark, or those named: python -m benchmarks [NAME...]"""

import compileall
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.measure import ROOT

ALL = ("checking", "printing", "battlescribe", "solving", "editing", "limits")

# An installed package has its bytecode; a checkout may not.
compileall.compile_dir(ROOT / "armybuilder", quiet=1)
for name in sys.argv[1:] or ALL:
    if name not in ALL:
        sys.exit(f"choose from: {', '.join(ALL)}")
    with tempfile.TemporaryDirectory() as folder:
        import_module(f"benchmarks.{name}").run(Path(folder))
