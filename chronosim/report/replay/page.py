"""A replay as one self-contained page."""

from pathlib import Path
from typing import Any

from chronosim.outputs import write_file
from chronosim.report.jinja import new_environment
from chronosim.report.replay.replay import Replay, replay_game
from chronosim.report.replay.steps import Step, cell_of, shape_of
from chronosim.rules import ERAS, KINDS, describe_differences, published
from chronosim.runs import Run


def write_replay(run: Run, game_number: int, path: Path) -> None:
    """Write the viewer for one game of a run."""
    write_file(path, replay_page(replay_game(run, game_number)))


def replay_page(replay: Replay) -> str:
    environment = new_environment()
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    data = {
        "map": replay.record.rules.map.rows,
        "kinds": {kind: (*shape_of(kind), getattr(replay.record.rules.buildings, kind).value) for kind in KINDS},
        "rounds": replay.record.rules.rounds,
        "incomeRounds": replay.record.rules.income_rounds,
        "steps": [_change(before, step) for before, step in zip([None, *replay.steps], replay.steps, strict=False)],
    }
    changes = describe_differences(published(), replay.record.rules)
    return environment.get_template("replay.html").render(replay=replay, changes=changes, eras=ERAS, data=data)


def _change(before: Step | None, step: Step) -> dict[str, Any]:
    """What a step changed, which keeps the page small. replay.js adds the steps up again."""
    change: dict[str, Any] = {"text": step.sentence()}
    if before is None or (before.round, before.seat) != (step.round, step.seat) or not before.action:
        change["turn"] = (step.round, step.seat)
    old, new = _standing(before), _standing(step)
    change |= {key: value for key, value in new.items() if value != old.get(key)}
    stood, stands = before.position["buildings"] if before else [], step.position["buildings"]
    lists = {
        "gone": [f"{building['era']} {building['at']}" for building in stood if building not in stands],
        "new": [building for building in stands if building not in stood],
        "events": [(event.what, event.text, _area(event.era, event.at, event.size)) for event in step.events],
        "acted": _acted_on(step, stands + stood),
    }
    return change | {key: value for key, value in lists.items() if value}


def _standing(step: Step | None) -> dict[str, Any]:
    if step is None:
        return {}
    pawns = [[ERAS.index(era) for era in eras] for eras in step.position["pawns"]]
    return {"ecus": step.position["ecus"], "hands": step.position["hands"], "pawns": pawns, "incomes": step.incomes}


def _area(era: str | None, at: str | None, side: int) -> tuple[int, ...] | None:
    """A square to highlight: its board, column, row and side."""
    return (ERAS.index(era), *cell_of(at), side) if era and at else None


def _acted_on(step: Step, buildings: list[dict[str, Any]]) -> tuple[int, ...] | None:
    """The square that the action's own words name."""
    words = step.action.split()
    at = next((word for word in words if word[-1].isdigit()), None)
    if at is None:
        return None
    era = words[1] if words[1] in ERAS else "reason"
    there = [building["kind"] for building in buildings if (building["era"], building["at"]) == (era, at)]
    kind = next((word for word in (*words, *there) if word in KINDS), "hamlet")
    return _area(era, at, shape_of(kind)[1])
