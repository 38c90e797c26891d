"""The table's server. It listens on this machine only, and takes orders only from its own page."""

import html
import logging
import secrets
import socket
import threading
from typing import Any

import flask
import jinja2
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from werkzeug.serving import make_server

from chronosim.engine import HouseRuleFailed
from chronosim.inputs import InputError
from chronosim.play.review import review_of
from chronosim.play.review_output import review_page
from chronosim.play.sitting import Sitting
from chronosim.report import new_environment, setting_of
from chronosim.rules import describe_differences, published
from chronosim.strategies import StrategyFailed

HOST = "127.0.0.1"
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline';"
    " img-src data:; connect-src 'self'; frame-ancestors 'none'; form-action 'none'; base-uri 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Order(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    version: int | None = None  # of the state that the page shows
    seat: int | None = None  # of the person at the screen
    text: str = Field("", max_length=500)


class Server:
    def __init__(self, sitting: Sitting, listener: socket.socket) -> None:
        self.sitting = sitting
        self.port: int = listener.getsockname()[1]
        self.token = secrets.token_urlsafe(16)
        self.url = f"http://{HOST}:{self.port}/?token={self.token}"
        self._lock = threading.Lock()
        self._reviewed: str | None = None
        app = flask.Flask(__name__, static_folder=None)
        app.json.sort_keys = False  # type: ignore[attr-defined]
        app.config["MAX_CONTENT_LENGTH"] = 10_000
        app.before_request(self._guard)
        app.after_request(_with_headers)
        app.get("/")(self._table)
        app.get("/review")(self._review)
        app.post("/<any(state, preview, hint, act, undo, rival):name>")(self._order)
        logging.getLogger("werkzeug").setLevel(logging.ERROR)  # or each request is printed, with its token
        self._server = make_server(HOST, self.port, app, threaded=True, fd=listener.fileno())

    def serve(self) -> None:
        """Until Ctrl-C, or `stop` from another thread."""
        self._server.serve_forever(poll_interval=0.1)

    def stop(self) -> None:
        self._server.shutdown()

    def _guard(self) -> tuple[str, int] | None:
        request = flask.request
        host = request.headers.get("Host")
        origin = request.headers.get("Origin", f"http://{host}" if request.method == "GET" else None)
        if host not in (f"{HOST}:{self.port}", f"localhost:{self.port}") or origin != f"http://{host}":
            return "This table answers only its own page.", 403
        if not secrets.compare_digest(request.args.get("token", "").encode(), self.token.encode()):
            return "Open the whole address that chronosim play printed, with its token.", 403
        return None

    def _table(self) -> str:
        record = self.sitting.record
        environment = new_environment()
        environment.loader = jinja2.ChoiceLoader(
            list(map(jinja2.PackageLoader, ("chronosim.play", "chronosim.report")))
        )
        return environment.get_template("table.html").render(
            rules=record.rules,
            setting=setting_of(record.rules, record.players),
            changes=describe_differences(published(), record.rules),
            names=[(record.strategies | record.names).get(seat, "") for seat in range(record.players)],
            people=self.sitting.people,
            path=self.sitting.path,
        )

    def _review(self) -> tuple[str, int]:
        with self._lock:
            try:
                self._reviewed = self._reviewed or review_page(review_of(self.sitting.replay()))
            except (InputError, StrategyFailed, HouseRuleFailed) as error:
                return html.escape(str(error)), 409
            return self._reviewed, 200

    def _order(self, name: str) -> tuple[dict[str, Any], int]:
        try:
            order = Order.model_validate_json(flask.request.get_data())
        except ValidationError as error:
            return {"refused": str(error)}, 400
        with self._lock:
            sitting, answer = self.sitting, {}
            try:
                # An order from a tab that shows an older state is dropped, and that tab gets the present one.
                if order.version == sitting.version:
                    answer = self._carry_out(name, order)
            except InputError as error:
                answer = {"refused": str(error)}
            except (StrategyFailed, HouseRuleFailed, OSError) as error:
                logging.getLogger(__name__).error("error: %s", error, exc_info=error.__cause__)
                answer = {"failed": str(error)}
            if order.version != sitting.version:
                answer["state"] = sitting.state(order.seat)
            return answer, 200

    def _carry_out(self, name: str, order: Order) -> dict[str, Any]:
        if name == "preview":
            return {"preview": self.sitting.choices(order.seat).preview(order.text)}
        if name == "hint":
            return {"hint": self.sitting.hint(order.seat)}
        if name == "act":
            self.sitting.act(order.seat, order.text)
        elif name == "undo":
            self.sitting.undo(order.seat)
        elif name == "rival":
            self.sitting.let_rival_play()
        return {}


def _with_headers(response: flask.Response) -> flask.Response:
    response.headers.update(HEADERS)
    return response
