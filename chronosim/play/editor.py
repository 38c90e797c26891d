"""The map editor's page, and the requests that it makes. The work is kept here, so that a reload loses nothing."""

import io
import socket
from dataclasses import replace
from typing import Annotated, Any

import flask
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from chronosim.inputs import InputError, located
from chronosim.play.photo import UNPAINTED, read_photo, straighten
from chronosim.play.server import Server, render
from chronosim.play.tracing import Sketch, Tracing

MOST_BYTES = 200_000_000  # of a photo
Share = Annotated[float, Field(ge=0, le=1)]
Side = Annotated[int, Field(ge=1, le=999)]


class Edit(BaseModel):
    """One step of the undo history. It says only what changes, so that a second tab cannot put older work back."""

    model_config = ConfigDict(strict=True, extra="forbid")

    symbol: str = UNPAINTED
    places: list[tuple[int, int]] = []  # the columns and rows to paint with it
    size: tuple[Side, Side] | None = None
    corners: Annotated[list[tuple[Share, Share]], Field(min_length=4, max_length=4)] | None = None


class EditorServer(Server):
    def __init__(
        self, listener: socket.socket, tracing: Tracing, terrains: list[tuple[str, str, str]], study_command: str
    ) -> None:
        """Each of the `terrains` to paint with is a name, a symbol and a class in board.css."""
        super().__init__(listener)
        self.tracing = tracing
        self.terrains = terrains
        self.study_command = study_command
        self.app.config["MAX_CONTENT_LENGTH"] = MOST_BYTES
        self.app.get("/")(self._page)
        self.app.get("/<any(photo, straight):name>.jpg")(self._picture)
        self.app.post("/<any(state, edit, photo, undo, redo, save):name>")(self._answer)

    def _page(self) -> str:
        return render("editor.html", path=self.tracing.path, terrains=self.terrains, study_command=self.study_command)

    def _picture(self, name: str) -> flask.Response:
        sketch, file = self.tracing.sketch, io.BytesIO()
        photo = sketch.photo or flask.abort(404)
        picture = photo if name == "photo" else straighten(photo, sketch.corners, sketch.cells, 56)
        picture.save(file, "JPEG", quality=88)
        return flask.Response(file.getvalue(), mimetype="image/jpeg")

    def _answer(self, name: str) -> dict[str, Any]:
        with self.lock:
            tracing, refused = self.tracing, None
            try:
                if name == "edit":
                    tracing.change(self._edited(tracing.sketch, Edit.model_validate_json(flask.request.get_data())))
                elif name == "photo":
                    with located("That file"):
                        tracing.change(replace(tracing.sketch, photo=read_photo(flask.request.get_data())))
                elif name != "state":
                    {"undo": tracing.undo, "redo": tracing.redo, "save": tracing.save}[name]()
            except (InputError, ValidationError, OSError) as error:
                refused = str(error)
            sketch = tracing.sketch
            rows, doubtful = sketch.completed
            return {
                "refused": refused,
                "cells": sketch.cells,
                "rows": rows,
                "doubtful": doubtful,
                "proposing": sketch.proposing,
                "photo": sketch.photo and id(sketch.photo),  # it tells the page when to fetch the pictures again
                "corners": sketch.corners,
                "undo": bool(tracing.past[1:]),
                "redo": bool(tracing.undone),
                "saved": rows == tracing.saved and tracing.path.exists(),
            }

    def _edited(self, sketch: Sketch, edit: Edit) -> Sketch:
        if edit.symbol not in (UNPAINTED, *(symbol for _, symbol, _ in self.terrains)):
            raise InputError(f"there is no terrain {edit.symbol!r:.20}")
        sketch = replace(sketch.painted(edit.symbol, edit.places), corners=edit.corners or sketch.corners)
        return sketch.resized(*edit.size) if edit.size else sketch
