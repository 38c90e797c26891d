"""The server of the table and of the map editor. It listens on this machine only, and answers only its own page."""

import logging
import secrets
import socket
import threading
from typing import Any

import flask
import jinja2
from werkzeug.serving import make_server

from chronosim.inputs import InputError
from chronosim.report import PAGES

HOST = "127.0.0.1"
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline';"
    " img-src 'self' data:; connect-src 'self'; frame-ancestors 'none'; form-action 'none'; base-uri 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_TEMPLATES = PAGES.overlay(
    loader=jinja2.ChoiceLoader(list(map(jinja2.PackageLoader, ("chronosim.play", "chronosim.report"))))
)


class Server:
    """A subclass adds its routes to `app`, and holds `lock` while it reads or changes what they share."""

    def __init__(self, port: int) -> None:
        """Listen on that port, or with 0 on any free one."""
        self.app = flask.Flask(__name__, static_folder=None)
        self.app.config["MAX_CONTENT_LENGTH"] = 100_000
        self.app.before_request(self._guard)
        self.app.after_request(_with_headers)
        logging.getLogger("werkzeug").setLevel(logging.ERROR)  # or each request is printed, with its token
        try:
            with socket.create_server((HOST, port)) as listener:
                self._server = make_server(HOST, port, self.app, threaded=True, fd=listener.fileno())
        except OSError as error:
            raise InputError(f"--port {port}: {error.strerror}. Give another, or none for any that is free.") from None
        self.port = self._server.port
        self.token = secrets.token_urlsafe(16)
        self.url = f"http://{HOST}:{self.port}/?token={self.token}"
        self.lock = threading.Lock()

    def serve(self) -> None:
        """Answer requests until Ctrl-C, or until another thread calls `stop`."""
        self._server.serve_forever(poll_interval=0.05)

    def stop(self) -> None:
        self._server.shutdown()

    def _guard(self) -> tuple[str, int] | None:
        request = flask.request
        host = request.headers.get("Host", "")
        origin = request.headers.get("Origin", f"http://{host}" if request.method == "GET" else None)
        name, _, port = host.partition(":")  # a browser leaves out port 80
        if name not in (HOST, "localhost") or (port or "80") != str(self.port) or origin != f"http://{host}":
            return "This server answers only its own page.", 403
        if not secrets.compare_digest(request.args.get("token", "").encode(), self.token.encode()):
            return "Open the whole address that chronosim printed, with its token.", 403
        return None


def render(template: str, /, **values: Any) -> str:
    """A page of this package, which may use the report's templates too."""
    return _TEMPLATES.get_template(template).render(values)


def _with_headers(response: flask.Response) -> flask.Response:
    response.headers.update(HEADERS)
    return response
