"""Importing a plugin's modules from their bytes, so that no edit changes a run and a worker needs no file."""

import linecache
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

from chronosim.inputs.errors import located
from chronosim.inputs.plugins.helpers import Layout, text_of


class Loader:
    """A finder and loader for `sys.meta_path`."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.files = layout.files()

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self.files and not any(other.startswith(f"{name}.") for other in self.files):
            return None
        file = self.files.get(name)
        spec = ModuleSpec(name, self, origin=file and str(Path(self.layout.root, file)))  # type: ignore[arg-type]
        spec.has_location = file is not None
        if file is None or file.endswith("/__init__.py"):
            inner = next(path for other, path in self.files.items() if f"{other}.".startswith(f"{name}."))
            spec.submodule_search_locations = [str(Path(self.layout.root, *inner.split("/")[: name.count(".") + 1]))]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if file := self.files.get(module.__name__):
            path = str(Path(self.layout.root, file))
            with located(path):
                text = text_of(self.layout.sources[file])
            # Tracebacks show these lines even on a machine without the file.
            linecache.cache[path] = (len(text), None, [f"{line}\n" for line in text.split("\n")], path)
            exec(compile(text, path, "exec", dont_inherit=True), vars(module))
