"""Whether a folder may be played in, and what it holds already."""

from dataclasses import replace
from pathlib import Path

import chronosim
from chronosim.inputs import InputError
from chronosim.runs.differences import other_study
from chronosim.runs.errors import RunError, listed, resume_command
from chronosim.runs.fingerprint import CODE, Fingerprint, changed, take_fingerprint
from chronosim.runs.logs import log
from chronosim.runs.store.manifest import JOURNAL, MANIFEST, Manifest, Part, holds_games, read_manifest
from chronosim.runs.store.schedule import Step
from chronosim.studies import Study


def saved_run(folder: Path) -> Manifest | None:
    """The run that was begun in a folder, if there is one."""
    try:
        manifest = read_manifest(folder) if holds_games(folder) or (folder / MANIFEST).is_file() else None
    except RunError:
        if holds_games(folder):
            raise
        return None  # `_refuse_to_overwrite` says that the file is no run's
    if manifest and manifest.records:
        raise InputError(f"{folder} holds imported games, so there is nothing to play on. Give another --out.")
    return manifest


def starting_point(folder: Path | None, study: Study, resume: bool, budget: int | None = None) -> Manifest:
    """The manifest to play on from, with only sound parts in it. This changes nothing in the folder."""
    saved = saved_run(folder) if folder and resume else None
    if folder and not saved:
        _refuse_to_overwrite(folder, resume)
    fingerprint = take_fingerprint(study)
    if not (folder and saved and saved.parts):
        return Manifest(chronosim.__version__, study, fingerprint, budget=budget or (saved.budget if saved else None))

    refuse_to_resume(folder, other_study(saved.study, study) or _other_build(saved, fingerprint))
    if saved.games > saved.study.games and study.games != saved.study.games:
        raise InputError(f"{folder} went on with --until-clear, so extend it with a larger --budget, not with --games.")
    if budget and budget < saved.games:
        raise InputError(f"--budget {budget} is less than the {saved.games} games that {folder} has reached.")
    looked = study.games > saved.study.games and not saved.gaps
    first, steps, step = saved.first, saved.steps, Step.of(study)
    lacking = tuple(place for place in step.arms if saved.schedule.reached[place] < study.games)
    if lacking and (first or step.arms != Step.of(saved.study).arms):
        first, steps = first or Step.of(saved.study), (*steps, Step(study.games, lacking))
    return replace(
        saved,
        first=first,
        steps=steps,
        study=study,
        fingerprint={**fingerprint, **saved.fingerprint},
        parts=tuple(part for part in saved.parts if _is_sound(part, folder)),
        looks=(*saved.looks, saved.games) if looked else saved.looks,
        budget=budget or saved.budget,
    )


def _is_sound(part: Part, folder: Path) -> bool:
    if faults := part.faults(folder):
        log.warning("in %s, %s; its games will be played again", folder, ", ".join(faults))
    return not faults


def refuse_to_resume(folder: Path, differences: list[str]) -> None:
    """Raise InputError if there are any differences."""
    if differences:
        raise InputError(
            f"can't resume {folder}, because new games would not match those that it holds:{listed(differences)}\n"
            "A run can only gain games, player counts and variants. Undo that, or give another --out."
        )


def _refuse_to_overwrite(folder: Path, resume: bool) -> None:
    """A new run writes over nothing."""
    if not resume and ((folder / MANIFEST).exists() or holds_games(folder)):
        raise InputError(
            f"{folder} holds a run already. Give another --out, or carry on with that run:\n  {resume_command(folder)}"
        )
    for path in (folder / MANIFEST, folder / JOURNAL, *folder.glob("report/*")):
        if path.exists():
            raise InputError(f"this run could write over {path}, which is not its own. Give another --out.")


def _other_build(saved: Manifest, fingerprint: Fingerprint) -> list[str]:
    """A change to chronosim's code is left to `other_games`, since most change no game."""
    if saved.version != chronosim.__version__:
        return [f"this is chronosim version {chronosim.__version__} (was {saved.version}), which can only report on it"]
    return [f"{name} has changed" for name in changed(saved.fingerprint, fingerprint) if name != CODE]
