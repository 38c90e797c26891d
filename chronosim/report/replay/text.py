"""A replay as text: each turn's actions, and the boards that it left."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from string import ascii_lowercase
from typing import Any

from chronosim.engine import Game, Moment
from chronosim.report.escape import one_line
from chronosim.report.replay.frames import cell_of, incomes_of, setting_of, shape_of
from chronosim.report.replay.replay import Replay
from chronosim.rules import ERAS, describe_differences, published

GAP = "   "
KEY = """\
Tiles:  M military   R religious   C civil (cards too), then the owner's seat, or x for a ruin, or + once renovated
Sizes:  M0 small   [M0] medium, 2 by 2   [M0  ] large, 3 by 3
Income: what each board would pay the seat now, once, however many of its pawns stand there"""


def replay_lines(replay: Replay, width: int) -> Iterator[str]:
    """The whole game, with as many boards side by side as fit in `width` columns."""
    record = replay.record
    seed = "" if record.seed is None else f", seed {record.seed}"
    yield one_line(f"{replay.title}, {record.players} players{seed}")
    for change in describe_differences(published(), record.rules):
        yield one_line(f"  {change}")
    terrains = (f"{symbol} {name}" for name, symbol, _ in setting_of(record.rules, record.players)["terrains"])
    yield from ("", one_line(f"Map:    . plain   {'   '.join(terrains)}   H printed hamlet"), KEY)
    yield from _events(replay.moments[0])
    steps = pairwise(replay.moments)
    for (round, seat), grouped in groupby(steps, key=lambda step: (step[0].game.round, step[0].game.seat)):
        turn = list(grouped)
        start, end = turn[0][0], turn[-1][1].game
        position, is_first = start.game.position(), start.action is None
        if "order" in position and (is_first or position["order"][0] == seat):
            yield from ("", f"Order of round {round}: seats {', '.join(map(str, position['order']))}")
        hand, ecus = start.hands[seat] or "no cards", position["ecus"][seat]
        market = f", market {position['market']}" if "market" in position else ""
        yield from ("", one_line(f"Round {round}, seat {replay.seat(seat)}: {hand}, {ecus} écus{market}"))
        for before, moment in turn:
            yield f"  {moment.action}" + (f"  (seat {before.game.actor})" if before.game.actor != seat else "")
            yield from _events(moment)
        if is_first or end.position()["buildings"] != position["buildings"]:
            yield from ("", *_boards(record.rules.map.rows, end.position()["buildings"], width))
        yield from ("", *_standing(end))
    yield from ("", one_line(replay.outcome()))


def _events(moment: Moment) -> Iterator[str]:
    return (one_line(f"      {event.what}: {event.text}") for event in moment.events)


def _standing(game: Game) -> Iterator[str]:
    for seat, (pawns, incomes) in enumerate(zip(game.position()["pawns"], incomes_of(game), strict=True)):
        pays = ", ".join(f"{era.title()} {income}" for era, income in zip(ERAS, incomes, strict=True))
        yield f"  seat {seat}: {game.ecus[seat]:3} écus   pawns: {', '.join(pawns).title():14}   income: {pays}"


def _boards(rows: tuple[str, ...], buildings: list[dict[str, Any]], width: int) -> Iterator[str]:
    boards = [draw_board(rows, era, buildings) for era in ERAS]
    labels = ["", "", *range(1, len(rows) + 1)]
    board_width = max(len(line) for board in boards for line in board)
    abreast = max(1, (width - 3 + len(GAP)) // (board_width + len(GAP)))
    for first in range(0, len(boards), abreast):
        for label, *lines in zip(labels, *boards[first : first + abreast], strict=True):
            yield f"{label:>2} {GAP.join(line.ljust(board_width) for line in lines)}".rstrip()
    for building in buildings:
        if any(building.get("cubes", ())):
            cubes = ", ".join(f"{count} of seat {seat}" for seat, count in enumerate(building["cubes"]) if count)
            yield f"   cubes on the {building['kind']} at {building['at']} on Reason: {cubes}"


def draw_board(rows: tuple[str, ...], era: str, buildings: list[dict[str, Any]]) -> list[str]:
    """A title, the column letters and the rows, two characters to a cell."""
    lines = ["".join(f"{cell} " for cell in row) for row in rows]
    for building in (building for building in buildings if building["era"] == era):
        column, top = cell_of(building["at"])
        if building["kind"] == "hamlet" and rows[top][column] == "H":
            continue  # printed, and listed only for its cubes
        for row, text in enumerate(_tile(building), top):
            lines[row] = lines[row][: 2 * column] + text + lines[row][2 * column + len(text) :]
    return [era.title(), " ".join(ascii_lowercase[: len(rows[0])]), *lines]


def _tile(building: dict[str, Any]) -> list[str]:
    colour, side = shape_of(building["kind"])
    state = " " if colour == "civil" else building.get("owner", "x" if building.get("ruin") else "+")
    label, inside = f"{colour[0].upper()}{state}", 2 * side - 2
    if side == 1:
        return [label]
    return [f"[{label:{inside}}]", *[f"[{'':{inside}}]"] * (side - 2), f"[{'_' * inside}]"]
