"""The map editor's page, and the requests that it makes. The work is kept here, so that a reload loses nothing."""

import io
from typing import Annotated, Any

import flask
from pydantic import BaseModel, Field, ValidationError
from werkzeug.exceptions import RequestEntityTooLarge

from chronosim.inputs import InputError
from chronosim.play.photo import UNPAINTED, read_photo, straighten
from chronosim.play.server import Server, render
from chronosim.play.tracing import Tracing

MOST_BYTES = 200_000_000  # of a photo
Share = Annotated[float, Field(ge=0, le=1)]


class Edit(BaseModel):
    """One step of the undo history. It says only what changes, so that a second tab cannot put older work back."""

    symbol: str = UNPAINTED
    places: set[tuple[int, int]] = set()  # the columns and rows to paint with it
    corners: tuple[tuple[Share, Share], ...] | None = Field(None, min_length=4, max_length=4)


class EditorServer(Server):
    def __init__(self, port: int, tracing: Tracing, terrains: dict[str, str], study_command: str) -> None:
        """`terrains` has the name of each symbol to paint with."""
        super().__init__(port)
        self.tracing, self.terrains, self.study_command = tracing, terrains, study_command
        self.app.config["MAX_CONTENT_LENGTH"] = MOST_BYTES
        page = render("editor.html", title=tracing.path.name, terrains=terrains, study_command=study_command)
        self.app.get("/")(lambda: page)
        self.app.get("/<any(photo, straight):name>.jpg")(self._picture)
        self.app.post("/<any(state, edit, photo, undo, save):name>")(self._answer)

    def _picture(self, name: str) -> flask.Response:
        sketch, file = self.tracing.sketch, io.BytesIO()
        photo = sketch.photo or flask.abort(404)
        picture = photo if name == "photo" else straighten(photo, sketch.corners, sketch.cells, 56)
        picture.save(file, "JPEG", quality=88)
        return flask.Response(file.getvalue(), mimetype="image/jpeg")

    def _answer(self, name: str) -> dict[str, Any]:
        with self.lock:
            tracing, trouble = self.tracing, None
            try:
                self._carry_out(name, flask.request.get_data())
            except (InputError, ValidationError, RequestEntityTooLarge, OSError) as error:
                trouble = str(error)
            sketch = tracing.sketch
            rows, doubtful = sketch.completed
            return {
                "trouble": trouble,
                "wanted": [name for symbol, name in self.terrains.items() if "".join(sketch.cells).count(symbol) < 3],
                "cells": sketch.cells,
                "rows": rows,
                "doubtful": doubtful,
                "photo": sketch.photo and id(sketch.photo),  # it tells the page when to fetch the pictures again
                "corners": sketch.corners,
                "saved": rows == tracing.saved and tracing.path.exists(),
            }

    def _carry_out(self, name: str, body: bytes) -> None:
        tracing, sketch = self.tracing, self.tracing.sketch
        if name == "edit":
            edit = Edit.model_validate_json(body)
            if edit.symbol not in (UNPAINTED, *self.terrains):
                raise InputError("there is no terrain with that symbol")
            tracing.change(cells=sketch.painted(edit.symbol, edit.places), corners=edit.corners or sketch.corners)
        elif name == "photo":
            tracing.change(photo=read_photo(body))
        elif name == "save":
            tracing.save_map()
        elif name == "undo" and tracing.history:
            tracing.sketch = tracing.history.pop()
