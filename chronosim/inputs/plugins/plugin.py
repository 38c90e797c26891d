"""What a study brings with it, held as bytes so that every worker plays the same: its code, and its options' files."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from chronosim.inputs.errors import InputError
from chronosim.inputs.plugins.helpers import Layout, layout_of
from chronosim.inputs.text import decode, find_file, read_bytes, shipped_configs

MOST_MEGABYTES = 100  # of a file that an option names
PACKAGE_PREFIX = "chronosim_plugin_"
RECEIVED: dict[str, "Plugin"] = {}  # those that came in a pickle, by their packages


@dataclass(frozen=True)
class Plugin:
    """A Python file or package, a class of the running program (its path is `<Name>`), or a file that an option names.

    One read back from a run's folder has no `source`, and is read again from `path` when it is needed.
    """

    path: str
    sha256: str  # of that one file
    source: bytes | None = field(default=None, compare=False, repr=False)
    helpers_sha256: str | None = ""  # of the modules beside it that it imports; None where a run did not record it
    layout: Layout | None = field(default=None, compare=False, repr=False)
    named: str = ""  # how an option spells the file, if it is no code

    @property
    def digest(self) -> str:
        """Of the file and its helpers together."""
        return _sha256(f"{self.sha256}{self.helpers_sha256}".encode()) if self.helpers_sha256 else self.sha256

    @cached_property
    def package(self) -> str:
        """The name under which its modules are imported, in every process."""
        return PACKAGE_PREFIX + _sha256(ascii((self.path, self.digest)).encode())[:12]

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Whatever else the pickle holds may be of one of this plugin's classes."""
        vars(self).update(state)
        if self.source is not None and not self.named:
            RECEIVED[self.package] = self

    @property
    def is_file(self) -> bool:
        return not self.path.startswith("<")

    def differs_from(self, stored: "Plugin") -> bool:
        """In content, wherever it is kept."""
        return self.sha256 != stored.sha256 or stored.helpers_sha256 not in (None, self.helpers_sha256)

    def read_again(self) -> "Plugin":
        """As it is now."""
        if not self.is_file:
            raise InputError(
                f"the class {self.path[1:-1]} was defined in a script or a notebook, so play it from there"
            )
        return attach(self.path, named=self.named) if self.named else read_plugin(self.path)

    def with_source(self) -> "Plugin":
        if self.source is not None:
            return self
        if (now := self.read_again()).differs_from(self):
            raise InputError(f"{self.path}: has changed since the study was read")
        return now

    def as_file(self) -> "File":
        return File(self.path, self.sha256, self.with_source().source or b"")

    def to_data(self) -> dict[str, Any]:
        return {"path": self.path, "sha256": self.sha256, "helpers": self.helpers_sha256, "named": self.named}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        return cls(data["path"], data["sha256"], helpers_sha256=data.get("helpers"), named=data.get("named", ""))


def shipped_plugins() -> list[Path]:
    return sorted((shipped_configs() / "plugins").glob("*.py"))


def read_plugin(name: str | os.PathLike[str], folder: Path = Path()) -> Plugin:
    """A Python file, a package's folder, or the name of a plugin that comes with chronosim."""
    file = find_file(name, folder, "plugin file", shipped_plugins(), "__init__.py").resolve()
    source = read_bytes(file)
    layout = layout_of(file, source)
    helpers = [f"{name} {_sha256(_unix(text))}" for name, text in sorted(layout.sources.items()) if name != layout.file]
    path = file.parent if file.name == "__init__.py" else file
    return Plugin(str(path), _sha256(source), source, _sha256(ascii(helpers).encode()) if helpers else "", layout)


def attach(name: str, folder: Path = Path(), named: str = "") -> Plugin:
    """The file that an option names."""
    path = find_file(name, folder, "file").resolve()
    content = read_bytes(path, MOST_MEGABYTES)
    return Plugin(str(path), _sha256(content), content, named=named or name)


@dataclass(frozen=True)
class File:
    """The type of a strategy's option that names a file. Its content is part of the run, and reaches every worker.

    `path` is for messages: on a cluster there is no such file.
    """

    path: str
    sha256: str
    _content: bytes = field(repr=False, compare=False)

    def read_bytes(self) -> bytes:
        return self._content

    def read_text(self) -> str:
        return decode(self._content)


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _unix(text: bytes) -> bytes:
    return text.replace(b"\r\n", b"\n")
