"""The table's page, and the requests that it makes. The server words the desk and the move that is being picked."""

import html
import logging
from typing import Any, Literal

import flask
from pydantic import BaseModel, ConfigDict, ValidationError

from chronosim.engine import HouseRuleFailed, IllegalAction
from chronosim.inputs import InputError
from chronosim.play.advice import hint
from chronosim.play.choices import SITELESS
from chronosim.play.review import Review
from chronosim.play.review_output import review_page
from chronosim.play.server import Server, render
from chronosim.play.sitting import Sitting
from chronosim.report import board_values
from chronosim.rules import spell_ecus
from chronosim.strategies import StrategyFailed

Answer = dict[str, Any]


class Pick(BaseModel):
    """A request. It names a move by its text, or else by a tool and a point."""

    model_config = ConfigDict(allow_inf_nan=False, str_max_length=500)

    version: int | None = None  # of the state that the page shows
    seat: int | None = None  # of the person at the screen
    text: str = ""
    tool: str = ""
    point: tuple[Literal[0, 1, 2], float, float] | None = None  # a board, and cells across and down
    hovering: bool = False  # the mouse is only passing over that point


class TableServer(Server):
    def __init__(self, port: int, sitting: Sitting, resume_command: str) -> None:
        super().__init__(port)
        self.sitting, self.resume_command = sitting, resume_command
        self._values = board_values(sitting.record) | {"table": self, "spell_ecus": spell_ecus}
        self._reviewed: str | None = None
        self.app.get("/")(lambda: render("table.html", **self._values))
        self.app.register_error_handler(ValidationError, lambda error: ({"refused": str(error)}, 400))
        self.app.get("/review")(self._review)
        self.app.post("/<any(state, preview, hint, act, undo, step, rival):name>")(self._answer)

    def _review(self) -> tuple[str, int]:
        with self.lock:
            try:
                self._reviewed = self._reviewed or review_page(Review(self.sitting.replay()))
            except (InputError, StrategyFailed, HouseRuleFailed) as error:
                return html.escape(str(error)), 409
            return self._reviewed, 200

    def _answer(self, name: str) -> Answer:
        pick = Pick.model_validate_json(flask.request.get_data())
        with self.lock:
            try:
                # A request from a tab that shows an older state is dropped, and that tab gets the present one.
                answer = self._carry_out(name, pick) if pick.version == self.sitting.version else {}
            except InputError as error:
                answer = {"refused": str(error)}
            except (StrategyFailed, HouseRuleFailed, OSError) as error:
                logging.getLogger(__name__).error("error: %s", error, exc_info=error.__cause__)
                answer = {"trouble": f"Play cannot go on: {error}."}
            if pick.version != self.sitting.version:
                state = self.sitting.state(pick.seat)
                choices = self.sitting.choices(state["seat"]) if state["deciding"] else None
                answer["state"] = state | {"desk": render("desk.html", **self._values, **state, choices=choices)}
                answer |= self._move(Pick(seat=state["seat"])) if choices else {}
            return answer

    def _carry_out(self, name: str, pick: Pick) -> Answer:
        if name in ("preview", "hint"):
            return self._move(pick, hinted=name == "hint")
        if name == "act":
            try:
                self.sitting.act(pick.seat, pick.text)
            except IllegalAction as error:  # if it lacks only a travel or a surcharge, that is offered
                return self._move(pick, refused=str(error))
        elif name == "undo":
            self.sitting.undo(pick.seat)
        elif name != "state":
            self.sitting.let_rival_play(1 if name == "step" else None)
        return {}

    def _move(self, pick: Pick, hinted: bool = False, refused: str = "") -> Answer:
        """What a pick would do, or why it is refused."""
        choices = self.sitting.choices(pick.seat)
        tool = next(iter(choices.offers)) if choices.game.tie else pick.tool
        aimed, aim = choices.aimed_at(tool, *pick.point) if pick.point else ("end" if tool == "end" else "", None)
        advice = list(map(str, hint(self.sitting.moments))) if hinted else []
        spots = None if tool in SITELESS else choices.spots(tool)
        answer: Answer = {"tool": tool, "spots": spots, "aim": aim, "hint": advice, "preview": None, "refused": None}
        try:
            if text := advice[0] if hinted else pick.text or aimed:
                answer["preview"] = choices.preview(text)
        except IllegalAction as error:
            answer["refused"] = refused or str(error)
        return answer | {"move": render("move.html", **self._values, **answer, choices=choices, hovering=pick.hovering)}
