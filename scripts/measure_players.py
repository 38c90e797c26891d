"""Play the matches that show the built-in players' strength, and print the table of docs/players.md.

The first player takes every seat in turn on each deal. Its wins come with a 95% interval, with the deal as the unit.
No fit has seen these deals, or the naive player. Name some players to play only their matches.
"""

import multiprocessing
from functools import cache
from statistics import fmean, stdev
from typing import Any, NamedTuple

import click

from chronosim import Rules, load_rules
from chronosim.inputs import read_plugin
from chronosim.strategies.playing import play
from chronosim.strategies.registry import Registry
from chronosim.studies import registry_for
from chronosim.studies.plan import deal_seed

NAIVE = "thrifty:caution=0"
SWAMP = {"terrain.swamp.symbol": "s", "terrain.swamp.surcharge": 2, "terrain.swamp.only": ["hamlet", "town", "city"]}
MARSHY_VALLEY = [row.replace("f", "s", 3) for row in load_rules().map.rows]
RULES: dict[str, dict[str, Any]] = {
    "published": {},
    "`highlands`": {"map": "highlands"},
    "`lakes`": {"map": "lakes"},
    "the market": {"market": True},
    "surcharges in écus": {"surcharge.currency": "ecus"},
    "rotating start": {"turn_order": "rotate"},
    "snake order": {"turn_order": "snake"},
    "poorest first": {"turn_order": "poorest_first"},
    "a swamp": SWAMP | {"map": MARSHY_VALLEY},
    "3 écus to renovate": {"bonus.renovate": 3},
    "income without pawns": {"income_needs_pawn": False},
    "`rio-grande`": {"deck": {"military": 18, "religious": 18, "civil": 19}, "readings.keep_cards": True},
}


class Match(NamedTuple):
    player: str
    rival: str
    games: int
    players: int = 2
    rules: str = "published"


MATCHES = [
    Match("greedy", "random", 2000),
    Match("greedy", NAIVE, 1000),
    Match("planner", NAIVE, 400),
    Match("planner", "greedy", 2000),
    Match("planner", "greedy", 1000, 4),
    Match("planner:nodes=20000", "planner", 2000),
    *(
        Match(master, "planner", games, players)
        for master, games in (("master:effort=1", 1000), ("master", 1000), ("master:effort=3", 400))
        for players in (2, 4)
    ),
    *(Match("master", "planner", 400, 2, rules) for rules in list(RULES)[1:]),
]


@cache
def setting(rules: str) -> tuple[Rules, Registry]:
    return load_rules(None, RULES[rules]), registry_for([read_plugin("thrifty")])


def play_deal(match: Match, seed: int) -> tuple[float, float, float]:
    """The player's share of the wins, its écus, and its rivals' écus."""
    rules, registry = setting(match.rules)
    games = []
    for own in range(match.players):
        seats = [registry.factory(match.player if seat == own else match.rival)() for seat in range(match.players)]
        game = play(rules, seats, seed)
        rivals = (sum(game.ecus) - game.ecus[own]) / (match.players - 1)
        games.append(((own in game.winners) / len(game.winners), game.ecus[own], rivals))
    wins, ecus, rivals = map(fmean, zip(*games, strict=True))
    return wins, ecus, rivals


@click.command(help=__doc__)
@click.argument("players", nargs=-1, type=click.Choice(list({match.player: None for match in MATCHES})))
@click.option("--seed", default=1, show_default=True)
def main(players: tuple[str, ...], seed: int) -> None:
    click.echo("| player | against | rules | games | wins | écus |\n| --- | --- | --- | ---: | ---: | ---: |")
    with multiprocessing.get_context("spawn").Pool() as pool:
        for match in (each for each in MATCHES if each.player in players or not players):
            deals = [(match, deal_seed(seed, match.players, deal)) for deal in range(match.games // match.players)]
            wins, own, theirs = zip(*pool.starmap(play_deal, deals, chunksize=2), strict=True)
            against = f"{match.players - 1} of " * (match.players > 2) + f"`{match.rival}`"
            share = f"{fmean(wins):.1%} ± {196 * stdev(wins) / len(wins) ** 0.5:.1f}"
            share = "every game" if min(wins) == 1 else share  # no scatter, and so no interval from it
            ecus = f"{fmean(own):.1f} to {fmean(theirs):.1f}"
            click.echo(f"| `{match.player}` | {against} | {match.rules} | {match.games:,} | {share} | {ecus} |")


if __name__ == "__main__":
    main()
