"""Times whole processes against each other in one run, and prints ratios."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
ONE_MODEL = "import click, pydantic\nclass Model(pydantic.BaseModel):\n    value: int\n"


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def python(code: str) -> list[str]:
    return [sys.executable, "-c", code]


def armybuilder(*arguments: object) -> list[str]:
    return [str(Path(sys.executable).with_name("armybuilder")), *map(str, arguments)]


def _once(command: list[str], codes: tuple[int, ...]) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in codes:
        raise SystemExit(f"{' '.join(command)} failed with exit code {process.returncode}")
    return Cost(seconds, usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10)))


def measure(*commands: list[str], runs: int, codes: tuple[int, ...] = (0, 1, 3)) -> list[Cost]:
    """Medians. The commands take turns, so that a busy moment slows them all alike."""
    rounds = [[_once(command, codes) for command in commands] for _ in range(runs)]
    return [
        Cost(statistics.median(c.seconds for c in costs), max(c.megabytes for c in costs))
        for costs in zip(*rounds, strict=True)
    ]


def report(name: str, value: float, target: float, detail: str = "") -> None:
    verdict = "met" if value <= target else "MISSED"
    print(f"{name:<58} {value:7.2f}  target {target:<4} {verdict:<6} {detail}", flush=True)


def ratio(name: str, cost: Cost, base: Cost, target: float) -> None:
    detail = f"{cost.seconds:.3f} s / {base.seconds:.3f} s"
    report(name, cost.seconds / base.seconds, target, detail)
