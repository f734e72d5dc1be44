"""The server: its socket, and the addresses at which a browser finds it."""

from __future__ import annotations

import io
import secrets
import socket
from contextlib import suppress
from pathlib import Path

import segno
import uvicorn

from armybuilder.model.report import InputError
from armybuilder.session.links import LOOPBACK, USUAL_PORT
from armybuilder.web.bridge import make_app
from armybuilder.web.guard import Guard


def lan_address() -> str:
    """The address that a packet would leave from. None is sent."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))
        return str(probe.getsockname()[0])
    raise InputError.of("this machine is on no network, so --lan has nothing to serve")


def _listening(host: str, port: int | None) -> socket.socket:
    """Without a port, the usual one, so that old tabs work again; or any, if that is taken."""
    try:
        return socket.create_server((host, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listening(host, 0)
        raise InputError.of(f"cannot listen on port {port}: {error.strerror}") from None


def qr_lines(text: str) -> list[str]:
    out = io.StringIO()
    segno.make(text, error="l").terminal(out, border=2, compact=True)
    return out.getvalue().splitlines()


class Server:
    def __init__(self, folder: Path, port: int | None = None, *, on_lan: bool = False) -> None:
        hosts = [LOOPBACK, *([lan_address()] if on_lan else [])]
        self._socket = _listening("0.0.0.0" if on_lan else LOOPBACK, port)
        # Without this, each small answer would wait 40 ms for an acknowledgement.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port, secret = self._socket.getsockname()[1], secrets.token_urlsafe(18)
        self.addresses = [f"http://{host}:{port}/?key={secret}" for host in hosts]
        app = Guard(make_app(folder), secret, [*hosts, "localhost"], port)
        config = uvicorn.Config(
            app,
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=2,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True
