"""The moments of a game as frames: all that a replay's text, its page and the table show of them."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from chronosim.engine import Action, Game, Moment
from chronosim.rules import COLOURS, ERAS, KINDS, SIDES, SYMBOLS, Rules

Frame = dict[str, Any]

SIDE_OF = dict(zip(KINDS, SIDES, strict=True))
COLOUR_OF = {kind: COLOURS[index // 3] for index, kind in enumerate(KINDS)}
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


class Area(NamedTuple):
    """A square of cells. Boards, columns and rows count from 0."""

    board: int
    column: int
    row: int
    side: int


def legend_of(rules: Rules) -> dict[str, str]:
    """The name of what each symbol of a map stands for. The further terrains come last."""
    return SYMBOLS | {terrain.symbol: name for name, terrain in rules.terrain.items()}


def frame_of(moments: Sequence[Moment]) -> Frame:
    """How things stand at the last moment, with the events since the first. Each action is an event too."""
    first, last = moments[0].game, moments[-1].game
    position, events = last.position(), []
    for before, after in pairwise(moments):
        area = after.action and area_of(after.action, after.game, before.game)
        events.append(("action", sentence(before.game.actor, after.action), area))
        events += [(event.what, event.text, _area(event.era, event.at, event.size)) for event in after.events]
    return {key: position.get(key) for key in ("ecus", "pawns", "market", "order")} | {
        "turn": (first.round, first.seat),
        "events": events,
        "hands": moments[-1].hands,
        "incomes": list(zip(*map(last.income, ERAS), strict=True)),  # by seat, and then by board
        "tiles": {
            tile["era"] + tile["at"]: tile | {"area": _area(tile["era"], tile["at"], SIDE_OF[tile["kind"]])}
            for tile in position["buildings"]
        },
    }


def frames_of(moments: Sequence[Moment]) -> list[Frame]:
    """A frame for each moment. To keep a page small, each holds only what has changed, with None for what has gone."""
    frames = [{"tiles": {}}, *map(frame_of, pairwise([moments[0], *moments]))]
    return [_changes(old, new) | {"tiles": _changes(old["tiles"], new["tiles"])} for old, new in pairwise(frames)]


def sentence(seat: int, action: Action | None) -> str:
    """An action in plain words. The first moment of a game has no action."""
    if action is None:
        return "The cards are dealt."
    text = WORDS[action.verb].format(*(NAMED.get(word, word) for word in str(action).split()))
    if action.cards and action.kind:
        text += f", with {action.cards} for the surcharge"
    elif action.cards and action.verb == "end":
        text += f", keeping {action.cards}"
    return f"Seat {seat} {text}."


def area_of(action: Action, *games: Game) -> Area | None:
    """The square that an action names, if any. It is as large as its kind, or as a tile there in one of the games."""
    tiles = (tile for game in games if action.at for tile in game.position()["buildings"])
    kinds = (tile["kind"] for tile in tiles if (tile["era"], tile["at"]) == (action.era, action.at))
    return _area(action.era, action.at, SIDE_OF[action.kind or next(kinds, "hamlet")])


@cache
def _area(era: str | None, at: str | None, side: int) -> Area | None:
    return Area(ERAS.index(era), ord(at[0]) - ord("a"), int(at[1:]) - 1, side) if era and at else None


def _changes(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    return {key: new.get(key) for key in old | new if new.get(key) != old.get(key)}
