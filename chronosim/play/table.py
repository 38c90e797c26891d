"""The table's page, and the requests that it makes."""

import html
import logging
import socket
from typing import Any

import flask
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from chronosim.engine import HouseRuleFailed
from chronosim.inputs import InputError
from chronosim.play.review import review_of
from chronosim.play.review_output import review_page
from chronosim.play.server import Server, render
from chronosim.play.sitting import Sitting
from chronosim.report import board_values
from chronosim.strategies import StrategyFailed


class TableRequest(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    version: int | None = None  # of the state that the page shows
    seat: int | None = None  # of the person at the screen
    text: str = Field("", max_length=500)


class TableServer(Server):
    def __init__(self, listener: socket.socket, sitting: Sitting, resume_command: str) -> None:
        super().__init__(listener)
        self.sitting = sitting
        self.resume_command = resume_command
        self._reviewed: str | None = None
        self.app.get("/")(self._page)
        self.app.get("/review")(self._review)
        self.app.post("/<any(state, preview, hint, act, undo, rival):name>")(self._answer)

    def _page(self) -> str:
        house = {rule.name: type(rule).__doc__ for rule in self.sitting.record.rules.house_rules()}
        values = board_values(self.sitting.record) | {"house": house}
        return render("table.html", **values, sitting=self.sitting, resume_command=self.resume_command)

    def _review(self) -> tuple[str, int]:
        with self.lock:
            try:
                self._reviewed = self._reviewed or review_page(review_of(self.sitting.replay()))
            except (InputError, StrategyFailed, HouseRuleFailed) as error:
                return html.escape(str(error)), 409
            return self._reviewed, 200

    def _answer(self, name: str) -> tuple[dict[str, Any], int]:
        try:
            request = TableRequest.model_validate_json(flask.request.get_data())
        except ValidationError as error:
            return {"refused": str(error)}, 400
        with self.lock:
            sitting, answer = self.sitting, {}
            try:
                # A request from a tab that shows an older state is dropped, and that tab gets the present one.
                if request.version == sitting.version:
                    answer = self._carry_out(name, request)
            except InputError as error:
                answer = {"refused": str(error)}
            except (StrategyFailed, HouseRuleFailed, OSError) as error:
                logging.getLogger(__name__).error("error: %s", error, exc_info=error.__cause__)
                answer = {"failed": str(error)}
            if request.version != sitting.version:
                answer["state"] = sitting.state(request.seat)
            return answer, 200

    def _carry_out(self, name: str, request: TableRequest) -> dict[str, Any]:
        if name == "preview":
            return {"preview": self.sitting.choices(request.seat).preview(request.text)}
        if name == "hint":
            return {"hint": self.sitting.hint(request.seat)}
        if name == "act":
            self.sitting.act(request.seat, request.text)
        elif name == "undo":
            self.sitting.undo(request.seat)
        elif name == "rival":
            self.sitting.let_rival_play()
        return {}
