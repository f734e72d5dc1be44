"""The Python half of the site's worker, which needs no browser."""

import gc
import json

from support import DISKWARS, regiment

from armybuilder.web.site.worker import SiteWorker


def test_work_whose_request_was_taken_back_is_not_run_later(tmp_path, write, monkeypatch):
    monkeypatch.setattr(gc, "set_threshold", lambda *thresholds: None)
    write("a.toml", DISKWARS + regiment("Thorgrim"))
    worker = SiteWorker(str(tmp_path), "https://club.example/")

    def job_after(method, address):
        head, _ = worker.answer(json.dumps([method, address, [], []]))
        return json.loads(head)["job"]

    assert job_after("POST", "/jobs?kind=fill&file=a.toml")
    worker.take_back()
    assert job_after("GET", "/") is None
