"""Whether a folder may be played in, and what it holds already."""

from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import chronosim
from chronosim.inputs import InputError, located, quote, read_plugin
from chronosim.rules import describe_differences
from chronosim.runs.advice import resume_command
from chronosim.runs.backends.cast import specs_of
from chronosim.runs.errors import RunError
from chronosim.runs.fingerprint import differences_from, take_fingerprint
from chronosim.runs.logs import log
from chronosim.runs.store.manifest import MANIFEST, Manifest, holds_games, read_manifest
from chronosim.studies import Plan, Study

PLAN = "the order of games"
MOST_LISTED = 10


def saved_study(folder: Path) -> Study | None:
    """The study that a folder was begun with, and its plugins as they are now."""
    manifest = _begun(folder)
    if manifest is None:
        return None
    with located(f"the run in {folder} needs its plugin"):
        plugins = tuple(read_plugin(plugin.path) for plugin in manifest.study.plugins)
    return replace(manifest.study, plugins=plugins)


def starting_point(folder: Path | None, study: Study, plan: Plan, resume: bool) -> Manifest:
    """The manifest to play on from, with only sound parts in it. This changes nothing in the folder."""
    if folder and not resume:
        _refuse_to_overwrite(folder)
    saved = _begun(folder) if folder and resume else None
    if folder is None or saved is None or not saved.parts:
        fingerprint = {**take_fingerprint(study.plugins, specs_of(study)), PLAN: _digest(plan)}
        return Manifest(chronosim.__version__, study, fingerprint)

    if differences := _other_study(saved.study, study) or _other_build(saved, study, plan):
        more = [f"and {len(differences) - MOST_LISTED:,} more"] if len(differences) > MOST_LISTED else []
        listed = "\n  ".join(differences[:MOST_LISTED] + more)
        raise InputError(
            f"can't resume {folder}, because new games would not match those that it holds:\n  {listed}\n"
            "Undo that, or start a new run with another --out."
        )
    sound = []
    for part in saved.parts:
        if faults := part.faults(folder):
            log.warning("%s; its games will be played again", ", ".join(faults))
        else:
            sound.append(part)
    return replace(saved, study=study, parts=tuple(sound))


def _begun(folder: Path) -> Manifest | None:
    if holds_games(folder):
        return read_manifest(folder)
    try:
        return read_manifest(folder) if (folder / MANIFEST).is_file() else None
    except RunError:
        return None  # a broken run.json, with no games to lose


def _refuse_to_overwrite(folder: Path) -> None:
    if (folder / MANIFEST).exists() or holds_games(folder):
        raise InputError(
            f"{folder} holds a run already. Give another --out, or carry on with that run:\n  {resume_command(folder)}"
        )
    if any((folder / "report").glob("*")):
        raise InputError(f"{folder} holds a report already, which this run would replace. Give another --out.")


def _other_study(old: Study, new: Study) -> list[str]:
    before, now = (_outline(study) for study in (old, new))
    found = [f"{key} = {quote(now[key])} (was {quote(before[key])})" for key in now if now[key] != before[key]]
    if new.games < old.games:
        found.append(f"games = {new.games} (was {old.games}); a run can grow, but not shrink")
    found += _other_plugins(old, new)
    found += describe_differences(old.rules, new.rules)
    return found or _other_arms(old, new)


def _outline(study: Study) -> dict[str, object]:
    tables = list(dict.fromkeys(setting.strategies for setting in study.settings))
    return {"seed": study.seed, "players": study.players, "strategies": tables[0] if len(tables) == 1 else tables}


def _other_plugins(old: Study, new: Study) -> list[str]:
    """Plugins are known by their contents, so that they may move."""
    kept = {plugin.sha256 for plugin in old.plugins} & {plugin.sha256 for plugin in new.plugins}
    gone, come = (
        {Path(plugin.path).name: plugin.path for plugin in study.plugins if plugin.sha256 not in kept}
        for study in (old, new)
    )
    return [
        *(f"the plugin {path} {'has changed' if name in gone else 'is new'}" for name, path in come.items()),
        *(f"the plugin {path} is no longer given" for name, path in gone.items() if name not in come),
    ]


def _other_arms(old: Study, new: Study) -> list[str]:
    before, now = ({arm.label: arm.rules for arm in study.arms} for study in (old, new))
    found = [f"the variant {quote(label)} is new" for label in now if label not in before]
    found += [f"the variant {quote(label)} is no longer given" for label in before if label not in now]
    for label in filter(before.__contains__, now):
        found += [f"variant {quote(label)}: {line}" for line in describe_differences(before[label], now[label])]
    return found or ([] if list(before) == list(now) else ["the variants are in another order"])


def _other_build(saved: Manifest, study: Study, plan: Plan) -> list[str]:
    if saved.version != chronosim.__version__:
        return [f"this is chronosim version {chronosim.__version__} (was {saved.version})"]
    found = differences_from(saved.fingerprint, study.plugins, specs_of(study))
    if saved.fingerprint.get(PLAN) != _digest(plan):
        found.append("games are numbered, seeded or seated differently")
    return [f"in this build, {difference}" for difference in found]


def _digest(plan: Plan) -> list[str]:
    """Of a hundred games, spread over the first deals."""
    size = plan.size(100)
    matches = map(plan.match, range(0, size, size // 100))
    return [
        sha256(ascii([(each.game, each.labels[0], each.seed, each.seats) for each in matches]).encode()).hexdigest()[
            :16
        ]
    ]
