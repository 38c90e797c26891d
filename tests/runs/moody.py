"""A random player that the environment can slow down or break, while its file and its games stay the same."""

import ctypes
import itertools
import logging
import os
import sys
import time
from pathlib import Path

import chronosim

games = itertools.count(1)  # a counter that chronosim cannot put back between games


class Moody(chronosim.Strategy):
    name = "moody"

    def __init__(self, fault: str = "none"):
        self.fault = fault
        self.first = True

    def choose(self, view):
        if self.first and view.seat == 0 and not logging.root.manager.disable:  # as when a game is only checked
            logging.getLogger("moody").info("a game of %d begins", view.players)
            if next(games) > int(os.environ.get("MOODY_AFTER", 0)):
                dawdle()
        self.first = False
        if self.fault != "none" and view.seat == 1 and view.position()["hands"][1].count("M") >= 3:
            return misbehave(self.fault)
        return view.rng.choice(view.legal_actions())


def dawdle():
    if marks := os.environ.get("MOODY_MARKS"):
        Path(marks, str(os.getpid())).touch()
    time.sleep(float(os.environ.get("MOODY_SLEEP", 0)))
    if os.environ.get("MOODY_STUCK"):
        misbehave("spin")
    while os.path.exists(os.environ.get("MOODY_GATE", "")):  # noqa: PTH110
        time.sleep(0.02)


def misbehave(fault):
    match fault:
        case "raise":
            raise ValueError("too many swords")
        case "illegal":
            return "travel might might"
        case "exit":
            sys.exit(0)
        case "interrupt":
            raise KeyboardInterrupt
        case "vanish":
            os._exit(0)
        case "crash":
            ctypes.string_at(0)
        case "kill":
            os.kill(os.getpid(), 9)
        case "spin":
            sum(range(10**15))  # in C, where no other thread of this process can run
    return None
