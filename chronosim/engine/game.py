"""A game of Khronos: the checked, public face of the core."""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from chronosim.engine import words as w
from chronosim.engine.actions import Action, code_of, legal_in
from chronosim.engine.income import board_income
from chronosim.engine.law import law_of
from chronosim.engine.legality import objection
from chronosim.engine.notation import LETTERS, spell, spell_cards
from chronosim.engine.position import count_players, read_position
from chronosim.engine.refusal import IllegalAction
from chronosim.engine.sites import Sites
from chronosim.engine.snapshot import giving_way, load, position_of
from chronosim.engine.state import State
from chronosim.engine.turn import deal, lay_out, perform
from chronosim.inputs import InputError
from chronosim.rules import ERAS, KINDS

if TYPE_CHECKING:
    from chronosim.rules import Rules


class Game:
    """A game in progress. The same rules, players, seed and actions always give the same game.

    >>> from chronosim import load_rules
    >>> game = Game(load_rules(), players=3, seed=1)
    >>> game.apply("travel might faith")
    >>> game.ecus
    [3, 4, 4]
    """

    def __init__(self, rules: Rules, players: int, seed: int = 0) -> None:
        self._open(rules, players, seed)
        deal(self._state)

    def _open(self, rules: Rules, players: int, seed: int) -> None:
        if not hasattr(type(rules), "at"):
            raise InputError(f"a game takes the Rules that load_rules returns, not {rules!r:.60}")
        try:
            players, key = operator.index(players), key_of(seed)
        except TypeError:
            raise InputError(f"players and seed must be whole numbers, not {players!r} and {seed!r}") from None
        self._rules = rules
        self._sites = Sites()
        self._state = State(law_of(rules.at(players)))
        lay_out(self._state, key)

    @staticmethod
    def from_position(rules: Rules, position: Mapping[str, Any], seed: int = 0) -> Game:
        """Start at the beginning of a position's turn, with every card outside the hands in the draw pile."""
        game = Game.__new__(Game)
        game._load(rules, position, seed)
        return game

    def _load(self, rules: Rules, position: Mapping[str, Any], seed: int) -> None:
        self._open(rules, count_players(position), seed)
        load(self._state, read_position(position, self._state.law.setup))

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def players(self) -> int:
        return self._state.law.players

    @property
    def round(self) -> int:
        return self._state.round

    @property
    def seat(self) -> int:
        """Whose turn it is."""
        return self._state.seat

    @property
    def actor(self) -> int:
        """Who decides next: the seat on turn, or the owner of a building that must shrink."""
        return self._state.actor

    @property
    def over(self) -> bool:
        return self._state.over

    @property
    def ecus(self) -> list[int]:
        return [self._state.ecus[seat] for seat in range(self._state.law.players)]

    @property
    def hands(self) -> list[str]:
        return [spell_cards(self._state.hands[seat]) for seat in range(self._state.law.players)]

    @property
    def cubes(self) -> list[int]:
        """Each seat's free cubes."""
        return [self._state.cubes[seat] for seat in range(self._state.law.players)]

    @property
    def stock(self) -> dict[str, int]:
        return {KINDS[kind]: self._state.stock[kind] for kind in range(w.KINDS)}

    @property
    def discards(self) -> str:
        return "".join([LETTERS[colour] * self._state.discards[colour] for colour in range(w.COLOURS)])

    @property
    def tie(self) -> list[dict[str, Any]]:
        """While a tie is being settled, the buildings to choose from or the one that shrinks. Otherwise empty."""
        return giving_way(self._state)

    def legal_actions(self) -> Sequence[Action]:
        """The actor's legal actions, in a fixed order. The sequence stays as it is when the game goes on."""
        actions: Any = legal_in(self._state, self._sites)
        return actions  # type: ignore[no-any-return]

    def apply(self, action: Action | str) -> None:
        """Take an action. An illegal one raises `IllegalAction` and changes nothing."""
        perform(self._state, self._checked(action))

    def _checked(self, action: object) -> int:
        code = code_of(action)
        reason = objection(self._state, code)
        if reason is not None:
            raise IllegalAction(f'"{spell(code)}" is not legal: {reason}')
        return code

    def income(self, era: str) -> list[int]:
        """By seat, what that board would pay now to a pawn there."""
        if era not in ERAS:
            raise InputError(f"there is no board {era!r}; use {', '.join(ERAS)} (rule 1.1)")
        board = self._state.board(ERAS.index(era))
        return [board_income(board, seat) for seat in range(self._state.law.players)]

    def position(self) -> dict[str, Any]:
        return position_of(self._state)

    def copy(self) -> Game:
        """An independent game that will draw the same cards."""
        game = Game.__new__(Game)
        game._rules = self._rules
        game._sites = Sites()
        game._state = State(self._state.law)
        game._state.copy_from(self._state)
        return game

    def __copy__(self) -> Game:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Game:
        return self.copy()

    def __repr__(self) -> str:
        moment = "over" if self.over else f"round {self.round}, seat {self.seat}"
        return f"<Game of {self.players}, {moment}, écus {self.ecus}>"


def key_of(seed: int) -> int:
    """Fold any whole number into the 63 bits that the core takes."""
    return operator.index(seed) % 0x7FFFFFFFFFFFFFE7
