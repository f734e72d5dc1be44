"""Keys typed faster than the screen answers wait their turn, so none is lost or misdirected."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from textual.app import App
from textual.events import Event

POLL_SECONDS = 0.005
PATIENCE_SECONDS = 1  # a widget that is being removed may never answer
# A key climbs to the app, whose binding posts a message, whose handler moves the focus.
CLIMBS = 3


class Typeahead:
    """Textual sends a key to what has the focus at once, though the key before may yet move it."""

    def __init__(
        self,
        app: App[None],
        deliver: Callable[[Event], Awaitable[None]],
        is_listening: Callable[[], bool],
    ) -> None:
        self.waiting: asyncio.Queue[Event] = asyncio.Queue()
        self._app, self._deliver, self._is_listening = app, deliver, is_listening

    async def run(self) -> None:
        while True:
            event = await self.waiting.get()
            if not self._is_listening():
                await self.settle()
            await self._deliver(event)
            await self.settle()
            self.waiting.task_done()

    async def settle(self) -> None:
        """Returns once all that the last key set off is done, or is waiting for an answer."""
        for _ in range(CLIMBS):
            await self._climb()
            while not self._is_listening():
                await asyncio.sleep(POLL_SECONDS)

    async def _climb(self) -> None:
        if not self._app.screen_stack:
            return
        for node in (self._app.focused or self._app.screen).ancestors_with_self:
            reached = asyncio.Event()
            if node.call_later(reached.set):
                with suppress(TimeoutError):
                    await asyncio.wait_for(reached.wait(), PATIENCE_SECONDS)
