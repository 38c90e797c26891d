"""The map editor's page, and the requests that it makes. The work is kept here, so that a reload loses nothing."""

import io
from dataclasses import replace
from typing import Annotated, Any

import flask
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from werkzeug.exceptions import RequestEntityTooLarge

from chronosim.inputs import InputError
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
    corners: tuple[tuple[Share, Share], ...] | None = Field(None, min_length=4, max_length=4)


class EditorServer(Server):
    def __init__(self, port: int, tracing: Tracing, terrains: dict[str, str], study_command: str) -> None:
        """`terrains` has the name of each symbol to paint with."""
        super().__init__(port)
        self.tracing = tracing
        self.terrains = terrains
        self.study_command = study_command
        self.app.config["MAX_CONTENT_LENGTH"] = MOST_BYTES
        page = render("editor.html", title=tracing.path.name, terrains=terrains, study_command=study_command)
        self.app.get("/")(lambda: page)
        self.app.get("/<any(photo, straight):name>.jpg")(self._picture)
        self.app.post("/<any(state, edit, photo, undo, redo, save):name>")(self._answer)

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
                if name == "edit":
                    tracing.change(self._edited(tracing.sketch, Edit.model_validate_json(flask.request.get_data())))
                elif name == "photo":
                    tracing.change(replace(tracing.sketch, photo=read_photo(flask.request.get_data())))
                elif name == "save":
                    tracing.save_map()
                else:
                    tracing.step({"undo": -1, "state": 0, "redo": 1}[name])
            except (InputError, ValidationError, RequestEntityTooLarge, OSError) as error:
                trouble = str(error)
            sketch = tracing.sketch
            rows, doubtful = sketch.completed
            return {
                "trouble": trouble,
                "guidance": self._guidance(sketch),
                "cells": sketch.cells,
                "rows": rows,
                "doubtful": doubtful,
                "photo": sketch.photo and id(sketch.photo),  # it tells the page when to fetch the pictures again
                "corners": sketch.corners,
                "undo": tracing.place > 0,
                "redo": sketch is not tracing.history[-1],
                "saved": rows == tracing.saved and tracing.path.exists(),
            }

    def _edited(self, sketch: Sketch, edit: Edit) -> Sketch:
        if edit.symbol not in (UNPAINTED, *self.terrains):
            raise InputError(f"there is no terrain {edit.symbol!r:.20}")
        sketch = replace(sketch.painted(edit.symbol, edit.places), corners=edit.corners or sketch.corners)
        return sketch.resized(*edit.size) if edit.size else sketch

    def _guidance(self, sketch: Sketch) -> str:
        painted = "".join(sketch.cells)
        if not sketch.photo:
            return "Pick a terrain, and paint. With a photo of the board, a few cells are enough."
        if UNPAINTED not in painted:
            return "Every cell is painted. Fit the rings to the board, and erase cells to have them proposed."
        if set(painted) == {UNPAINTED}:
            return "Drag the rings to the outer corners of the board's squares, with a1 at its top left. Then paint."
        if few := ", ".join(name for symbol, name in self.terrains.items() if painted.count(symbol) < 3):
            return f"Paint a few cells of each terrain, far apart, and the rest is proposed. Still wanted: {few}."
        if doubtful := sketch.completed[1]:
            return f"Doubtful cells have an orange frame. Paint them to settle them: {len(doubtful)} left."
        return "No cell is doubtful. Compare the map with the photo, correct what is wrong, and save."
