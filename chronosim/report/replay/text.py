"""A replay as text: each turn's actions, and the boards that it left."""

from collections.abc import Collection, Iterator
from itertools import groupby, pairwise
from string import ascii_lowercase
from typing import Any

from chronosim.engine import Moment
from chronosim.report.escape import one_line
from chronosim.report.replay.frames import COLOUR_OF, frame_of, legend_of
from chronosim.report.replay.replay import Replay
from chronosim.rules import ERAS, describe_differences, published

Tiles = Collection[dict[str, Any]]

GAP = "   "
KEY = """\
Tiles:  M military   R religious   C civil (cards too), then the owner's seat, or x for a ruin, or + once renovated
Sizes:  M0 small   [M0] medium, 2 by 2   [M0  ] large, 3 by 3
Income: what each board would pay the seat now, once, however many of its pawns stand there"""


def replay_text(replay: Replay, width: int) -> str:
    """The whole game, with as many boards side by side as fit in `width` columns."""
    record = replay.record
    seed = "" if record.seed is None else f", seed {record.seed}"
    lines = [f"{replay.title}, {record.players} players{seed}"]
    lines += [f"  {change}" for change in describe_differences(published(), record.rules)]
    lines += ["", f"Map:    {GAP.join(map(' '.join, legend_of(record.rules).items()))}", *KEY.splitlines()]
    lines += _events(replay.moments[0])
    drawn = None
    for (round, seat), steps in groupby(pairwise(replay.moments), lambda step: (step[0].game.round, step[0].game.seat)):
        turn = list(steps)
        start, end = frame_of(turn[0][:1]), frame_of(turn[-1])
        if start["order"] and (drawn is None or start["order"][0] == seat):
            lines += ["", f"Order of round {round}: seats {', '.join(map(str, start['order']))}"]
        market = f", market {start['market']}" if start["market"] else ""
        holding = f"{start['hands'][seat] or 'no cards'}, {start['ecus'][seat]} écus{market}"
        lines += ["", f"Round {round}, seat {replay.seat(seat)}: {holding}"]
        for before, moment in turn:
            actor = "" if before.game.actor == seat else f"  (seat {before.game.actor})"
            lines += [f"  {moment.action}{actor}", *_events(moment)]
        if end["tiles"] != drawn:
            drawn = end["tiles"]
            lines += ["", *_boards(record.rules.map.rows, drawn.values(), width)]
        lines += ["", *map(_standing, range(record.players), end["ecus"], end["pawns"], end["incomes"])]
    return "\n".join(map(one_line, [*lines, "", replay.outcome()]))


def _events(moment: Moment) -> list[str]:
    return [f"      {event.what}: {event.text}" for event in moment.events]


def _standing(seat: int, ecus: int, pawns: list[str], incomes: list[int]) -> str:
    pays = ", ".join(map("{} {}".format, ERAS, incomes))
    return f"  seat {seat}: {ecus:3} écus   pawns: {', '.join(pawns).title():14}   income: {pays.title()}"


def _boards(rows: tuple[str, ...], tiles: Tiles, width: int) -> Iterator[str]:
    boards = [draw_board(rows, era, tiles) for era in ERAS]
    board_width = max(len(ERAS[-1]), 2 * len(rows[0]))
    abreast = max(1, width // (board_width + len(GAP)))
    for first in range(0, len(boards), abreast):
        for label, *lines in zip(["", "", *range(1, len(rows) + 1)], *boards[first : first + abreast], strict=True):
            yield f"{label:>2} {GAP.join(line.ljust(board_width) for line in lines)}".rstrip()
    for tile in tiles:
        if cubes := [f"{count} of seat {seat}" for seat, count in enumerate(tile.get("cubes", ())) if count]:
            yield f"   cubes on the {tile['kind']} at {tile['at']} on Reason: {', '.join(cubes)}"


def draw_board(rows: tuple[str, ...], era: str, tiles: Tiles) -> list[str]:
    """A title, the column letters and the rows, two characters to a cell."""
    lines = [" ".join(row) + " " for row in rows]
    for tile in tiles:
        _, column, top, side = tile["area"]
        # A printed hamlet is among the tiles only for its cubes.
        if tile["era"] == era and (tile["kind"], rows[top][column]) != ("hamlet", "H"):
            for row, text in enumerate(_picture(tile, side), top):
                lines[row] = lines[row][: 2 * column] + text + lines[row][2 * (column + side) :]
    return [era.title(), " ".join(ascii_lowercase[: len(rows[0])]), *lines]


def _picture(tile: dict[str, Any], side: int) -> list[str]:
    colour = COLOUR_OF[tile["kind"]]
    state = " " if colour == "civil" else tile.get("owner", "x" if tile.get("ruin") else "+")
    label, inside = f"{colour[0].upper()}{state}", 2 * side - 2
    return [f"[{line:{inside}}]" for line in (label, *[""] * (side - 2), "_" * inside)] if inside else [label]
