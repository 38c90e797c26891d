"""The moments of a game as the frames that board.js draws."""

from typing import Any

from chronosim.engine import Action, Game, Moment
from chronosim.rules import COLOURS, ERAS, KINDS, SIDES, Rules

TERRAINS = (("forest", "f", "forest"), ("mountain", "m", "mountain"), ("river", "~", "river"))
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


def setting_of(rules: Rules, players: int) -> dict[str, Any]:
    """What stays the same through a game. A terrain is its name, its symbol and its class in board.css."""
    setup = rules.at(players)
    further = [(terrain.name, terrain.symbol, f"further{index}") for index, terrain in enumerate(setup.terrains)]
    return {
        "map": setup.rows,
        "terrains": [*TERRAINS, *further],
        "kinds": {kind: (*shape_of(kind), setup[f"buildings.{kind}.value"]) for kind in KINDS},
        "rounds": rules.rounds,
        "incomeRounds": rules.income_rounds,
    }


def frames_of(moments: list[Moment]) -> list[dict[str, Any]]:
    """A frame for each moment. To keep a page small, all but the first hold only what has changed."""
    frames: list[dict[str, Any]] = []
    old: dict[str, Any] = {}
    for before, moment in zip([moments[0], *moments], moments, strict=False):
        now = _standing(moment)
        stood, stands = old.get("buildings", []), now["buildings"]
        frame = {key: value for key, value in now.items() if key != "buildings" and value != old.get(key)}
        frame["text"] = sentence(before.game.actor, moment.action)
        if not before.action or before.action.verb == "end":
            frame["turn"] = (before.game.round, before.game.seat)
        lists = {
            "gone": [f"{building['era']} {building['at']}" for building in stood if building not in stands],
            "new": [building for building in stands if building not in stood],
            "events": [(event.what, event.text, _area(event.era, event.at, event.size)) for event in moment.events],
            "acted": _acted_on(moment.action, stands + stood) if moment.action else [],
        }
        frames.append(frame | {key: value for key, value in lists.items() if value})
        old = now
    return frames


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


def incomes_of(game: Game) -> list[tuple[int, ...]]:
    """What the boards would pay now, by seat and then by board."""
    return list(zip(*map(game.income, ERAS), strict=True))


def cell_of(name: str) -> tuple[int, int]:
    """The column and row of a cell such as `c4`, from 0."""
    return ord(name[0]) - ord("a"), int(name[1:]) - 1


def shape_of(kind: str) -> tuple[str, int]:
    """The colour of a kind of tile, and its side in cells."""
    return COLOURS[KINDS.index(kind) // 3], SIDES[KINDS.index(kind)]


def _standing(moment: Moment) -> dict[str, Any]:
    position = moment.game.position()
    return {key: position.get(key) for key in ("buildings", "ecus", "market", "order")} | {
        "hands": moment.hands,
        "pawns": [[ERAS.index(era) for era in eras] for eras in position["pawns"]],
        "incomes": incomes_of(moment.game),
    }


def _area(era: str | None, at: str | None, side: int) -> tuple[int, ...] | None:
    """A square to outline: its board, column, row and side."""
    return (ERAS.index(era), *cell_of(at), side) if era and at else None


def _acted_on(action: Action, buildings: list[dict[str, Any]]) -> list[tuple[int, ...]]:
    """The square that the action's own words name, if they name one."""
    there = (building["kind"] for building in buildings if (building["era"], building["at"]) == (action.era, action.at))
    area = _area(action.era, action.at, shape_of(action.kind or next(there, "hamlet"))[1])
    return [area] if area else []
