"""Writes the site.

    index.html, page.html   the two pages: one for the builder, and one for what stands alone
    offline.js              the service worker, which keeps the rest for when there is no network
    runtime-DIGEST/         Pyodide, HiGHS and the libraries
    release-DIGEST/         this package, its scripts, styles and fonts, and the list of games
    games/NAME/VERSION/     packs

A folder's name changes with its contents, so a browser never mixes two releases.
"""

from __future__ import annotations

import json
import shutil
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageDraw

from armybuilder.model.report import InputError
from armybuilder.render.printouts.html import FACES, font_bytes, styles, template_file, templates
from armybuilder.session import site_games
from armybuilder.session.output_files import write_output
from armybuilder.session.progress import Progress
from armybuilder.web.site import bundles, downloads
from armybuilder.web.site.bundles import Files

MARK = "armybuilder-site.txt"
_PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
_BLUE = "#1f4e8c"


def build_site(out: Path, games: Sequence[str], progress: Progress) -> list[str]:
    """Gives the names of the games that it has published."""
    if out.is_dir() and not (out / MARK).exists() and any(_visible(out)):
        message = "the folder holds other files; name an empty one, or one that holds the site"
        raise InputError.of(message, "file-exists", str(out))
    site_games.require_installed(games)
    runtime, app, notices = _python(progress)
    _write(out, {MARK: b"`armybuilder site` wrote this folder, and may write it again.\n"})
    catalogue = site_games.publish_games(games, out, progress)
    release = {"app.bin": app, "games.json": catalogue, **_scripts_and_styles()}
    folders = {"runtime": runtime, "release": release}
    names = {part: f"{part}-{bundles.digest_of(files)}" for part, files in folders.items()}
    lasting = {f"{names[p]}/{name}": data for p in folders for name, data in folders[p].items()}
    # The pages come last, so that a host that serves the folder meanwhile has all that they name.
    _write(out, {**lasting, "licences.txt": notices, **_pages(names, lasting)})
    for old in (*out.glob("runtime-*"), *out.glob("release-*")):
        if old.name not in names.values() and len(old.name) == len(names["runtime"]):
            shutil.rmtree(old)
    return list(json.loads(catalogue))


def _visible(folder: Path) -> list[Path]:
    """A repository's own files, and a host's, may lie beside the site."""
    return [p for p in folder.iterdir() if not p.name.startswith(".") and p.name != "CNAME"]


def _write(out: Path, files: Files) -> None:
    for name, data in files.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        write_output(out / name, data, overwrite=True)


def _python(progress: Progress) -> tuple[Files, bytes, bytes]:
    """The files of the runtime, the bundle of this package, and the libraries' licences."""
    kept = site_games.downloads_folder()
    kept.mkdir(parents=True, exist_ok=True)
    progress("Fetching the runtime")
    pyodide = bundles.files_of_tarball(downloads.npm_package(downloads.PYODIDE, kept))
    highs = bundles.files_of_tarball(downloads.npm_package(downloads.HIGHS, kept))
    libraries = bundles.library_sources(pyodide, downloads.wheels(kept))
    progress("Compiling")
    python = bundles.python_bundles(pyodide, libraries, kept)
    runtime = {
        **{name: pyodide[name] for name in _PYODIDE_FILES},
        **{name: highs[f"build/{name}"] for name in ("highs.mjs", "highs.wasm")},
        "libraries.bin": python["libraries"],
    }
    # Some hosts do not know ".mjs", and a browser refuses a script that is not sent as one.
    runtime = {name.replace(".mjs", ".js"): data for name, data in runtime.items()}
    licences = {
        "Pyodide": b"Mozilla Public License 2.0. It holds CPython, under the PSF License.\n",
        "HiGHS": highs["LICENSE"],
        **bundles.licences(libraries),
    }
    notices = (b"==== %s ====\n\n%s\n" % (name.encode(), text) for name, text in licences.items())
    return runtime, python["app"], b"\n".join(notices)


def _scripts_and_styles() -> Files:
    def joined(*names: str) -> bytes:
        return b"\n".join(template_file(f"{name}.js") for name in names)

    return {
        "app.js": joined("site/storage", "site/python", "site/host", "web/app", "site/start"),
        "page.js": joined("site/storage", "site/python", "site/page"),
        "worker.js": joined("site/storage", "site/files", "site/solver", "site/worker"),
        "app.css": styles("web/fonts", "screen", "datasheet", "web/app").encode(),
        # A font that was still loading would breach the policy of the page that takes its place.
        "page.css": styles("screen", "web/app").encode(),
        **{f"{face}.ttf": font_bytes(face) for face in FACES},
        **{f"icon-{size}.png": _icon(size) for size in (192, 512)},
    }


def _icon(size: int) -> bytes:
    """A white shield, with the margin that a phone may cut away."""
    shield = [(12, 5), (18, 7), (18, 12), (17.2, 14.8), (15.2, 17.3), (12, 19.2)]
    outline = [*shield, *((24 - x, y) for x, y in reversed(shield))]
    picture, written = Image.new("RGB", (2400, 2400), _BLUE), BytesIO()
    ImageDraw.Draw(picture).polygon([(100 * x, 100 * y) for x, y in outline], "white")
    picture.resize((size, size)).save(written, "PNG")
    return written.getvalue()


def _pages(names: dict[str, str], lasting: Files) -> Files:
    release = names["release"]
    manifest = {
        "name": "armybuilder",
        "start_url": "./",
        "display": "standalone",
        "background_color": _BLUE,
        "theme_color": _BLUE,
        "icons": [
            {"src": f"{release}/icon-{n}.png", "sizes": f"{n}x{n}", "purpose": "any maskable"}
            for n in (192, 512)
        ],
    }
    sizes = {name: len(data) for name, data in lasting.items()}
    shell = templates().get_template("site/shell.html")
    pages = {
        "manifest.webmanifest": json.dumps(manifest).encode(),
        "page.html": shell.render(names, sizes=sizes, kind="page").encode(),
        "index.html": shell.render(names, sizes=sizes, kind="app").encode(),
    }
    script = template_file("site/offline.js")
    kept = {
        "release": bundles.digest_of({**pages, "offline.js": script}),
        "folder": release,
        "lasting": list(lasting),
        "pages": list(pages),
    }
    return {**pages, "offline.js": b"const SITE = %s;\n%s" % (json.dumps(kept).encode(), script)}
