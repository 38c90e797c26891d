"""Whether new games would match those that a run holds, and what differs if they would not.

Further variants, player counts and games are no difference.
"""

from collections.abc import Iterator

import polars as pl

from chronosim.inputs import quote
from chronosim.rules import describe_differences
from chronosim.runs.fingerprint import CODE, build_fingerprint
from chronosim.runs.jobs import Order
from chronosim.runs.logs import log
from chronosim.runs.store.open import Run
from chronosim.runs.store.tables import Batch, terrains_of
from chronosim.runs.workers import Chunk, Workers
from chronosim.studies import Study

# The games played again for each table and player count: after a change of code, and for a plugin's sake.
SAMPLE_AFTER_CHANGE, SAMPLE_FOR_PLUGINS = 12, 4


def other_study(old: Study, new: Study) -> list[str]:
    return [*_other_keys(old, new), *_other_plugins(old, new)] or list(_other_variants(old, new))


def _other_keys(old: Study, new: Study) -> Iterator[str]:
    for key, was, now, is_allowed in [
        ("seed", old.seed, new.seed, False),
        ("learn", old.learn, new.learn, False),
        ("strategies", old.tables, new.tables, False),
        ("players", old.players, new.players, {*old.players} <= {*new.players}),
        ("games", old.games, new.games, old.games <= new.games),
    ]:
        if now != was and not is_allowed:
            yield f"{key} = {quote(now)} (was {quote(was)})"
    yield from describe_differences(old.rules, new.rules)


def _other_plugins(old: Study, new: Study) -> Iterator[str]:
    """Plugins are known by their contents, so that they may move. Further variants may bring their own."""
    for was in old.plugins:
        if all(each.differs_from(was) for each in new.plugins):
            helpers = " or a module that it imports" if was.helpers_sha256 else ""
            yield f"{was.path}{helpers} has changed, or is no longer given"
    if len(new.plugins) > len(old.plugins) and len(new.arms) == len(old.arms):
        yield "there is a further plugin"


def _other_variants(old: Study, new: Study) -> Iterator[str]:
    before, now = ({arm.label: arm.rules for arm in study.arms} for study in (old, new))
    for label, rules in before.items():
        if label in now:
            yield from (f"variant {quote(label)}: {line}" for line in describe_differences(rules, now[label]))
        else:
            yield f"the variant {quote(label)} is no longer given"
    for name in sorted({*terrains_of(new.arms)} - {*terrains_of(old.arms)}):
        yield f"the terrain {quote(name)} is new, and needs a column"
    if [label for label in now if label in before] != [label for label in before if label in now]:
        yield "the variants are in another order"


def other_games(run: Run, workers: Workers) -> list[str]:
    """Say what has changed, if a sample of the saved games now comes out differently."""
    plan, fingerprint = run.manifest.schedule, run.manifest.fingerprint
    other_code = fingerprint.get(CODE) != build_fingerprint()[CODE]
    if not (other_code or run.study.plugins or any(name.startswith("the module") for name in fingerprint)):
        return []
    size = len(plan.series) * (SAMPLE_AFTER_CHANGE if other_code else SAMPLE_FOR_PLUGINS)
    order = Order.of(run.folder, run.manifest, _actions_and_ecus)
    sample = {range(match.game, match.stop) for match in plan.sample(run.manifest.spans, size)}

    def play() -> dict[int, object]:
        return {each.games.start: each.value for each in workers.carry_out(Chunk(order, games) for games in sample)}

    now = play()
    game = next((game for game in sorted(now) if now[game] != _actions_and_ecus(run.game(game))), None)
    if game is None:
        if other_code:
            log.warning("%s has changed since the run began; %d of its games still come out the same", CODE, len(now))
    elif now == play():
        cause = CODE if other_code else "a file or a library that a plugin uses"
        return [f"game {game} now comes out differently, so {cause} has changed"]
    else:
        log.warning("a plugin plays the same deal differently each time, so the saved games can't be checked")
    return []


def _actions_and_ecus(batch: Batch) -> object:
    """What shows how a batch's first game went."""
    first = pl.col("game") == pl.min("game")
    return batch.actions.filter(first)["action"].to_list(), batch.results.filter(first)["ecus"].to_list()
