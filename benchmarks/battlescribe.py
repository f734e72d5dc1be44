"""The speed of checking a real roster. Needs the sample data; without it, it is skipped."""

import json
import os
from pathlib import Path

from benchmarks.measure import ONE_MODEL, ROOT, armybuilder, measure, python, ratio, report

SAMPLES = Path(os.environ.get("BATTLESCRIBE_SAMPLES", ROOT.parent / "shared" / "battlescribe"))
PARSE = """
import zipfile, xml.etree.ElementTree as tree
def parse(path):
    if zipfile.is_zipfile(path):
        archive = zipfile.ZipFile(path)
        return tree.fromstring(archive.read(archive.namelist()[0]))
    return tree.parse(path)
trees = [parse(path) for path in {paths!r}]
"""


def sample(name: str) -> dict | None:
    index = SAMPLES / "rosters" / "index.json"
    if not index.exists():
        print(f"skipped {name}: set BATTLESCRIBE_SAMPLES to the folder of sample data")
        return None
    return next(item for item in json.loads(index.read_text("utf-8")) if item["name"] == name)


def run(folder: Path) -> None:
    if item := sample("8e-black-templars"):
        roster, data = SAMPLES / item["roster"], SAMPLES / item["data"]
        paths = [str(path) for path in (roster, *(data / name for name in item["data_files"]))]
        parse = python(ONE_MODEL + PARSE.format(paths=paths))
        base, check = measure(parse, armybuilder("check", roster, "--data", data), runs=9)
        ratio("check 8e-black-templars / parse the same files", check, base, 2)
        report("check 8e-black-templars, MB", check.megabytes, 150)
