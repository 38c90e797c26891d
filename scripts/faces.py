"""A contract for import-linter: one package imports another only through its face, which is its __init__.py."""

from pathlib import Path

from grimp import ImportGraph
from importlinter import Contract, ContractCheck, output


class FacesOnly(Contract):
    def check(self, graph: ImportGraph, verbose: bool, **_: object) -> ContractCheck:
        reaches = [
            f"{importer} -> {imported}"
            for importer in sorted(graph.modules)
            for imported in sorted(graph.find_modules_directly_imported_by(importer))
            if not _may_import(importer, imported)
        ]
        return ContractCheck(kept=not reaches, metadata={"reaches": reaches})

    def render_broken_contract(self, check: ContractCheck) -> None:
        for reach in check.metadata["reaches"]:
            output.print_error(reach)


def _may_import(importer: str, imported: str) -> bool:
    """The modules of `commands` are its face, and compiled modules call each other directly, in C."""
    package = imported.split(".")[:2]
    return (
        imported.count(".") < 2
        or package in (importer.split(".")[:2], ["chronosim", "commands"])
        or importer == "chronosim.__main__"
        or (_compiled(importer) and (_compiled(imported) or package == ["chronosim", "engine"]))
    )


def _compiled(module: str) -> bool:
    source = Path(*module.split(".")).with_suffix(".py")
    return source.exists() and source.read_bytes().startswith(b"# compiled")
