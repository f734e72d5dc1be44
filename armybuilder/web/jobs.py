"""Long work, for which no page waits.

Each piece has a thread of its own. The site has no threads, so there a piece waits until the page
that shows it has been sent, and its worker then runs it.
"""

from __future__ import annotations

import secrets
import traceback
from collections.abc import Callable, Mapping
from threading import Lock, Thread
from typing import Any

from armybuilder.model.report import InputError
from armybuilder.session.editor.searches import ListSearch, SearchFailedError
from armybuilder.session.progress import StoppedError, unreported
from armybuilder.web.http import Response, cause_of
from armybuilder.web.served_folder import ServedFolder

MOST_RUNNING, MOST_KEPT = 4, 16


class Job:
    """`file` and `revision` are those of the list that it works on, if any."""

    def __init__(self, title: str, file: str = "", revision: str = "") -> None:
        self.id = secrets.token_hex(8)
        self.title, self.file, self.revision = title, file, revision
        self.state, self.progress, self.fault = "running", "Starting", ""
        self.search: ListSearch | None = None  # for a job that runs the solver
        self.again = ""  # the address that starts the same work afresh
        self.result: Mapping[str, Any] = {}
        self.files: dict[str, Response] = {}
        self.on_progress: Callable[[str], None] = unreported  # It may cancel the job.

    def report(self, progress: str) -> None:
        """The work calls this now and then, which is where it can be stopped."""
        self.on_progress(progress)
        if self.state == "cancelled":
            raise StoppedError
        self.progress = progress

    def cancel(self) -> None:
        if self.state == "running":
            self.state = "cancelled"
            if self.search:
                self.search.stop()


Work = Callable[[Job], Mapping[str, Any]]


class Jobs:
    def __init__(self, folder: ServedFolder) -> None:
        self.folder, self._lock = folder, Lock()
        self._jobs: dict[str, Job] = {}
        self.waiting: list[tuple[Job, Work]] = []

    def get(self, job_id: str) -> Job:
        if job := self._jobs.get(job_id):
            return job
        raise InputError.of("that work is no longer kept; start it again", "not-found")

    def start(self, job: Job, work: Work) -> Job:
        with self._lock:
            ended = [other.id for other in self._jobs.values() if other.state != "running"]
            if len(self._jobs) - len(ended) >= MOST_RUNNING:
                raise InputError.of(f"{MOST_RUNNING} things are under way; wait for one to end")
            for old in ended[:-MOST_KEPT]:
                del self._jobs[old]
            self._jobs[job.id] = job
        if self.folder.is_site:
            self.waiting.append((job, work))
        else:
            Thread(target=self.run, args=(job, work), daemon=True).start()
        return job

    def run(self, job: Job, work: Work) -> None:
        try:
            with self.folder.fence():
                job.result = work(job)
        except StoppedError:
            pass
        except InputError as error:
            job.fault = cause_of(error, str(self.folder.path))
        except SearchFailedError as error:
            job.fault = str(error)
        except Exception:
            where = "the browser's console" if self.folder.is_site else "its terminal"
            job.fault = f"armybuilder itself has failed; {where} has the details."
            traceback.print_exc()
        if job.state == "running":
            job.state = "failed" if job.fault else "done"
