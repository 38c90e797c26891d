"""Measure the review on fresh games of master at 2 to 5 players: do its chances come true, and does it find blunders?

A blunder is one turn of one seat played at random. It is found if the review ranks it as that seat's costliest turn.
What the review says that it cost is checked by playing the game out after it, and after the better turn.
"""

import random
import time
from collections.abc import Iterator
from itertools import pairwise
from statistics import fmean, stdev

import click
import numpy as np

from chronosim import Action, Game, View, load_rules, strategy
from chronosim.engine import Moment, play_back, record_of
from chronosim.play.advice import worth
from chronosim.play.review import JudgedTurn, judge_turn, turn_ends

PLAYER = "master:effort=1"
EDGES = (0, 0.05, 0.2, 0.4, 0.6, 0.8, 0.95, 1.001)
PLAYOUTS = 6


def play_on(game: Game, seed: int, blunder: tuple[int, int] | None = None) -> Iterator[list[float]]:
    """Play to the end, and give the chances after each turn but the last. `blunder` is a round and a seat."""
    seats = [(strategy(PLAYER), View(game, seat, seed)) for seat in range(game.players)]
    while not game.over:
        player, view = seats[game.actor]
        astray = (game.round, game.seat) == blunder and game.actor == game.seat
        action = Action(str(view.rng.choice(game.legal_actions()) if astray else player.choose(view)))
        chances = worth(game, action).chances if action.verb == "end" else None
        game.apply(action)
        if chances and not game.over:
            yield chances


def share(game: Game, seat: int) -> float:
    return (seat in game.winners) / len(game.winners)


def points(values: list[float]) -> str:
    return f"{100 * fmean(values):.1f} ± {196 * stdev(values) / len(values) ** 0.5:.1f} points"


def calibrate(games: int, seed: int) -> None:
    """Each error is taken over whole games, since the turns of a game share its result."""
    sums = np.zeros((games, len(EDGES) - 1, 3))
    for number in range(games):
        game = Game(load_rules(), 2 + number % 4, seed + number)
        for chances in list(play_on(game, seed + number)):
            for seat, chance in enumerate(chances):
                sums[number, np.searchsorted(EDGES, chance, side="right") - 1] += (1, chance, share(game, seat))
    print(f"{games} games\n  chance said   estimates   mean   won (95% interval)")
    for (low, high), each in zip(pairwise(EDGES), sums.transpose(1, 2, 0), strict=True):
        count, said, won = each.sum(axis=1)
        error = 1.96 * np.sqrt(((each[2] - each[1] - (won - said) / count * each[0]) ** 2).sum()) / count
        print(f"  {low:4.0%} to {high:4.0%} {count:10,.0f} {said / count:7.1%} {won / count:6.1%} ± {error:.1%}")


def wins_after(moment: Moment, seat: int, seed: int) -> float:
    games = [View(moment.game, seat, seed + sample).sample() for sample in range(PLAYOUTS)]
    for game in games:
        list(play_on(game, seed))
    return fmean(share(game, seat) for game in games)


def plant_blunders(games: int, seed: int) -> None:
    ranks, others, said, seen = [], [], [], []
    planted: list[JudgedTurn] = []
    for number in range(seed, seed + games):
        dice, game = random.Random(number), Game(load_rules(), 2 + number % 4, number)
        round_, seat = dice.randint(1, game.rules.rounds), dice.randrange(game.players)
        list(play_on(game, number, (round_, seat)))
        moments = play_back(record_of(game))
        own = [turn for turn in pairwise([0, *turn_ends(moments)]) if moments[turn[0]].game.seat == seat]
        turns = [judge_turn(moments, *turn) for turn in own]
        planted.append(blunder := turns.pop(round_ - 1))
        ranks.append(1 + sum(turn.worst.cost >= blunder.worst.cost for turn in turns))
        others += [turn.loss for turn in turns]
        if not blunder.worst.then:  # a better turn that draws is shown with one hand only
            said.append(blunder.worst.loss)
            better, played = blunder.worst.better[-1], moments[blunder.worst.end]
            seen.append(wins_after(better, seat, number) - wins_after(played, seat, number))
    print(f"{games} blunders: {ranks.count(1)} ranked first, {sum(rank <= 3 for rank in ranks)} in the first three")
    print(f"  they cost {points([turn.loss for turn in planted])}, and the seat's other turns {points(others)}")
    print(f"  {len(said)} said to cost {points(said)} cost {points(seen)} in {PLAYOUTS} playouts of each turn")


@click.command(help=__doc__)
@click.option("--games", default=700, help="For the calibration.")
@click.option("--blunders", default=200)
@click.option("--seed", default=7_000_000)
def main(games: int, blunders: int, seed: int) -> None:
    calibrate(games, seed)
    plant_blunders(blunders, seed + games)
    print(f"{time.process_time():.0f} CPU-seconds")


if __name__ == "__main__":
    main()
