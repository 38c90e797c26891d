"""Time the environment beside PettingZoo's own chess and Go, in steps for each second of CPU."""

import argparse
import random
import time
from collections.abc import Callable
from statistics import median
from typing import Any

import numpy as np
import pettingzoo

import chronosim.env


def pace(table: Any, seconds: float) -> float:
    """Observe, pick a legal action at random and step, as PettingZoo's performance_benchmark does."""
    dice, steps, start = random.Random(1), 0, time.process_time()
    table.reset(seed=1)
    while time.process_time() - start < seconds:
        for _ in range(50):
            seen, _, ended, cut, _ = table.last()
            if ended or cut:
                table.reset()
            else:
                table.step(dice.choice(np.flatnonzero(seen["action_mask"] != 0)))
                steps += 1
    return steps / (time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=1, help="for each of five turns that each one gets")
    seconds = parser.parse_args().seconds
    makers: dict[str, Callable[[], Any]] = {
        "chronosim, 2 players": lambda: chronosim.env.env(2),
        "chronosim, 4 players": lambda: chronosim.env.env(4),
        "chess_v6": lambda: pettingzoo.make("aec", "classic/chess-v6"),
        "go_v6": lambda: pettingzoo.make("aec", "classic/go-v6"),
    }
    tables = {name: make() for name, make in makers.items()}
    turns = [{name: pace(table, seconds) for name, table in tables.items()} for _ in range(5)]
    for name in tables:
        paces = [turn[name] for turn in turns]
        print(f"{name:22} {median(paces):8,.0f} steps/s  ({min(paces):,.0f} to {max(paces):,.0f})")


if __name__ == "__main__":
    main()
