"""A real server on loopback, with a folder of its own; or the static site in its place."""

import html
import re
import threading

import httpx
import pytest
from static_site import StaticSite

from armybuilder.web.server import Server


class Tab:
    """A tab without its script. It keeps the last page, and sends that page's revision."""

    def __init__(self, address):
        self.origin = address.partition("/?")[0]
        self.http = httpx.Client(
            base_url=self.origin, headers={"Origin": self.origin}, trust_env=False, timeout=60
        )
        self.http.get(address)

    def _shows(self, answer):
        self.answer, self.page = answer, answer.text
        self.words = html.unescape(" ".join(re.sub("<[^>]*>", " ", answer.text).split()))
        return answer.status_code

    def open(self, path):
        return self._shows(self.http.get(path, follow_redirects=True))

    def send(self, path, files=None, **values):
        headers = {"X-In-Place": "1"}
        return self._shows(
            self.http.post(path, data=values, files=files, headers=headers, follow_redirects=True)
        )

    def field(self, name):
        return html.unescape(re.search(f'name="{name}" value="([^"]*)"', self.page)[1])

    def edit(self, **values):
        view = self.field("view")
        return self.send(view.partition("?")[0], rev=self.field("rev"), view=view, **values)

    def finish(self):
        """Waits for the job that the page shows."""
        job = self.answer.url.path
        while self.http.get(f"{job}/state").status_code == 202:
            threading.Event().wait(0.02)
        self.open(job)
        return job


class Site:
    def __init__(self, folder):
        self.folder = folder
        self.start(0)

    def start(self, port):
        self.server = Server(self.folder, port)
        (self.address,) = self.server.addresses
        self._thread = threading.Thread(target=self.server.run, daemon=True)
        self._thread.start()

    def stop(self):
        self.server.stop()
        self._thread.join()

    def restart(self):
        self.stop()
        self.start(httpx.URL(self.address).port)

    def open(self, page, address="/"):
        page.context.request.get(self.address)
        page.goto(self.address.partition("/?")[0] + address)

    def sync(self):
        """Its folder is the real one, where the static site's is a mirror."""

    def tab(self, path="/"):
        tab = Tab(self.address)
        tab.open(path)
        return tab


@pytest.fixture
def site(request, tmp_path, tmp_path_factory):
    (tmp_path / "lists").mkdir()
    if getattr(request, "param", "") == "static":
        # This folder lies above those of the parallel workers.
        base = tmp_path_factory.getbasetemp()
        shared = base.parent if hasattr(request.config, "workerinput") else base
        served = StaticSite(tmp_path / "lists", shared / "site-downloads")
    else:
        served = Site(tmp_path / "lists")
    yield served
    served.stop()
