"""Play the matches that show the built-in players' strength, and print the tables of docs/players.md.

The first player takes every seat in turn on each deal. Its wins come with a 95% interval, with the deal as the unit.
No fit or training has seen these deals. Name some groups of matches to play only those.
"""

import json
import multiprocessing
import subprocess
from functools import cache
from statistics import fmean, stdev
from typing import Any, NamedTuple

import click

from chronosim import Game, Rules, View, load_rules, strategy
from chronosim.strategies import play
from chronosim.studies.plan import deal_seed

# It keeps a copy of the game in another installation, and plays every seat there but one.
OTHER_INSTALLATION = """
import json, sys, chronosim
rules = chronosim.load_rules()
for line in sys.stdin:
    spec, players, seed, own = json.loads(line)
    game = chronosim.Game(rules, players, seed)
    seats = [(chronosim.strategy(spec), chronosim.View(game, seat, seed)) for seat in range(players)]
    while not game.over:
        if game.actor == own:
            action = input()
        else:
            player, view = seats[game.actor]
            action = player.choose(view)
            print(action, flush=True)
        game.apply(action)
"""


def values(kinds: str, *numbers: int) -> str:
    return " ".join(f"buildings.{kind}.value={number}" for kind, number in zip(kinds.split(), numbers, strict=True))


# Training draws none of these numbers.
FAR_RULES = [
    *("bonus.faith=6", "bonus.faith=10", "bonus.faith=20", "bonus.might=6", "bonus.might=10"),
    *("bonus.might=15 bonus.faith=15", "bonus.renovate=10", "cost.travel=6", "cost.travel=10"),
    *("cost.travel=8 start_ecus=30", "start_ecus=25", "start_ecus=60", "start_ecus=200 cost.exchange=6"),
    *(values("keep castle", 3, 6), values("town city", 2, 7), values("chapel monastery abbey", 2, 3, 6)),
    *(values("hamlet town city", 2, 5, 8), "rounds=12 income_rounds=[4,8,12]"),
    *("rounds=15 income_rounds=[5,10,15]", "rounds=20 income_rounds=[4,8,12,16,20]"),
]
OTHER_RULES = ['map="highlands"', 'map="lakes"', "market=true", 'turn_order="snake"', "readings.keep_cards=true"]


class Match(NamedTuple):
    player: str
    rival: str
    games: int
    players: int = 2
    rules: str = ""


MATCHES = {
    "ladder": [
        Match("greedy", "random", 400),
        Match("planner", "greedy", 600),
        Match("planner", "greedy", 200, 4),
        Match("master:effort=1", "greedy", 1000),
        Match("master:effort=1", "planner", 600),
        Match("master", "master:effort=1", 600),
    ],
    "efforts": [Match("master:effort=3", "master", 600)],
    "other-rules": [Match("master:effort=1", "greedy", 200, 2, rules) for rules in OTHER_RULES],
    "far-rules": [Match("master:effort=1", "greedy", 200, 2, rules) for rules in FAR_RULES],
    "release": [
        Match("master:effort=1", "master:effort=1", 2000),
        Match("master", "master", 1200),
        Match("master", "master", 600, 4),
        *(Match(name, name, 200) for name in ("planner", "warlord", "abbot", "guildmaster", "saboteur")),
    ],
}


@cache
def rules_of(settings: str) -> Rules:
    return load_rules(None, {key: json.loads(value) for key, value in (each.split("=") for each in settings.split())})


@cache
def other_installation(python: str) -> Any:
    command = [python, "-I", "-c", OTHER_INSTALLATION]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def play_game(match: Match, seed: int, own: int, release: str | None) -> Game:
    if not release:
        seats = [strategy(match.player if seat == own else match.rival) for seat in range(match.players)]
        return play(rules_of(match.rules), seats, seed)
    game, other = Game(rules_of(""), match.players, seed), other_installation(release)
    player, view = strategy(match.player), View(game, own, seed)
    print(json.dumps([match.rival, match.players, seed, own]), file=other.stdin, flush=True)
    while not game.over:
        if game.actor == own:
            action = player.choose(view)
            print(action, file=other.stdin, flush=True)
        else:
            action = other.stdout.readline().strip()
        game.apply(action)
    return game


def play_deal(match: Match, seed: int, release: str | None) -> float:
    """Return the player's share of the wins."""
    games = [play_game(match, seed, own, release) for own in range(match.players)]
    return fmean((own in game.winners) / len(game.winners) for own, game in enumerate(games))


@click.command(help=__doc__)
@click.argument("groups", nargs=-1, type=click.Choice(list(MATCHES)))
@click.option("--release", metavar="PYTHON", help="The Python of an earlier release, whose players are then met too.")
@click.option("--seed", default=1, show_default=True)
def main(groups: tuple[str, ...], release: str | None, seed: int) -> None:
    if "release" in groups and not release:
        raise click.UsageError("the matches against a release need --release")
    with multiprocessing.get_context("spawn").Pool() as pool:
        for group in groups or [name for name in MATCHES if release or name != "release"]:
            click.echo(f"\n{group}\n\n| player | against | rules | games | wins |\n| --- | --- | --- | ---: | ---: |")
            for match in MATCHES[group]:
                seeds = [deal_seed(seed, match.players, deal) for deal in range(match.games // match.players)]
                python = release if group == "release" else None
                wins = pool.starmap(play_deal, [(match, each, python) for each in seeds], chunksize=2)
                rivals = f"{match.players - 1} of `{match.rival}`" if match.players > 2 else f"`{match.rival}`"
                share = f"{fmean(wins):.1%} ± {196 * stdev(wins) / len(wins) ** 0.5:.1f}"
                share = "every game" if min(wins) == 1 else share  # there is no scatter to make an interval from
                click.echo(f"| `{match.player}` | {rivals} | {match.rules} | {match.games:,} | {share} |")


if __name__ == "__main__":
    main()
