"""Whether a folder may be played in, and what it holds already."""

import os
from dataclasses import replace
from pathlib import Path

import chronosim
from chronosim.inputs import InputError, located
from chronosim.runs.advice import resume_command
from chronosim.runs.differences import other_study
from chronosim.runs.errors import RunError
from chronosim.runs.evidence import as_played_now, as_saved, sample_games
from chronosim.runs.fingerprint import CODE, Fingerprint, build_fingerprint, changed, take_fingerprint
from chronosim.runs.logs import log
from chronosim.runs.orders import Order
from chronosim.runs.store.folder import Folder
from chronosim.runs.store.manifest import FORMAT, JOURNAL, MANIFEST, Manifest, Part, gaps, holds_games, read_manifest
from chronosim.runs.store.open import Run
from chronosim.runs.store.schedule import Step
from chronosim.runs.workers import Workers
from chronosim.studies import Study

MOST_LISTED = 10
# The games played again for each table and player count: after a change of code, and for a plugin's sake.
SAMPLE_AFTER_CHANGE, SAMPLE_FOR_PLUGINS = 12, 4


def saved_study(folder: Path) -> Study | None:
    """The study that a folder was begun with, and its plugins as they are now."""
    manifest = _begun(folder)
    if manifest is None:
        return None
    with located(f"the run in {folder} needs its plugin"):
        return manifest.study.with_plugins_read_again()


def saved_budget(folder: Path) -> int | None:
    manifest = _begun(folder)
    return manifest.budget if manifest else None


def starting_point(folder: Path | None, study: Study, resume: bool, budget: int | None = None) -> Manifest:
    """The manifest to play on from, with only sound parts in it. This changes nothing in the folder."""
    if folder and not resume:
        _refuse_to_overwrite(folder)
    saved = _begun(folder) if folder and resume else None
    if folder is None or saved is None or not saved.parts:
        if folder and saved is None:
            _refuse_strangers(folder)
        budget = budget or (saved.budget if saved else None)
        return Manifest(chronosim.__version__, study, take_fingerprint(study), budget=budget)

    if differences := other_study(saved.study, study):
        raise _refusal(folder, differences)
    fingerprint = take_fingerprint(study)
    if differences := _other_build(saved, fingerprint):
        raise _refusal(folder, differences)
    if saved.games > saved.study.games and study.games != saved.study.games:
        raise InputError(f"{folder} went on with --until-clear, so extend it with a larger --budget, not with --games.")
    if budget and budget < saved.games:
        raise InputError(f"--budget {budget} is less than the {saved.games} games that {folder} has reached.")
    looked = study.games > saved.study.games and not gaps(saved.parts, saved.schedule.games)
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
        parts=_sound_parts(folder, saved),
        looks=(*saved.looks, saved.games) if looked else saved.looks,
        budget=budget or saved.budget,
    )


def drop_damaged_games(path: Path) -> None:
    """Make a confirmation's folder readable again, so that what it has lost is played anew."""
    try:
        manifest = read_manifest(path)
    except RunError as error:
        log.warning("%s Its games will be played again.", str(error).partition(" Restore it")[0])
        path.rename(path.with_name(f"damaged-{os.urandom(2).hex()}"))
        return
    if (sound := _sound_parts(path, manifest)) != manifest.parts:
        with Folder(path) as folder:
            folder.begin(replace(manifest, parts=sound))


def _sound_parts(folder: Path, manifest: Manifest) -> tuple[Part, ...]:
    sound = []
    for part in manifest.parts:
        if faults := part.faults(folder):
            log.warning("in %s, %s; its games will be played again", folder, ", ".join(faults))
        else:
            sound.append(part)
    return tuple(sound)


def check_same_games(run: Run, order: Order, workers: Workers) -> None:
    """Where contents can't show that new games will match the saved ones, play some of those again."""
    other_code = run.manifest.fingerprint.get(CODE) != build_fingerprint()[CODE]
    theirs = run.study.plugins or any(name.startswith("the module") for name in run.manifest.fingerprint)
    if not other_code and not theirs:
        return
    games = sample_games(run, SAMPLE_AFTER_CHANGE if other_code else SAMPLE_FOR_PLUGINS)
    saved, now = as_saved(run, games), as_played_now(order, games, workers)
    if saved == now:
        if other_code:
            log.warning("%s has changed since the run began; %d of its games still come out the same", CODE, len(games))
    elif now == as_played_now(order, games, workers):
        game = next(game for game in games if saved[game] != now[game])
        cause = CODE if other_code else "a file or a library that a plugin uses"
        raise _refusal(run.folder, [f"game {game} now comes out differently, so {cause} has changed"])
    else:
        log.warning("a plugin plays the same deal differently each time, so the saved games can't be checked")


def _refusal(folder: Path, differences: list[str]) -> InputError:
    more = [f"and {len(differences) - MOST_LISTED:,} more"] if len(differences) > MOST_LISTED else []
    listed = "\n  ".join(differences[:MOST_LISTED] + more)
    return InputError(
        f"can't resume {folder}, because new games would not match those that it holds:\n  {listed}\n"
        "Undo that, or start a new run with another --out."
    )


def _begun(folder: Path) -> Manifest | None:
    if holds_games(folder):
        if (manifest := read_manifest(folder)).records:
            raise InputError(f"{folder} holds imported games, so there is nothing to play on. Give another --out.")
        return manifest
    try:
        return read_manifest(folder) if (folder / MANIFEST).is_file() else None
    except RunError:
        return None  # a broken run.json, with no games to lose


def _refuse_to_overwrite(folder: Path) -> None:
    if (folder / MANIFEST).exists() or holds_games(folder):
        raise InputError(
            f"{folder} holds a run already. Give another --out, or carry on with that run:\n  {resume_command(folder)}"
        )


def _refuse_strangers(folder: Path) -> None:
    """A new run writes over nothing but what a run left as it was cut off."""
    if any((folder / "report").glob("*")):
        raise InputError(f"{folder} holds a report already, which this run would replace. Give another --out.")
    for name in (MANIFEST, JOURNAL):
        if (folder / name).is_file() and not _cut_short(b"".join((folder / name).read_bytes().split())):
            raise InputError(f"{folder} holds a {name} that is no run's. Give another --out.")


def _cut_short(content: bytes) -> bool:
    ours = b'{"format":%d,"version":' % FORMAT
    return (ours.startswith(content[: len(ours)]) and content.count(b"{") > content.count(b"}")) or not content


def _other_build(saved: Manifest, fingerprint: Fingerprint) -> list[str]:
    """A change to chronosim's code is left to `check_same_games`, since most change no game."""
    if saved.version != chronosim.__version__:
        return [f"this is chronosim version {chronosim.__version__} (was {saved.version}), which can only report on it"]
    return [f"{name} has changed" for name in changed(saved.fingerprint, fingerprint) if name != CODE]
