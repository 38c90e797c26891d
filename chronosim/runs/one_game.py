"""Playing a single game in this process, where a debugger can see it."""

import contextlib
import logging
import os
import signal
import sys
from collections.abc import Iterator

from chronosim.inputs import InputError
from chronosim.runs.backends.offspring import descendants, kill
from chronosim.runs.errors import GameFailed
from chronosim.runs.referee import Referee
from chronosim.studies import Study


def play_one_game(study: Study, seed: int, debug: bool) -> str:
    """Play the study's one game with its strategies in seat order, and say how it ended."""
    arm, players = study.arms[0], study.players[0]
    if len(study.arms) > 1 or len(study.players) > 1 or len(arm.strategies) not in (1, players):
        raise InputError(
            "--one-game needs one player count, no variants, and one --strategy for all seats or for each."
        )
    logging.getLogger().setLevel(logging.INFO)  # as in a worker
    if sys.platform != "win32":  # after importing polars, Ctrl-C no longer breaks a wait, such as for a child
        signal.siginterrupt(signal.SIGINT, True)
    seats = (arm.strategies * players)[:players]
    referee = Referee(study.plugins)
    try:
        with _as_in_a_worker():
            game = referee.play(arm.rules, seats, seed)
    except (Exception, KeyboardInterrupt) as error:
        failure = referee.failure(error)
        message = failure.message(f"the game of seed {seed}", seats)
        if debug:
            import pdb

            print(message)
            pdb.post_mortem((error.__cause__ or error).__traceback__)
        if isinstance(error, KeyboardInterrupt):  # the way to see where a game hangs
            raise KeyboardInterrupt(f"interrupted\n{failure.trace}".rstrip()) from None
        raise GameFailed(message) from None
    return "\n".join(f"seat {seat}: {ecus} écus, {seats[seat]}" for seat, ecus in enumerate(game.ecus))


@contextlib.contextmanager
def _as_in_a_worker() -> Iterator[None]:
    """All that a plugin prints goes to stderr, even from C code or a child, and its children end with the game."""
    stdout, before = os.dup(1), set(descendants(os.getpid()))
    os.dup2(2, 1)
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    finally:
        kill(set(descendants(os.getpid())) - before)
        os.dup2(stdout, 1)
        os.close(stdout)
