"""A record as the steps that are shown: each action in words, and the game as it left it."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from chronosim.engine import Event, Moment
from chronosim.rules import COLOURS, ERAS, KINDS

WORDS = {
    "exchange": "exchanges {1}",
    "swap": "takes {1} from the market for {2}",
    "travel": "travels from {1} to {2}",
    "build": "builds {2} at {3} on {1}",
    "upgrade": "upgrades to {2} at {3} on {1}",
    "demolish": "demolishes the building at {2} on {1}",
    "populate": "puts a cube on the civil building at {1} on Reason",
    "renovate": "puts a cube on the ruin at {1} on Reason",
    "choose": "chooses that the building at {2} on {1} gives way",
    "shrink": "puts the smaller tile at {2} on {1}",
    "end": "ends the turn",
}
NAMED = {era: era.title() for era in ERAS} | {kind: f"{'an' if kind == 'abbey' else 'a'} {kind}" for kind in KINDS}


@dataclass(frozen=True)
class Step:
    """An action, and the game as it stood afterwards. The first step is the deal, and has no action."""

    round: int
    seat: int  # whose turn it was
    actor: int
    action: str
    events: list[Event]
    position: dict[str, Any]
    incomes: list[list[int]]  # by seat, then by board

    def sentence(self) -> str:
        """The action in plain words."""
        words = self.action.split()
        if not words:
            return "The cards are dealt."
        text = WORDS[words[0]].format(*(NAMED.get(word, word) for word in words))
        if words[-1].startswith("+"):
            text += f", with {words[-1][1:]} for the surcharge"
        elif words[0] == "end" and words[1:]:
            text += f", keeping {words[1]}"
        return f"Seat {self.actor} {text}."


def steps_of(moments: list[Moment]) -> list[Step]:
    return [step_between(before, after) for before, after in pairwise([moments[0], *moments])]


def step_between(before: Moment, after: Moment) -> Step:
    was, game = before.game, after.game
    incomes = [list(by_board) for by_board in zip(*map(game.income, ERAS), strict=True)]
    position = game.position() | {"hands": after.hands}
    return Step(was.round, was.seat, was.actor, str(after.action or ""), after.events, position, incomes)


def cell_of(name: str) -> tuple[int, int]:
    """The column and row of a cell such as `c4`, from 0."""
    return ord(name[0]) - ord("a"), int(name[1:]) - 1


def shape_of(kind: str) -> tuple[str, int]:
    """The colour of a kind of tile, and its side in cells."""
    colour, size = divmod(KINDS.index(kind), 3)
    return COLOURS[colour], size + 1
