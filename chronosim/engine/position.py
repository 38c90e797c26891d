"""Positions as JSON data (rule 10): checking one that a user gave, before it reaches the core."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from chronosim.engine import words as w
from chronosim.engine.bits import (
    cards_of,
    cell_at,
    colour_of,
    column_of,
    one_cube,
    row_of,
    side_of,
)
from chronosim.engine.notation import LETTERS, parse_cards, parse_cell, spell_cell
from chronosim.inputs import InputError
from chronosim.rules import COLOURS, ERAS, KINDS, Setup

_KEYS = ("round", "seat", "ecus", "hands", "pawns", "buildings")
_MOST_ECUS = 1_000_000


class Placed(NamedTuple):
    """A building that a position puts on a board."""

    era: int
    kind: int
    cell: int
    owner: int
    ruin: bool
    cubes: tuple[int, ...]
    printed: bool

    def packed_cubes(self) -> int:
        return sum(count * one_cube(seat) for seat, count in enumerate(self.cubes))


class Position(NamedTuple):
    round: int
    seat: int
    ecus: list[int]
    hands: list[int]
    pawns: list[int]  # two a seat
    buildings: list[Placed]
    market: int
    order: list[int] | None


def impossible(what: str, rule: str) -> InputError:
    return InputError(f"position: {what} (rule {rule})")


def count_players(data: object) -> int:
    """Check a position's outline, and say how many play."""
    fields = _fields(data, "it", _KEYS, ("market", "order"))
    if not _is_list(fields["ecus"]) or not 2 <= len(fields["ecus"]) <= w.SEATS:
        raise impossible('"ecus" must list 2 to 5 players', "2.1")
    return len(fields["ecus"])


def read_position(data: Mapping[str, Any], setup: Setup) -> Position:
    """Check everything but the hierarchy, which needs the domains."""
    if not _is_list(data["buildings"]):
        raise impossible('"buildings" must be a list', "10")
    position = Position(
        _number(data["round"], '"round"', 1, setup["rounds"], "2.2"),
        _number(data["seat"], '"seat"', 0, setup.players - 1, "2.1"),
        [_number(ecus, '"ecus"', 0, _MOST_ECUS, "3.2") for ecus in data["ecus"]],
        _hands(_by_seat(data["hands"], '"hands"', setup), setup),
        [era for pair in _by_seat(data["pawns"], '"pawns"', setup) for era in _pawns(pair)],
        [_building(building, setup) for building in data["buildings"]],
        _market(data, setup),
        _order(data, setup),
    )
    for number, colour in enumerate(COLOURS):
        if sum(cards_of(cards, number) for cards in (*position.hands, position.market)) > setup[f"deck.{colour}"]:
            holders = "hands and the market" if position.market else "hands"
            raise impossible(f"the {holders} hold more than the deck's {setup[f'deck.{colour}']} {colour} cards", "1.6")
    _check_material(position.buildings, setup)
    return position


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple)


def _fields(data: object, what: str, required: Sequence[str], optional: Sequence[str]) -> Mapping[str, Any]:
    if not isinstance(data, Mapping):
        raise impossible(f"{what} must be an object with the keys {', '.join(required)}", "10")
    for key in data:
        if key not in required and key not in optional:
            raise impossible(f"{what} has the unknown key {key!r:.40}; use {', '.join([*required, *optional])}", "10")
    for key in required:
        if key not in data:
            raise impossible(f'{what} lacks "{key}"', "10")
    return data


def _number(value: object, what: str, low: int, high: int, rule: str) -> int:
    if not isinstance(value, int) or isinstance(value, bool) or not low <= value <= high:
        raise impossible(f"{what} must be a whole number from {low} to {high}", rule)
    return value


def _name(value: object, what: str, names: Sequence[str], rule: str) -> int:
    if not isinstance(value, str) or value not in names:
        raise impossible(f"{what} must be one of {', '.join(names)}, not {value!r:.40}", rule)
    return names.index(value)


def _by_seat(values: Any, what: str, setup: Setup) -> list[Any]:
    if not _is_list(values) or len(values) != setup.players:
        raise impossible(f"{what} must have one entry for each of the {setup.players} seats", "10")
    return list(values)


def _hands(hands: list[Any], setup: Setup) -> list[int]:
    for seat, hand in enumerate(hands):
        if not isinstance(hand, str) or set(hand) - set(LETTERS):
            raise impossible(f'the hand of seat {seat} must be text like "MMRC", not {hand!r:.40}', "10")
        if len(hand) > (most := w.MOST_CARDS if setup.house else setup["hand_size"]):
            raise impossible(f"seat {seat} holds more than {most} cards", "3.4")
    return [parse_cards(hand) for hand in hands]


def _market(data: Mapping[str, Any], setup: Setup) -> int:
    if not setup["market"]:
        if "market" in data:
            raise impossible('it has a "market", but the rules have none', "11.1")
        return 0
    cards = data.get("market", LETTERS)
    if not isinstance(cards, str) or set(cards) - set(LETTERS) or len(cards) != len(LETTERS):
        raise impossible(f'"market" must be three cards, like "MRC", not {cards!r:.40}', "11.1")
    return parse_cards(cards)


def _order(data: Mapping[str, Any], setup: Setup) -> list[int] | None:
    if "order" not in data:
        return None
    order = [
        _number(seat, '"order"', 0, setup.players - 1, "11.3") for seat in _by_seat(data["order"], '"order"', setup)
    ]
    if len(set(order)) < setup.players:
        raise impossible('"order" must name each seat once', "11.3")
    return order


def _pawns(pair: Any) -> list[int]:
    if not _is_list(pair) or len(pair) != 2:
        raise impossible("each player has 2 pawns", "2.1")
    return sorted(_name(era, "a pawn's board", ERAS, "1.1") for era in pair)


def _building(data: object, setup: Setup) -> Placed:
    fields = _fields(data, "a building", ("era", "kind", "at"), ("owner", "ruin", "cubes"))
    era = _name(fields["era"], "a building's era", ERAS, "1.1")
    kind = _name(fields["kind"], "a building's kind", KINDS, "1.3")
    cell = parse_cell(fields["at"])
    if cell is None:
        raise impossible(f'"at" must name a cell like "c4", not {fields["at"]!r:.40}', "1.2")
    name = f"the {KINDS[kind]} at {fields['at']} on {ERAS[era].title()}"
    printed = _check_ground(name, era, kind, cell, setup)

    owned, ruinable = (colour_of(kind) != w.CIVIL and on for on in (era != w.REASON, era == w.REASON))
    if ("owner" in fields) != owned:
        raise impossible(f"{name} {'needs an' if owned else 'can have no'} owner", "1.5")
    owner = _number(fields["owner"], f"the owner of {name}", 0, setup.players - 1, "1.5") if owned else w.NONE
    ruin = fields.get("ruin", False)
    if ("ruin" in fields) != ruinable or not isinstance(ruin, bool):
        raise impossible(f'{name} needs "ruin": true or false' if ruinable else f"{name} can't be a ruin", "6.1")

    counts = _by_seat(fields.get("cubes", [0] * setup.players), f"the cubes on {name}", setup)
    cubes = tuple(_number(count, f"the cubes on {name}", 0, setup["cubes"], "1.5") for count in counts)
    if era != w.REASON:
        room, rule = 0, "1.5"
    elif ruinable:
        room, rule = (
            setup["renovation.large" if side_of(kind) == w.LARGE else "renovation.medium"] - 1 if ruin else 0,
            "4.6",
        )
    else:
        room, rule = setup[f"buildings.{KINDS[kind]}.value"], "4.5"
    if sum(cubes) > room:
        raise impossible(f'{name} has room for {room} "cubes", not {sum(cubes)}', rule)
    return Placed(era, kind, cell, owner, ruin, cubes, printed)


def _check_ground(name: str, era: int, kind: int, cell: int, setup: Setup) -> bool:
    """Say whether the building is a printed hamlet."""
    x, y, side = column_of(cell) - w.MARGIN, row_of(cell) - w.MARGIN, side_of(kind)
    under = "".join(row[x : x + side] for row in setup.rows[y : y + side])
    if len(under) < side * side:
        raise impossible(f"{name} does not lie on the map", "1.2")
    if kind == w.HAMLET and under == "H":
        return True
    if "~" in under and kind <= w.HAMLET:
        raise impossible(f"{name} covers river", "5.1")
    for terrain in setup.terrains:
        origins = KINDS[kind : 3 * colour_of(kind) + 3 if kind < w.HAMLET else kind + 1]  # it may have been downsized
        if terrain.symbol in under and terrain.only is not None and not set(origins) & set(terrain.only):
            raise impossible(f"{name} covers {terrain.name}", "11.4")
    if "H" in under and kind < w.HAMLET:  # nor could its echo, which lies on the same cells
        raise impossible(f"{name} covers a printed hamlet", "1.4")
    if era == w.REASON and side == w.SMALL:
        raise impossible(f"{name} can't have got there, since small buildings never echo", "6.1")
    return False


def _check_material(buildings: list[Placed], setup: Setup) -> None:
    covered: set[tuple[int, int]] = set()
    for era, kind, cell, *_ in buildings:
        cells = {
            (era, cell + cell_at(down, across)) for down in range(side_of(kind)) for across in range(side_of(kind))
        }
        if cells & covered:
            raise impossible(f"the {KINDS[kind]} at {spell_cell(cell)} on {ERAS[era].title()} overlaps another", "4.2")
        covered |= cells
    for kind, count in Counter(building.kind for building in buildings if not building.printed).items():
        if count > (stock := setup[f"buildings.{KINDS[kind]}.stock"]):
            raise impossible(f"it uses {count} {KINDS[kind]} tiles, and the stock has {stock}", "1.3")
    for seat in range(setup.players):
        count = sum(building.cubes[seat] + (building.owner == seat) for building in buildings)
        if count > setup["cubes"]:
            raise impossible(f"seat {seat} uses {count} cubes, and a player has {setup['cubes']}", "1.5")
