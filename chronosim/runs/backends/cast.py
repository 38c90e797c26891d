"""The players that a run's workers need, in a form that can be sent to any of them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import chronosim
from chronosim.inputs import Plugin
from chronosim.outputs import write_file
from chronosim.runs.backends.referee import Referee
from chronosim.runs.errors import RunError
from chronosim.runs.fingerprint import Fingerprint, build_fingerprint, changed, named_files, specs_of
from chronosim.studies import Study


@dataclass(frozen=True)
class Cast:
    """Plugins and models travel as their contents, so that editing a file changes no run in progress."""

    plugins: tuple[Plugin, ...]
    files: Mapping[tuple[str, str], bytes]  # by a spec, and the path in it
    version: str
    fingerprint: Fingerprint | None = None
    aliases: Mapping[str, str] = field(default_factory=dict)  # specs that name copies of the files

    @classmethod
    def of(cls, study: Study) -> Cast:
        return cls(study.plugins, named_files(specs_of(study)), chronosim.__version__)

    def for_other_machines(self) -> Cast:
        """With the means to tell whether their chronosim is this one."""
        return replace(self, fingerprint=build_fingerprint())

    def unpacked(self, folder: Path) -> Cast:
        aliases: dict[str, str] = {}
        for number, ((spec, path), content) in enumerate(self.files.items()):
            write_file(copy := folder / f"{number}{Path(path).suffix}", content, durable=False)
            aliases[spec] = aliases.get(spec, spec).replace(path, str(copy))
        return replace(self, files={}, aliases=aliases)

    def load(self, doing: Any) -> Referee:
        """In a worker: make sure that it would play what the parent means, and import the plugins."""
        if self.version != chronosim.__version__:
            raise RunError(f"it has chronosim {chronosim.__version__}, but the run began with version {self.version}")
        if self.fingerprint and (differences := changed(self.fingerprint, build_fingerprint())):
            raise RunError(
                f"its installation differs from this one in {' and '.join(differences)}. Install the same everywhere."
            )
        return Referee(self.plugins, self.aliases, doing)
