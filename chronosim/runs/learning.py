"""Deciding which variants the player must first learn, and noting whether it can respond to each one's rules."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from hashlib import sha256
from typing import NamedTuple

import polars as pl

from chronosim.inputs import spell
from chronosim.outputs import write_file
from chronosim.rules import HOOKS, differences, published, with_overrides
from chronosim.runs.errors import GameFailed, Unrepeatable
from chronosim.runs.logs import log
from chronosim.runs.store.folder import Folder
from chronosim.runs.store.manifest import Response, model_path
from chronosim.runs.store.tables import Batch
from chronosim.runs.workers import Request, Workers
from chronosim.studies import Arm, Study, deals_for, learners, searchers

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
        changes = differences(published(), arm.rules)
        if lesson := {key: changes[key] for key in changes if study.learn or key.startswith(("house.", "reward."))}:
            groups.setdefault(spell(lesson), []).append(arm)
    for arms in groups.values():
        if any(arm.label not in folder.manifest.responses for arm in arms):
            _prepare(arms, folder, workers, None if study.learn is False else teach)


def _prepare(arms: Sequence[Arm], folder: Folder, workers: Workers, teach: Teacher | None) -> None:
    study, responses, models = folder.manifest.study, dict(folder.manifest.responses), dict(folder.manifest.models)
    can_learn, stakes = learners(study), cache(partial(_pilot, arms[0], study, workers))

    @cache
    def sees_the_rule(strategies: tuple[str, ...]) -> bool:
        """A model of the user's is taken to know it."""
        players = searchers(strategies, study)
        if any("model" in each.texts for each in players):
            return True
        return bool(players) and _is_seen(replace(arms[0], strategies=(players[0].spec,)), stakes, study, workers)

    pupils = [arm for arm in arms if can_learn & {*arm.strategies}]
    for arm in (arm for arm in arms if arm.label not in responses):
        decided = next((each.label for each in pupils if each.label in responses), None)
        if arm in pupils and decided:
            response = responses[decided]
            if decided in models:
                models[arm.label] = models[decided]
        elif not (arm in pupils and teach and (study.learn or any(stakes() or ()))):
            response = Response.WEIGHED if sees_the_rule(arm.strategies) else Response.BLIND
        elif model := teach(arm):
            response, models[arm.label] = Response.LEARNED, sha256(model).hexdigest()
            write_file(model_path(folder.path, models[arm.label]), model)
        else:
            learned = tuple(spec for spec in arm.strategies if spec in can_learn)
            response = Response.WEIGHED if sees_the_rule(learned) else Response.LEARNED_NOTHING
        responses[arm.label] = response
    folder.note(responses=responses, models=models)


def _is_seen(arm: Arm, stakes: Callable[[], Stakes | None], study: Study, workers: Workers) -> bool:
    """Whether all that matters in the house rules and rewards happens within a turn, where a search sees it.

    A rule that says who may win is also seen if it makes the players change most of their games.
    """
    hooks = {hook for rule in arm.rules.house_rules() for hook in HOOKS if getattr(rule, hook, None)}
    pays_in_the_turn = not hooks or bool(hooks & {"after_action", "after_turn"})
    if pays_in_the_turn and "winners" not in hooks:
        return True
    found = stakes()
    if found and not found.wins and (pays_in_the_turn or not found.ecus):
        return True
    if not found or "winners" not in hooks:
        return False
    plain = with_overrides(arm.rules, {f"house.{name}": False for name in arm.rules.house})
    request = Request([arm, replace(arm, label="", rules=plain)], max(study.players), range(PILOT_GAMES // 2))
    deals = pl.concat(workers.play([request], _actions_by_deal))
    return deals["action"].n_unique() >= 0.75 * len(deals)  # each deal is there twice


def _actions_by_deal(batch: Batch) -> pl.DataFrame:
    return batch.actions.group_by("variant", "deal").agg(pl.col("action").str.join())


def _pilot(arm: Arm, study: Study, workers: Workers) -> Stakes | None:
    """None if a pilot game fails. The run's own games will show that failure, if they meet it."""
    players = max(study.players)
    request = Request([replace(arm, strategies=PILOTS)], players, range(deals_for(PILOT_GAMES, PILOTS, players)))
    try:
        games = pl.concat(workers.play([request], _by_game))
    except Unrepeatable:
        raise
    except GameFailed as failure:
        log.warning("no player will learn %s, since a pilot %s", spell(arm.label), str(failure).partition("\n")[0])
        return None
    gap, most, upsets = games.drop("game").sum().row(0)
    return Stakes(gap >= SIZEABLE * max(1, most), upsets >= SIZEABLE * len(games))


def _by_game(batch: Batch) -> pl.DataFrame:
    """A payment that every seat gets alike moves nothing, so the gap between the seats is what counts."""
    ecus, paid = pl.col("ecus"), pl.sum_horizontal(pl.col("^(house|reward)_ecus$"))
    upset = ((pl.col("win") > 0) & (ecus < ecus.max())).any()
    return batch.results.group_by("game").agg(gap=paid.max() - paid.min(), most=ecus.max(), upset=upset)
