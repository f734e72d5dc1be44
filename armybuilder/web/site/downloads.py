"""The runtime and the libraries of the site, at pinned versions.

npm and pip fetch them, from wherever those are set up to look. Each file is checked against its
digest whenever it is used, and is kept for the next time.
"""

from __future__ import annotations

import base64
import re
import shutil
import subprocess
import sys
from hashlib import sha256, sha512
from pathlib import Path
from typing import NamedTuple

from armybuilder.model.report import InputError

WHEELS = Path(__file__).with_name("wheels.txt")
PYTHON, PLATFORMS = "3.14", ("pyemscripten_2026_0_wasm32", "manylinux_2_28_x86_64")


class NpmPackage(NamedTuple):
    name: str
    version: str
    sha512: str


PYODIDE = NpmPackage(
    "pyodide",
    "314.0.8",
    "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ==",
)
HIGHS = NpmPackage(
    "highs",
    "1.15.4",
    "vsC03XHDqWAVrEFUt22h8e4CDDMb+LAFa0bycjPUq2kadRigK5pNLVIlwspKvMxxVtrr4NAucZHP/CAgigxiDQ==",
)


def program(name: str) -> str:
    if path := shutil.which(name):
        return path
    message = f"a site needs {name}, which is part of Node.js; install that and try again"
    raise InputError.of(message, "no-npm")


def run(what: str, *command: object) -> None:
    done = subprocess.run([str(word) for word in command], capture_output=True, check=False)
    if done.returncode:
        last_words = done.stderr.decode(errors="replace").strip().splitlines()[-6:]
        raise InputError.of("\n".join([f"{what} failed:", *last_words]), "site")


def npm_package(package: NpmPackage, folder: Path) -> Path:
    """Its tarball. No script of the package is run."""
    path = folder / f"{package.name}-{package.version}.tgz"

    def is_true() -> bool:
        digest = sha512(path.read_bytes()).digest() if path.is_file() else b""
        return digest == base64.b64decode(package.sha512)

    if not is_true():
        wanted = f"{package.name}@{package.version}"
        options = ("--ignore-scripts", "--pack-destination", folder)
        run(f"fetching {wanted}", program("npm"), "pack", wanted, *options)
        if not is_true():
            raise InputError.of(f"npm gave a {wanted} that is not the pinned one", "site")
    return path


def wheels(folder: Path) -> list[Path]:
    digests = re.findall(r"sha256:(\w+)", WHEELS.read_text("utf-8"))

    def true_ones() -> list[Path]:
        held = {sha256(path.read_bytes()).hexdigest(): path for path in folder.glob("*.whl")}
        return [held[digest] for digest in digests if digest in held]

    if len(true_ones()) < len(digests):
        run(
            "fetching the libraries",
            *(sys.executable, "-m", "pip", "download", "--dest", folder, "--requirement", WHEELS),
            *("--require-hashes", "--no-deps", "--only-binary=:all:", f"--python-version={PYTHON}"),
            *(f"--platform={platform}" for platform in PLATFORMS),
        )
    return true_ones()
