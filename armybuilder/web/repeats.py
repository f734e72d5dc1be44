"""Makes a form that is sent twice act once.

`http.page` gives every form of a page that page's own ticket. A request with the same ticket and
the same contents as an earlier one is a repeat: it waits for the first, and gets the same answer.
"""

from __future__ import annotations

from collections.abc import Callable
from hashlib import sha256
from threading import Lock

from armybuilder.web.http import TICKET, Request, Response

MOST_KEPT = 64


class _FirstAnswer:
    def __init__(self) -> None:
        self.lock = Lock()
        self.response: Response | None = None


def _digest(route: str, request: Request) -> bytes:
    files = [(name, sha256(data).digest()) for name, data in request.files]
    return sha256(ascii((route, request.values, files, request.is_scripted)).encode()).digest()


class Repeats:
    def __init__(self) -> None:
        self._lock = Lock()
        self._answers: dict[bytes, _FirstAnswer] = {}

    def forget(self) -> None:
        """For answers whose work has been taken back."""
        with self._lock:
            self._answers.clear()

    def once(self, route: str, answer: Callable[[Request], Response], request: Request) -> Response:
        """An answer that raises is not kept, so the same form can be tried again."""
        if not request.text(TICKET):
            return answer(request)
        digest = _digest(route, request)
        with self._lock:
            first = self._answers.setdefault(digest, _FirstAnswer())
            if len(self._answers) > MOST_KEPT:
                del self._answers[next(iter(self._answers))]
        with first.lock:
            if first.response is None:
                first.response = answer(request)
            return first.response
