"""The strategies that a run's workers need, in a form that can be sent to any of them."""

from __future__ import annotations

from dataclasses import dataclass, replace

import chronosim
from chronosim.inputs import Plugin
from chronosim.runs.errors import RunError
from chronosim.runs.fingerprint import Fingerprint, differences_from, take_fingerprint
from chronosim.strategies import Registry
from chronosim.studies import Study, registry_for


@dataclass(frozen=True)
class Cast:
    plugins: tuple[Plugin, ...]  # with their source, so that editing a file changes no run in progress
    specs: tuple[str, ...]
    version: str
    fingerprint: Fingerprint | None = None

    @classmethod
    def of(cls, study: Study) -> Cast:
        return cls(study.plugins, specs_of(study), chronosim.__version__)

    def for_other_machines(self) -> Cast:
        """With the means to tell whether their chronosim plays like this one."""
        return replace(self, fingerprint=take_fingerprint(self.plugins, self.specs))

    def load(self) -> Registry:
        """In a worker: import the plugins, and make sure that it would play what the parent means."""
        if self.version != chronosim.__version__:
            raise RunError(f"it has chronosim {chronosim.__version__}, but the run began with version {self.version}")
        registry = registry_for(self.plugins)
        for spec in self.specs:
            registry.factory(spec)
        if self.fingerprint and (differences := differences_from(self.fingerprint, self.plugins, self.specs)):
            raise RunError(f"its installation differs from this one: {'; '.join(differences)}")
        return registry


def specs_of(study: Study) -> tuple[str, ...]:
    return tuple(dict.fromkeys(spec for setting in study.settings for spec in setting.strategies))
