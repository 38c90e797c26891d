"""Play the matches that show the built-in players' strength, and print the table of docs/players.md.

The first player takes every seat in turn on each deal. Its wins come with a 95% interval, with the deal as the unit.
No fit has seen these deals, or the naive player.
"""

import multiprocessing
from functools import cache
from statistics import fmean, stdev

import click

from chronosim import Rules, load_rules
from chronosim.bots.players import NODES
from chronosim.inputs import read_plugin
from chronosim.strategies.playing import play
from chronosim.strategies.registry import Registry
from chronosim.studies import registry_for
from chronosim.studies.plan import deal_seed

NAIVE = "thrifty:caution=0"
MATCHES = [  # the player, its rivals, the map, the games
    ("greedy", ["random"], "valley", 2000),
    ("greedy", [NAIVE], "valley", 1000),
    ("planner", [NAIVE], "valley", 400),
    ("planner", ["greedy"], "valley", 2000),
    ("planner", ["greedy"], "highlands", 1000),
    ("planner", ["greedy"], "lakes", 1000),
    ("planner", ["greedy"] * 3, "valley", 1000),
    (f"planner:nodes={4 * NODES}", ["planner"], "valley", 2000),
]


@cache
def setting(map_name: str) -> tuple[Rules, Registry]:
    return load_rules(None, {"map": map_name}), registry_for([read_plugin("thrifty")])


def play_deal(table: list[str], map_name: str, seed: int) -> tuple[float, float, float]:
    """The first player's share of the wins, its écus, and its rivals' écus."""
    rules, registry = setting(map_name)
    games = []
    for seat in range(len(table)):
        ecus = play(rules, [registry.factory(table[other - seat])() for other in range(len(table))], seed).ecus
        win = (ecus[seat] == max(ecus)) / ecus.count(max(ecus))
        games.append((win, ecus[seat], (sum(ecus) - ecus[seat]) / (len(table) - 1)))
    wins, own, rivals = map(fmean, zip(*games, strict=True))
    return wins, own, rivals


@click.command(help=__doc__)
@click.option("--seed", default=1, show_default=True)
def main(seed: int) -> None:
    click.echo("| player | against | map | games | wins | écus |\n| --- | --- | --- | ---: | ---: | ---: |")
    with multiprocessing.get_context("spawn").Pool() as pool:
        for player, rivals, map_name, games in MATCHES:
            table = [player, *rivals]
            deals = [(table, map_name, deal_seed(seed, len(table), deal)) for deal in range(games // len(table))]
            wins, own, theirs = zip(*pool.starmap(play_deal, deals, chunksize=5), strict=True)
            against = f"`{rivals[0]}`" + f" ({len(rivals)} of them)" * (len(rivals) > 1)
            share = f"{fmean(wins):.1%} ± {196 * stdev(wins) / len(wins) ** 0.5:.1f}"
            share = "every game" if min(wins) == 1 else share  # no scatter, and so no interval from it
            ecus = f"{fmean(own):.1f} to {fmean(theirs):.1f}"
            click.echo(f"| `{player}` | {against} | {map_name} | {games:,} | {share} | {ecus} |")


if __name__ == "__main__":
    main()
