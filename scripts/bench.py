"""Measure chronosim's speed beside its peers, in one run, and print the table of docs/benchmarks.md.

Each pair takes turns, so that a change in the machine's load meets both, and the range over the rounds is shown.
Rates are per second of CPU time, which counts a command's workers and its start-up. Run it on an idle Linux or macOS.
"""

import os
import platform
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from typing import Any, NamedTuple

import catanatron
import click
import polars as pl
import pyspiel
from catanatron.players.search import VictoryPointPlayer

import chronosim
from chronosim.bots.players import Greedy
from chronosim.engine import COMPILED, Log
from chronosim.runs import tabulate
from chronosim.runs.store.tables import as_parquet
from chronosim.strategies import play
from chronosim.studies import Plan

LOOP_SECONDS = 3
CATAN_GAMES = 50  # in each round; its pace varies almost threefold from game to game


class Cost(NamedTuple):
    wall: float
    cpu: float


class Pace(NamedTuple):
    games: float
    decisions: float
    wall: float


def command(*words: object, python: str = sys.executable) -> Cost:
    before, began = os.times(), time.perf_counter()
    subprocess.run([python, "-P", "-m", "chronosim", *map(str, words)], check=True, stdout=subprocess.DEVNULL)
    after = os.times()
    return Cost(time.perf_counter() - began, sum(after[2:4]) - sum(before[2:4]))


def run(strategy: str, games: int, workers: int = 1, python: str = sys.executable) -> Pace:
    with tempfile.TemporaryDirectory() as out:
        flags = ["--strategy", strategy, "--players", 4, "--games", games, "--workers", workers, "--out", out]
        cost = command("run", *flags, "--no-report", "--quiet", python=python)
        decisions = chronosim.open_run(out).actions.select(pl.len()).collect().item()
    return Pace(games / cost.cpu, decisions / cost.cpu, cost.wall)


def study_seconds(python: str = sys.executable) -> float:
    with tempfile.TemporaryDirectory() as out:
        return command("run", "surcharges", "--workers", 2, "--quiet", "--out", out, python=python).wall


def catan(player: Any, round_: int) -> float:
    began, decisions = time.process_time(), 0
    for seed in range(round_ * CATAN_GAMES, (round_ + 1) * CATAN_GAMES):
        game = catanatron.Game([player(colour) for colour in catanatron.Color], seed=seed + 1)
        game.play()
        decisions += len(game.state.actions)
    return decisions / (time.process_time() - began)


def khronos_loop() -> float:
    rules, began, seed, moves = chronosim.load_rules(), time.process_time(), 0, 0
    while time.process_time() - began < LOOP_SECONDS:
        seed += 1
        game = chronosim.Game(rules, 4, seed)
        while not game.over:
            game.apply(random.choice(game.legal_actions()))
            moves += 1
    return moves / (time.process_time() - began)


def go_loop() -> float:
    go, began, moves = pyspiel.load_game("go", {"board_size": 19}), time.process_time(), 0
    while time.process_time() - began < LOOP_SECONDS:
        state = go.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
            moves += 1
    return moves / (time.process_time() - began)


def logging_share(chunks: int = 6, games: int = 300) -> float:
    """The same greedy games, as a worker plays, logs and saves them, and bare."""
    plan = Plan.of(chronosim.load_study(players="4"))
    spent = {False: 0.0, True: 0.0}  # by whether the games are logged
    for chunk in range(chunks):
        log, matches = Log(), list(plan.matches(range(chunk * games, (chunk + 1) * games)))
        for number, match in enumerate(matches):
            for logs in (number % 2 == 1, number % 2 == 0):  # the second playing of a game finds the caches warm
                began = time.process_time()
                play(match.rules, [Greedy() for _ in match.seats], match.seed, log if logs else None)
                spent[logs] += time.process_time() - began
        began = time.process_time()
        with tempfile.TemporaryFile() as disk:
            disk.writelines(as_parquet(tabulate(log, matches)).values())
        spent[True] += time.process_time() - began
    return 1 - spent[False] / spent[True]


def machine_scaling() -> float:
    """What two processes of plain arithmetic do against one: the most that two workers could."""
    loop = [sys.executable, "-c", "for n in range(40_000_000): n * n"]
    walls = []
    for count in (1, 2):
        began = time.perf_counter()
        for process in [subprocess.Popen(loop) for _ in range(count)]:
            process.wait()
        walls.append(time.perf_counter() - began)
    return 2 * walls[0] / walls[1]


def row(what: str, measured: str, ratio: str = "") -> None:
    print(f"| {what} | {measured} | {ratio} |", flush=True)


def span(values: Iterable[float], digits: int = 0) -> str:
    ordered = sorted(values)
    return " to ".join(dict.fromkeys(f"{end:,.{digits}f}" for end in (ordered[0], ordered[-1])))


def beside_catan(player: Any, games: dict[str, int], rounds: int) -> None:
    turns = [({name: run(name, count) for name, count in games.items()}, catan(player, n)) for n in range(rounds)]
    row(f"Catanatron, four `{player.__name__}`s", f"{span(peer for _, peer in turns)} decisions/s")
    for name in games:
        paces = [ours[name] for ours, _ in turns]
        rate = span((pace.games for pace in paces), digits=int(paces[0].games < 100))
        ratios = [ours[name].decisions / peer for ours, peer in turns]
        ratio = span(ratios, digits=1 if ratios[0] > 0.1 else 2)
        row(f"`run`, `{name}`", f"{rate} games/s, {span(pace.decisions for pace in paces)} decisions/s", ratio)


def beside_release(python: str, games: dict[str, int], rounds: int) -> None:
    for name, count in games.items():
        turns = [(run(name, count), run(name, count, python=python)) for _ in range(rounds)]
        rates = [span((pace.games for pace in side), 1) for side in zip(*turns, strict=True)]
        ratio = span((ours.games / theirs.games for ours, theirs in turns), 2)
        row(f"`run`, `{name}`", f"{rates[0]} games/s, and {rates[1]} in the release", ratio)
    ours, theirs = study_seconds(), study_seconds(python)
    times = f"{ours:.0f} s, and {theirs:.0f} s in the release"
    row("`run surcharges`, 2 workers", times, f"{ours / theirs:.2f} of its time")


def whole_commands() -> None:
    row("`chronosim --help`", f"{span((command('--help').wall for _ in range(9)), 2)} s")
    row("`run surcharges`, 2 workers, reported", f"{study_seconds():.0f} s")
    row("`check ci`, 2 workers", f"{command('check', 'ci', '--workers', 2, '--quiet').wall:.0f} s")
    with tempfile.TemporaryDirectory() as out:
        command("run", "--strategy", "random", "--games", 25_000, "--no-report", "--quiet", "--out", out)
        row("`report`, 100,000 games", f"{command('report', out).wall:.0f} s")


@click.command(help=__doc__)
@click.option("--rounds", default=2, show_default=True)
@click.option("--release", metavar="PYTHON", help="The Python of an earlier release, to measure beside too.")
def main(rounds: int, release: str | None) -> None:
    if not COMPILED:
        raise click.ClickException("the core is not compiled")
    click.echo(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    row("4 players", "measured", "against the peer")
    row("---", "---", "---:")
    thinkers = {"greedy": 4000, "planner": 150, "master:effort=1": 500, "master": 100}
    if release:
        beside_release(release, thinkers, rounds)
    beside_catan(VictoryPointPlayer, thinkers | {"master:effort=3": 10}, rounds)
    beside_catan(catanatron.RandomPlayer, {"random": 25_000}, rounds)
    loops = [(khronos_loop(), go_loop()) for _ in range(rounds)]
    row("OpenSpiel, random Go 19 by 19", f"{span(go for _, go in loops)} moves/s")
    ratio = span((ours / go for ours, go in loops), 1)
    row("a Python loop of random actions", f"{span(ours for ours, _ in loops)} moves/s", ratio)
    gain = run("greedy", 4000).wall / run("greedy", 4000, workers=2).wall
    row("2 workers against 1", f"{gain:.2f} times as fast; two plain loops, {machine_scaling():.2f}")
    row("logging's share of a `greedy` run", f"{logging_share():.1%}")
    whole_commands()


if __name__ == "__main__":
    main()
