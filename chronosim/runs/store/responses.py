"""How far the players of a variant could respond to its house rules and rewards, and the models that they learned."""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path

from chronosim.inputs import InputError, Plugin, attach

MODELS = "models"  # the folder of their files


class Response(StrEnum):
    WEIGHED = "weighed"  # their search counted what the rule does within a turn
    LEARNED = "learned"  # they first learned the rule, and clearly gained by that
    LEARNED_NOTHING = "learned nothing"  # they tried to, and then played as they were
    BLIND = "blind"  # they have no way to see what the rule pays, or whom it lets win

    @property
    def responds(self) -> bool:
        return self in (Response.WEIGHED, Response.LEARNED)


def model_path(folder: Path, sha256: str) -> Path:
    return folder / MODELS / f"{sha256[:16]}.model"


def read_models(folder: Path, digests: Mapping[str, str]) -> dict[str, Plugin]:
    """By label, from a manifest's `models`. No file but the very one that was learned is accepted."""
    paths = {digest: model_path(folder, digest) for digest in digests.values()}
    found = {digest: attach(str(path.resolve())) for digest, path in paths.items() if path.is_file()}
    if [model.sha256 for model in found.values()] != list(paths):
        raise InputError(f"a model in {folder / MODELS} is missing or damaged. Restore it, or give another --out.")
    return {label: found[digest] for label, digest in digests.items()}
