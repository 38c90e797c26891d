"""Whether this build plays the games that a run holds, found by playing some of them again."""

import polars as pl

from chronosim.runs.fingerprint import CODE, build_fingerprint
from chronosim.runs.jobs import Order
from chronosim.runs.logs import log
from chronosim.runs.store.open import Run
from chronosim.runs.store.tables import Batch
from chronosim.runs.workers import Chunk, Workers

# The games played again for each table and player count: after a change of code, and for a plugin's sake.
SAMPLE_AFTER_CHANGE, SAMPLE_FOR_PLUGINS = 12, 4


def other_games(run: Run, workers: Workers) -> list[str]:
    """Say what has changed, if a sample of the saved games now comes out differently."""
    plan, fingerprint = run.manifest.schedule, run.manifest.fingerprint
    other_code = fingerprint.get(CODE) != build_fingerprint()[CODE]
    if not (other_code or run.study.plugins or any(name.startswith("the module") for name in fingerprint)):
        return []
    size = len(plan.series) * (SAMPLE_AFTER_CHANGE if other_code else SAMPLE_FOR_PLUGINS)
    stops = {match.game: match.stop for match in plan.sample(run.manifest.spans, size)}
    order = Order.of(run.folder, run.manifest, _course)

    def play() -> dict[int, object]:
        chunks = (Chunk(order, range(game, stop), game) for game, stop in stops.items())
        return {game: played.value for game, played in workers.carry_out(chunks)}

    now = play()
    game = next((game for game in sorted(now) if now[game] != _course(run.game(game))), None)
    if game is None:
        if other_code:
            log.warning("%s has changed since the run began; %d of its games still come out the same", CODE, len(now))
    elif now == play():
        cause = CODE if other_code else "a file or a library that a plugin uses"
        return [f"game {game} now comes out differently, so {cause} has changed"]
    else:
        log.warning("a plugin plays the same deal differently each time, so the saved games can't be checked")
    return []


def _course(batch: Batch) -> object:
    """The actions and the final écus of a batch's first game."""
    first = pl.col("game") == pl.min("game")
    return batch.actions.filter(first)["action"].to_list(), batch.results.filter(first)["ecus"].to_list()
