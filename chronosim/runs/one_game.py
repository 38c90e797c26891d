"""Playing a single game in this process, where a debugger can see it."""

import logging

from chronosim.inputs import InputError
from chronosim.runs.backends.worker import own_traceback
from chronosim.runs.errors import RunError
from chronosim.strategies import StrategyFailed, play
from chronosim.studies import Study, registry_for


def play_one_game(study: Study, seed: int, debug: bool) -> str:
    """Play the study's one game with its strategies in seat order, and say how it ended."""
    arm, players = study.arms[0], study.players[0]
    if len(study.arms) > 1 or len(study.players) > 1 or len(arm.strategies) not in (1, players):
        raise InputError(
            "--one-game needs one player count, no variants, and one --strategy for all seats or one for each, "
            "as in: --one-game 7 --players 2 --strategy greedy --strategy random"
        )
    logging.getLogger().setLevel(logging.INFO)  # as in a worker
    seats = (arm.strategies * players)[:players]
    registry = registry_for(study.plugins)
    try:
        game = play(arm.rules, [registry.factory(spec)() for spec in seats], seed)
    except StrategyFailed as failed:
        head = f'strategy "{seats[failed.seat]}" in seat {failed.seat} {failed.reason}'
        message = f"the game of seed {seed} failed: {head}\n{own_traceback(failed.__cause__)}".rstrip()
        if debug:
            import pdb

            print(message)
            pdb.post_mortem((failed.__cause__ or failed).__traceback__)
        raise RunError(message) from None
    return "\n".join(f"seat {seat}: {ecus} écus, {seats[seat]}" for seat, ecus in enumerate(game.ecus))
