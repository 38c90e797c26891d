# compiled
"""What a game, a seat's view and a house rule's table all tell of a state, as plain data."""

from typing import Any

from chronosim.engine import words as w
from chronosim.engine.bits import exposed, extensible, has_bit, raises
from chronosim.engine.income import board_income, collectors, takings
from chronosim.engine.notation import LETTERS, spell_cards
from chronosim.engine.order import order_of
from chronosim.engine.position import describe, position_of, slots_in_order
from chronosim.engine.settling import may_give_way
from chronosim.engine.state import State
from chronosim.inputs import InputError, wrong_type
from chronosim.rules import ERAS, KINDS, Named, Rules


@extensible
class Readouts:
    _rules: Rules

    def _reading(self, facts: int) -> State:
        """The state to read from. `facts` are the flags of what is about to be read, which a table notes."""
        raise NotImplementedError

    @property
    def rules(self) -> Rules:
        self._reading(0)
        return self._rules

    @property
    def players(self) -> int:
        return self._reading(0).law.players

    @property
    def round(self) -> int:
        return self._reading(w.READS_ROUND).round

    @property
    def order(self) -> list[int]:
        """The seats of this round, in playing order."""
        return order_of(self._reading(w.READS_ROUND))

    @property
    def winners(self) -> list[int]:
        """The seats that share the win. There are none until the last turn is over."""
        return seats_among(self._reading(w.READS_ECUS).winners)

    @property
    def ecus(self) -> list[int]:
        state = self._reading(w.READS_ECUS)
        return [state.ecus[seat] for seat in range(state.law.players)]

    @exposed
    def income(self, era: str) -> list[int]:
        """By seat, what that board would pay now to a pawn there."""
        board = self._reading(w.READS_INCOME).board(era_named(era))
        return [board_income(board, seat) for seat in range(board.law.players)]

    @exposed
    def domains(self, era: str) -> list[Named[Any]]:
        """The domains of that board, each with its `buildings`, `leader`, `collectors` and `income`."""
        return domains_of(self._reading(w.READS_DOMAINS << era_named(era)), era_named(era))

    @exposed
    def position(self) -> dict[str, Any]:
        return position_of(self._reading(w.READS_POSITION))


class PlayersReadouts(Readouts):
    """The further facts that lie open to the players, but that no hook reads."""

    @property
    def market(self) -> str:
        """The face-up cards, if the rules have a market."""
        return spell_cards(self._reading(0).market)

    @property
    def cubes(self) -> list[int]:
        """Each seat's free cubes."""
        state = self._reading(0)
        return [state.cubes[seat] for seat in range(state.law.players)]

    @property
    def stock(self) -> dict[str, int]:
        return {KINDS[kind]: self._reading(0).stock[kind] for kind in range(w.KINDS)}

    @property
    def discards(self) -> str:
        return "".join([LETTERS[colour] * self._reading(0).discards[colour] for colour in range(w.COLOURS)])

    @property
    def tie(self) -> list[dict[str, Any]]:
        """While a tie is being settled, the buildings to choose from or the one that shrinks. Otherwise empty."""
        state = self._reading(0)
        board = state.board(state.tie_era)
        if state.asked != w.CHOOSE:
            return [describe(board, state.tie_slot)] if state.asked == w.SHRINK else []
        return [describe(board, slot) for slot in slots_in_order(board) if may_give_way(state, slot)]


def seats_among(bits: int) -> list[int]:
    return [seat for seat in range(w.SEATS) if has_bit(bits, seat)]


@raises
def era_named(era: object) -> int:
    if not isinstance(era, str):
        raise wrong_type("a board's name", "text", era)
    if era not in ERAS:
        raise InputError(f"there is no board {era!r}; use {', '.join(ERAS)} (rule 1.1)")
    return ERAS.index(era)


def domains_of(state: State, era: int) -> list[Named[Any]]:
    """In the reading order of their first buildings. A printed hamlet that stands alone is a domain too."""
    board = state.board(era)
    buildings: dict[int, list[dict[str, Any]]] = {}
    slot: int
    for slot in slots_in_order(board):
        buildings.setdefault(board.tiles[slot].domain, []).append(describe(board, slot))
    domains = []
    home: int
    for home in buildings:
        seats = seats_among(collectors(board, home))
        leader = seats[0] if len(seats) == 1 else None
        domains.append(
            Named({"buildings": buildings[home], "leader": leader, "collectors": seats, "income": takings(board, home)})
        )
    return domains
