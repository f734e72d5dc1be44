"""Runs every benchmark, or those named: python -m benchmarks [NAME...]"""

import compileall
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.measure import ROOT

ALL = (
    "checking",
    "printing",
    "battlescribe",
    "installed",
    "events",
    "solving",
    "editing",
    "serving",
    "site",
    "odds",
    "memory",
    "limits",
)

names = sys.argv[1:] or ALL
if not set(names) <= set(ALL):
    sys.exit(f"choose from: {', '.join(ALL)}")
if len(names) > 1:
    # A child's peak memory starts from its parent's, so each benchmark gets a fresh parent.
    runs = [subprocess.run([sys.executable, "-m", "benchmarks", n], check=False) for n in names]
    sys.exit(max(run.returncode for run in runs))
# An installed package has its bytecode; a checkout may not.
compileall.compile_dir(ROOT / "armybuilder", quiet=1)
with tempfile.TemporaryDirectory() as folder:
    import_module(f"benchmarks.{names[0]}").run(Path(folder))
