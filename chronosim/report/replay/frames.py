"""Steps as the data that board.js draws."""

from typing import Any

from chronosim.engine import Action
from chronosim.report.replay.steps import Step, cell_of, shape_of
from chronosim.rules import ERAS, KINDS, Rules

TERRAINS = (("forest", "f", "forest"), ("mountain", "m", "mountain"), ("river", "~", "river"))


def setting_of(rules: Rules, players: int) -> dict[str, Any]:
    """What stays the same through a game."""
    setup = rules.at(players)
    further = [(terrain.name, terrain.symbol, f"further{index}") for index, terrain in enumerate(setup.terrains)]
    return {
        "map": setup.rows,
        "terrains": [*TERRAINS, *further],
        "kinds": {kind: (*shape_of(kind), setup[f"buildings.{kind}.value"]) for kind in KINDS},
        "rounds": rules.rounds,
        "incomeRounds": rules.income_rounds,
    }


def changes_of(steps: list[Step], before: Step | None = None) -> list[dict[str, Any]]:
    """What each step changed, which keeps a page small."""
    return [_change(*pair) for pair in zip([before, *steps], steps, strict=False)]


def _change(before: Step | None, step: Step) -> dict[str, Any]:
    change: dict[str, Any] = {"text": step.sentence()}
    if before is None or not before.action or before.action.startswith("end"):
        change["turn"] = (step.round, step.seat)
    old = _standing(before) if before else {}
    change |= {key: value for key, value in _standing(step).items() if value != old.get(key)}
    stood, stands = before.position["buildings"] if before else [], step.position["buildings"]
    lists = {
        "gone": [f"{building['era']} {building['at']}" for building in stood if building not in stands],
        "new": [building for building in stands if building not in stood],
        "events": [(event.what, event.text, _area(event.era, event.at, event.size)) for event in step.events],
        "acted": _acted_on(Action(step.action), stands + stood) if step.action and "?" not in step.action else [],
    }
    return change | {key: value for key, value in lists.items() if value}


def _standing(step: Step) -> dict[str, Any]:
    pawns = [[ERAS.index(era) for era in eras] for eras in step.position["pawns"]]
    return {key: step.position.get(key) for key in ("ecus", "hands", "market", "order")} | {
        "pawns": pawns,
        "incomes": step.incomes,
    }


def _area(era: str | None, at: str | None, side: int) -> tuple[int, ...] | None:
    """A square to highlight: its board, column, row and side."""
    return (ERAS.index(era), *cell_of(at), side) if era and at else None


def _acted_on(action: Action, buildings: list[dict[str, Any]]) -> list[tuple[int, ...]]:
    """The square that the action's own words name."""
    there = (building["kind"] for building in buildings if (building["era"], building["at"]) == (action.era, action.at))
    area = _area(action.era, action.at, shape_of(action.kind or next(there, "hamlet"))[1])
    return [area] if area else []
