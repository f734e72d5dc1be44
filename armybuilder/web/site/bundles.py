"""The Python of the site, as two bundles: the libraries, and this package.

A browser would take seconds to compile them at each start. So they are compiled here, by the
runtime itself under Node.js. A bundle is gzipped, and holds a line of JSON with the path and the
size of each file, and then the files. `templates/site/worker.js` unpacks it.
"""

from __future__ import annotations

import gzip
import json
import tarfile
import zipfile
from collections.abc import Mapping
from hashlib import sha256
from io import BytesIO
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

import font_source_sans_pro

from armybuilder.render.printouts.html import template_file
from armybuilder.session.site_games import shipped_folders
from armybuilder.web.site import downloads

Files = Mapping[str, bytes]
# These need a terminal, a second process or a socket, or are of no use to this package.
_LEFT_OUT = (
    *("stdlib/_pyrepl/", "stdlib/unittest/", "stdlib/multiprocessing/", "stdlib/xmlrpc/"),
    *("stdlib/pdb.py", "stdlib/pydoc.py", "stdlib/doctest.py", "stdlib/mailbox.py"),
    *("stdlib/wsgiref/", "stdlib/ctypes/", "stdlib/_pyio.py", "stdlib/_pydatetime.py"),
    *("stdlib/pickletools.py", "stdlib/imaplib.py", "stdlib/smtplib.py", "stdlib/ftplib.py"),
    *("stdlib/optparse.py", "stdlib/http/server.py", "stdlib/logging/handlers.py"),
    *("libraries/pydantic/v1/", "libraries/pydantic/mypy.py"),
    *("app/armybuilder/cli/", "app/armybuilder/tui/", "app/armybuilder/templates/site/"),
    "app/armybuilder/schemas/",
)


def digest_of(files: Files) -> str:
    digests = {name: sha256(data).hexdigest() for name, data in files.items()}
    return sha256(json.dumps(digests, sort_keys=True).encode()).hexdigest()[:12]


def bundled(files: Files) -> bytes:
    index = json.dumps([[name, len(data)] for name, data in files.items()]).encode()
    return gzip.compress(b"".join([index, b"\n", *files.values()]), mtime=0)


def unbundled(bundle: bytes) -> dict[str, bytes]:
    contents = BytesIO(gzip.decompress(bundle))
    return {name: contents.read(size) for name, size in json.loads(contents.readline())}


def files_of_tarball(path: Path) -> dict[str, bytes]:
    with tarfile.open(path) as tarball:
        opened = ((member.name, tarball.extractfile(member)) for member in tarball)
        return {name.removeprefix("package/"): file.read() for name, file in opened if file}


def files_of_zip(data: bytes, folder: str) -> dict[str, bytes]:
    with zipfile.ZipFile(BytesIO(data)) as archive:
        names = (name for name in archive.namelist() if not name.endswith("/"))
        return {f"{folder}/{name}": archive.read(name) for name in names}


def _files_under(folder: Path, name: str) -> dict[str, bytes]:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {f"{name}/{path.relative_to(folder).as_posix()}": path.read_bytes() for path in paths}


def _wanted(files: Files) -> dict[str, bytes]:
    def is_wanted(name: str) -> bool:
        is_foreign = name.endswith(("linux-gnu.so", ".pyi", ".c")) or "__pycache__" in name
        return not is_foreign and not name.startswith(_LEFT_OUT)

    return {name: data for name, data in files.items() if is_wanted(name)}


def library_sources(runtime: Files, wheels: list[Path]) -> dict[str, bytes]:
    files = files_of_zip(runtime["python_stdlib.zip"], "stdlib")
    for wheel in wheels:
        files |= files_of_zip(wheel.read_bytes(), "libraries")
    fonts = Path(font_source_sans_pro.__file__).parent
    # The fonts themselves are the pages' own, which the worker puts in their place.
    files[f"libraries/{fonts.name}/__init__.py"] = (fonts / "__init__.py").read_bytes()
    return _wanted(files)


def own_sources() -> dict[str, bytes]:
    files = _files_under(Path(__file__).parents[2], "app/armybuilder")
    for name, folder in shipped_folders().items():
        files |= _files_under(folder, f"app/armybuilder/{name}")
    return _wanted(files)


def _compiled(inputs: Files, part: str) -> dict[str, bytes]:
    """`part` is "libraries" or "app", as `templates/site/compile.py` takes it."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        for file, data in inputs.items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_bytes(data)
        node = downloads.program("node")
        downloads.run("compiling the site", node, folder / "compile.mjs", folder, part)
        files = _files_under(folder / part, part)
    return {name: data for name, data in files.items() if ".dist-info" not in name}


def _bundle(runtime: Files, sources: Files, part: str, folder: Path) -> bytes:
    """Only the latest is kept, under the digest of all that it was made from."""
    scripts = {name: template_file(f"site/{name}") for name in ("compile.mjs", "compile.py")}
    files = {**runtime, **sources, **scripts}
    path = folder / f"{part}-{digest_of(files)}.bin"
    if not path.exists():
        draft = path.with_suffix(".tmp")
        draft.write_bytes(bundled(_compiled(files, part)))
        for old in folder.glob(f"{part}-*.bin"):
            old.unlink()
        draft.replace(path)
    return path.read_bytes()


def python_bundles(runtime: Files, libraries: Files, folder: Path) -> dict[str, bytes]:
    """`folder` keeps them for the next time."""
    compiled = _bundle(runtime, libraries, "libraries", folder)
    app = _bundle(runtime, {**unbundled(compiled), **own_sources()}, "app", folder)
    return {"libraries": compiled, "app": app}


def licences(libraries: Files) -> dict[str, bytes]:
    """By the name of each library."""
    found = {
        PurePosixPath(name).parts[1].removesuffix(".dist-info"): data
        for name, data in libraries.items()
        if ".dist-info/" in name and "LICEN" in name.upper()
    }
    font = Path(font_source_sans_pro.font_directory, "LICENSE.txt")
    return {**found, "Source Sans Pro": font.read_bytes()}
