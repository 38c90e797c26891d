"""Fit a built-in player's weights by self-play, and write them to weights.json.

The method is SPSA. Each sample moves every weight of the player's own entry up or down at random, plays that player
and its mirror image on one deal, and steps towards the richer of the two. They meet each other, or planners if they
are a style. Maps and player counts take turns. Its seeds lie above 2**60, where no run's do, so the ladder measures on
deals that the fitting never saw. Planners get half their usual budget, to save time.
"""

import json
import multiprocessing
import random
from dataclasses import asdict
from functools import cache
from pathlib import Path
from statistics import fmean

import click
from tqdm import tqdm

from chronosim import Rules, load_rules
from chronosim.bots.players import BUILT_IN, Fitted, Greedy, Planner
from chronosim.bots.weights import Weights, fitted
from chronosim.engine import Log
from chronosim.rules import BUILT_IN_MAPS
from chronosim.strategies import play

FILE = Path(__file__).parent.parent / "chronosim/bots/weights.json"
PLAYERS = {player.name: player for player in BUILT_IN if issubclass(player, Fitted)}
COUNTS = (2, 4, 3, 2, 4, 2, 4, 3, 2, 4, 5)
# Reason seldom pays under the published rules, so its weights are learnt mostly where ruins score.
READINGS = (False, False, False, True)
BATCH = 32
SEARCH_NODES = 2500
CHANCES = {"fade", "hold_tied", "hold_lead", "hold_safe", "catch_up", "third", "ruin"}
SIGNED = {"together", "on_faith", "on_reason", "exchange", "leader", "love_might", "love_faith", "love_reason"}
# Set by judgement: a margin in écus, after one search, can't show what they are for.
KEPT = {"poor_hand", "leader", "hope", "love_join", "love_ruin", "love_demolition"}
# One move at a time can't prepare Reason, and a guildmaster that is free to leave it does.
CHARACTER = {"greedy": {"vacant"}, "guildmaster": {"love_reason", "love_faith", "third", "vacant"}}
# A style is scored on its margin plus this much for each unit of a column of its turns, so that it stays itself.
CALLINGS = {
    "warlord": ("income_might", 0.5),
    "abbot": ("income_faith", 0.5),
    "guildmaster": ("income_reason", 0.3),
    "saboteur": ("taken", 0.2),
}


@cache
def rules_on(map_name: str, ruins_score: bool) -> Rules:
    return load_rules(None, {"map": map_name, "readings.ruins_score": ruins_score})


def bounded(key: str, value: float) -> float:
    return max(-1024 if key in SIGNED else 0, min(255 if key in CHANCES else 4096, value))


def scores(name: str, table: list[Fitted], sample: int) -> list[float]:
    """By seat, its écus and what its calling adds."""
    log = Log()
    rules = rules_on(
        list(BUILT_IN_MAPS)[sample % len(BUILT_IN_MAPS)], name == "planner" and READINGS[sample % len(READINGS)]
    )
    points = [float(ecus) for ecus in play(rules, table, 2**60 + sample, log).ecus]
    if name in CALLINGS:
        column, liking = CALLINGS[name]
        rows = log.columns("turns")
        for seat, player in enumerate(table):
            points[seat] += liking * int(rows[column][rows["seat"] == seat].sum()) * (player.name == name)
    return points


def duel(name: str, sample: int, sides: list[dict[str, int]]) -> float:
    """How much better the first set of weights scores than the second, in écus a game."""
    players = COUNTS[sample % len(COUNTS)]

    def player(side: int) -> Fitted:
        made = Greedy() if name == "greedy" else PLAYERS[name](nodes=SEARCH_NODES)  # type: ignore[call-arg]
        made.weights = Weights(**sides[side])
        return made

    lead = 0.0
    for swap in (0, 1):
        if name in CALLINGS:
            seat = sample // len(COUNTS) % players
            points = scores(
                name, [player(swap) if at == seat else Planner(SEARCH_NODES) for at in range(players)], sample
            )
            lead += (points.pop(seat) - fmean(points)) * (-1) ** swap / 2
        else:
            points = scores(name, [player((seat + swap) % 2) for seat in range(players)], sample)
            lead += sum(point * (-1) ** (seat + swap) for seat, point in enumerate(points)) / players
    return lead


@click.command(help=__doc__)
@click.argument("name", type=click.Choice(list(PLAYERS)))
@click.option("--samples", default=8000, show_default=True, help="Two games each.")
@click.option("--seed", default=1, show_default=True)
@click.option("--rate", default=0.2, show_default=True, help="The step, times the square root of the samples.")
@click.option("--workers", type=int, help="By default, one for each core.")
def main(name: str, samples: int, seed: int, rate: float, workers: int | None) -> None:
    start = asdict(fitted(name))
    own = json.loads(FILE.read_text(encoding="utf-8"))[name]
    held = KEPT | CHARACTER.get(name, set())
    free = [key for key in own if key not in held and (name in CALLINGS or not key.startswith("love_"))]
    reach = {key: 2 + abs(start[key]) / 2 if key == "fade" else 16 + abs(start[key]) / 4 for key in free}
    now = {key: float(start[key]) for key in free}
    dice = random.Random(seed)
    path = []

    def moved(signs: dict[str, int], way: int) -> dict[str, int]:
        return start | {key: round(bounded(key, now[key] + way * signs[key] * reach[key])) for key in free}

    with multiprocessing.get_context("spawn").Pool(workers) as pool:
        for first in tqdm(range(0, samples, BATCH), unit_scale=BATCH, unit="sample", mininterval=5):
            moves = [{key: dice.choice((-1, 1)) for key in free} for _ in range(BATCH)]
            tasks = [(name, seed * 10**7 + first + n, [moved(s, 1), moved(s, -1)]) for n, s in enumerate(moves)]
            step = rate / samples**0.5 * (1.6 - 1.4 * first / samples)
            for signs, lead in zip(moves, pool.starmap(duel, tasks, chunksize=2), strict=True):
                for key in free:
                    now[key] = bounded(key, now[key] + step * max(-20, min(20, lead)) * signs[key] * reach[key])
            path.append(dict(now))

    now = {key: fmean(point[key] for point in path[len(path) // 2 :]) for key in free}  # steadier than the last point
    entries = json.loads(FILE.read_text(encoding="utf-8"))
    entries[name] |= {key: round(value) for key, value in now.items()}
    FILE.write_text(json.dumps(entries, indent=2) + "\n", encoding="utf-8")
    click.echo(", ".join(f"{key} {start[key]} -> {round(now[key])}" for key in free))


if __name__ == "__main__":
    main()
