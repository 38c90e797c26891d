"""Deciding which variants the player must first learn, and noting whether it can respond to each one's rules."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from hashlib import sha256
from typing import NamedTuple

import polars as pl

from chronosim.inputs import BUILT_IN_ORIGIN, spell
from chronosim.outputs import write_file
from chronosim.rules import Rules, differences, published
from chronosim.runs.errors import GameFailed, Unrepeatable
from chronosim.runs.logs import log
from chronosim.runs.store.folder import Folder
from chronosim.runs.store.responses import Response, model_path
from chronosim.runs.store.tables import Batch
from chronosim.runs.workers import Request, Workers
from chronosim.studies import Arm, Study, deals_for, registry_for, takes_a_model

Teacher = Callable[[Arm], bytes | None]  # gives the model that has learned an arm's rules, or None if it gained nothing

# Between them, these also do what a good player leaves alone until a rule pays for it.
PILOTS = ("greedy", "guildmaster:nodes=500", "saboteur:nodes=500", "random")
PILOT_GAMES = 24
SIZEABLE = 0.1  # of the écus, or of the wins


class Stakes(NamedTuple):
    """Whether house rules and rewards moved a sizeable part of the écus, and of the wins, in some pilot games."""

    ecus: bool
    wins: bool


def prepare_players(folder: Folder, workers: Workers, teach: Teacher | None) -> None:
    """Note in the folder the response of each arm that has none yet, after any learning that it needs.

    Arms that differ only in ordinary rules share a model, or else the luck of learning would pass for their effect.
    """
    study = folder.manifest.study
    groups: dict[str, list[Arm]] = {}
    for arm in study.arms:
        if lesson := _changes(arm.rules, ("",) if study.learn else ("house.", "reward.")):
            groups.setdefault(lesson, []).append(arm)
    for arms in groups.values():
        if any(arm.label not in folder.manifest.responses for arm in arms):
            _prepare(arms, folder, workers, None if study.learn is False else teach)


def _prepare(arms: Sequence[Arm], folder: Folder, workers: Workers, teach: Teacher | None) -> None:
    manifest, study = folder.manifest, folder.manifest.study
    registry = registry_for(study.plugins)
    stakes = cache(partial(_pilot, arms[0], study, workers))
    responses, models = dict(manifest.responses), dict(manifest.models)
    pupils = [arm for arm in arms if any(takes_a_model(registry.factory(spec)) for spec in arm.strategies)]
    is_undecided = pupils and not any(arm.label in responses for arm in pupils)
    if teach and is_undecided and (study.learn or any(stakes() or ())):
        if model := teach(pupils[0]):
            models[pupils[0].label] = digest = sha256(model).hexdigest()
            with folder.writing():
                write_file(model_path(folder.path, digest), model)
        responses[pupils[0].label] = Response.LEARNED if model else Response.LEARNED_NOTHING
    for arm in (arm for arm in arms if arm.label not in responses):
        players = [registry.factory(spec) for spec in arm.strategies]
        searchers = [each for each in players if each.entry.origin == BUILT_IN_ORIGIN and each.entry.name != "random"]
        if first := next((each.label for each in pupils if each.label in responses and arm in pupils), None):
            responses[arm.label] = responses[first]
            models |= {arm.label: models[first]} if first in models else {}
        elif any("model" in each.texts for each in searchers) or (searchers and _can_be_weighed(arm.rules, stakes)):
            responses[arm.label] = Response.WEIGHED
        else:
            responses[arm.label] = Response.BLIND
    folder.begin(replace(manifest, responses=responses, models=models))


def _can_be_weighed(rules: Rules, stakes: Callable[[], Stakes | None]) -> bool:
    """A search sees what is paid within the turn, but neither what is paid later nor who is allowed to win."""
    hooks = {name for rule in rules.house_rules() for name in dir(rule) if getattr(rule, name, None)}
    in_the_turn = not hooks or bool(hooks & {"after_action", "after_turn"})
    if in_the_turn and "winners" not in hooks:
        return True
    found = stakes()
    return found is not None and not found.wins and (in_the_turn or not found.ecus)


def _pilot(arm: Arm, study: Study, workers: Workers) -> Stakes | None:
    """None if a pilot game fails. The run's own games will show that failure, if they meet it."""
    players = max(study.players)
    request = Request([replace(arm, strategies=PILOTS)], players, range(deals_for(PILOT_GAMES, PILOTS, players)))
    try:
        games = pl.concat(rows for _, rows in workers.play([request], _by_game))
    except Unrepeatable:
        raise
    except GameFailed as failure:
        log.warning("no player will learn %s, since a pilot %s", spell(arm.label), str(failure).partition("\n")[0])
        return None
    return Stakes(
        games["gap"].sum() >= SIZEABLE * max(1, games["most"].sum()), games["upset"].sum() >= SIZEABLE * len(games)
    )


def _by_game(batch: Batch) -> pl.DataFrame:
    """A payment that every seat gets alike moves nothing, so the gap between the seats is what counts."""
    ecus, paid = pl.col("ecus"), pl.sum_horizontal(pl.col("^(house|reward)_ecus$"))
    upset = ((pl.col("win") > 0) & (ecus < ecus.max())).any()
    return batch.results.group_by("game").agg(gap=paid.max() - paid.min(), most=ecus.max(), upset=upset)


def _changes(rules: Rules, prefixes: tuple[str, ...]) -> str:
    found = differences(published(), rules)
    return ", ".join(f"{key}={spell(new)}" for key, (_, new) in found.items() if key.startswith(prefixes))
