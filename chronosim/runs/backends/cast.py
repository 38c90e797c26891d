"""The players that a run's workers need, in a form that can be sent to any of them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import chronosim
from chronosim.inputs import Plugin
from chronosim.runs.backends.referee import Referee
from chronosim.runs.errors import RunError
from chronosim.runs.fingerprint import Fingerprint, build_fingerprint, changed
from chronosim.studies import Study


@dataclass(frozen=True)
class Cast:
    plugins: tuple[Plugin, ...]  # with their contents, so that editing a file changes no run in progress
    version: str
    fingerprint: Fingerprint | None = None

    @classmethod
    def of(cls, study: Study) -> Cast:
        return cls(study.plugins, chronosim.__version__)

    def for_other_machines(self) -> Cast:
        """With the means to tell whether their chronosim is this one."""
        return replace(self, fingerprint=build_fingerprint())

    def load(self, doing: Any) -> Referee:
        """In a worker: make sure that it would play what the parent means, and import the plugins."""
        if self.version != chronosim.__version__:
            raise RunError(f"it has chronosim {chronosim.__version__}, but the run began with version {self.version}")
        if self.fingerprint and (differences := changed(self.fingerprint, build_fingerprint())):
            raise RunError(
                f"its installation differs from this one in {' and '.join(differences)}. Install the same everywhere."
            )
        return Referee(self.plugins, doing)
