"""The static site, under a sub-path of a plain file server on loopback."""

import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from filelock import FileLock
from tapping import settle

from armybuilder.render.printouts.html import template_file
from armybuilder.session import games, site_games
from armybuilder.web.site.builder import build_site

# It stores some files, as another tab would, and gives all that the site's folder then holds.
_EXCHANGE = """async (given) => {
  %s
  const [home, changes] = given;
  const storage = new SiteStorage(home);
  const held = await storage.transact("readwrite", async ({ files, index, stamps }) => {
    for (const [name, bytes] of Object.entries(changes)) {
      const path = `/lists/${name}`;
      if (bytes) files.put({ data: new Uint8Array(bytes), time: Date.now() }, path);
      else files.delete(path);
      bytes ? (stamps[path] = String(Math.random())) : delete stamps[path];
    }
    index.put(stamps, "stamps");
    const read = async (path) => [path.slice(7), [...(await resultOf(files.get(path))).data]];
    return Promise.all(Object.keys(stamps).filter((path) => path.startsWith("/lists/")).map(read));
  });
  storage.database.close();
  return held;
}"""


class _Handler(SimpleHTTPRequestHandler):
    def guess_type(self, path):
        is_unknown = path.endswith(self.server.unknown_endings)
        return "application/octet-stream" if is_unknown else super().guess_type(path)

    def log_request(self, code="-", size="-"):
        self.server.sent.append((self.path, int(code)))

    def log_message(self, *words):
        pass


class FileServer:
    """`sent` has the path and the status of each answer."""

    def __init__(self, root):
        self.root, self.sent, self.port = root, [], 0
        self.start()

    def start(self, unknown_endings=()):
        handler = partial(_Handler, directory=self.root)
        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), handler)
        self._server.sent, self.port = self.sent, self._server.server_port
        self._server.unknown_endings = unknown_endings
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()


def until_started(page):
    page.wait_for_selector(
        "#starting[hidden], #starting.trouble", state="attached", timeout=120_000
    )
    assert page.locator("#starting").is_hidden(), page.inner_text("#starting")
    settle(page)


class StaticSite:
    """It stands in for `serve`. Its folder mirrors the browser's, as of the last `sync`."""

    def __init__(self, folder, downloads):
        """`downloads` is shared by all tests, so that the runtime is fetched and compiled once."""
        self._folder, self._downloads, self._mirrored = folder, downloads, {}
        self.out, self.page = folder.parent / "www" / "club" / "builder", None
        self.out.mkdir(parents=True)
        self.server = FileServer(folder.parent / "www")
        self.address = f"http://127.0.0.1:{self.server.port}/club/builder/"

    def publish(self):
        """With every game that the test has installed."""
        self._downloads.mkdir(exist_ok=True)
        if not site_games.downloads_folder().exists():
            os.symlink(self._downloads, site_games.downloads_folder())
        with FileLock(f"{self._downloads}.lock"):
            build_site(self.out, games.installed_names(), lambda words: None)

    def open(self, page, address="/"):
        if not (self.out / "index.html").exists():
            self.publish()
        self.page = page
        if not page.url.startswith(self.address):
            page.goto(f"{self.address}manifest.webmanifest")
        self.sync()
        if address.startswith("/play"):
            page.goto(f"{self.address}page.html?{address}")
            page.wait_for_selector("body.play", timeout=120_000)
        elif page.evaluate("typeof goTo") == "function":
            # As a link does, which spares the test the seconds of a start.
            page.evaluate("(address) => inTurn(() => goTo(address))", address)
        else:
            page.goto(self.address if address == "/" else f"{self.address}?{address}")
            until_started(page)

    @property
    def folder(self):
        self.sync()
        return self._folder

    def sync(self):
        if not self.page:
            return
        paths = (path for path in self._folder.rglob("*") if path.is_file())
        now = {path.relative_to(self._folder).as_posix(): path.read_bytes() for path in paths}
        changes = dict.fromkeys(self._mirrored.keys() - now.keys())
        changes |= {n: list(data) for n, data in now.items() if data != self._mirrored.get(n)}
        script = _EXCHANGE % template_file("site/storage.js").decode()
        held = self.page.evaluate(script, [self.address, changes])
        self._mirrored = {name: bytes(data) for name, data in held}
        for name in now.keys() - self._mirrored.keys():
            Path(self._folder, name).unlink()
        for name, data in self._mirrored.items():
            Path(self._folder, name).parent.mkdir(exist_ok=True)
            Path(self._folder, name).write_bytes(data)

    def stop(self):
        self.server.stop()
