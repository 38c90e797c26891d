"""Deciding which variants the player must first learn, and noting whether it can respond to each one's rules."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from hashlib import sha256
from typing import NamedTuple

import polars as pl

from chronosim.inputs import BUILT_IN_ORIGIN, spell
from chronosim.outputs import write_file
from chronosim.rules import HOOKS, Rules, differences, published, with_overrides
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

    def learns(spec: str) -> bool:
        return takes_a_model(registry.factory(spec))

    @cache
    def sees_the_rule(spec: str) -> bool:
        arm = replace(arms[0], strategies=(spec,))
        return _is_weighed(arm.rules, stakes) or (stakes() is not None and _plays_for_the_win(arm, study, workers))

    responses, models = dict(manifest.responses), dict(manifest.models)
    pupils = [arm for arm in arms if any(map(learns, arm.strategies))]
    is_undecided = pupils and not any(arm.label in responses for arm in pupils)
    if teach and is_undecided and (study.learn or any(stakes() or ())):
        pupil = pupils[0]
        if model := teach(pupil):
            models[pupil.label] = digest = sha256(model).hexdigest()
            with folder.writing():
                write_file(model_path(folder.path, digest), model)
            responses[pupil.label] = Response.LEARNED
        else:
            sees = sees_the_rule(next(filter(learns, pupil.strategies)))
            responses[pupil.label] = Response.WEIGHED if sees else Response.LEARNED_NOTHING
        log.info("%s: %s", pupil.label, "the learned model plays" if model else "learning gained nothing clear")
    for arm in (arm for arm in arms if arm.label not in responses):
        players = [registry.factory(spec) for spec in arm.strategies]
        searchers = [each for each in players if each.entry.origin == BUILT_IN_ORIGIN and each.entry.name != "random"]
        if arm in pupils and (like := next((each.label for each in pupils if each.label in responses), None)):
            responses[arm.label] = responses[like]
            if like in models:
                models[arm.label] = models[like]
        elif any("model" in each.texts for each in searchers) or (searchers and sees_the_rule(searchers[0].spec)):
            responses[arm.label] = Response.WEIGHED
        else:
            responses[arm.label] = Response.BLIND
    folder.begin(replace(manifest, responses=responses, models=models))


def _is_weighed(rules: Rules, stakes: Callable[[], Stakes | None]) -> bool:
    """Whether all that matters in the house rules and rewards happens within a turn, where a search sees it."""
    hooks = _hooks(rules)
    pays_in_the_turn = not hooks or bool(hooks & {"after_action", "after_turn"})
    if pays_in_the_turn and "winners" not in hooks:
        return True
    found = stakes()
    return found is not None and not found.wins and (pays_in_the_turn or not found.ecus)


def _plays_for_the_win(arm: Arm, study: Study, workers: Workers) -> bool:
    """Whether the players change most of their games under a rule that says who may win."""
    if "winners" not in _hooks(arm.rules):
        return False
    plain = with_overrides(arm.rules, {f"house.{name}": False for name in arm.rules.house})
    request = Request([arm, replace(arm, label="", rules=plain)], max(study.players), range(PILOT_GAMES // 2))
    deals: pl.DataFrame = pl.concat(rows for _, rows in workers.play([request], _actions_by_deal))
    return deals["action"].n_unique() >= 0.75 * len(deals)  # each deal is there twice


def _actions_by_deal(batch: Batch) -> pl.DataFrame:
    return batch.actions.group_by("variant", "deal").agg(pl.col("action").str.join())


def _hooks(rules: Rules) -> set[str]:
    return {hook for rule in rules.house_rules() for hook in HOOKS if getattr(rule, hook, None)}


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
