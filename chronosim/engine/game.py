"""A game of Khronos: the checked, public face of the core."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from typing import Any

from chronosim.engine import words as w
from chronosim.engine.actions import Action, action_of, code_of, legal_in
from chronosim.engine.bits import cards_in, verb_in
from chronosim.engine.deck import deal_anew, hold
from chronosim.engine.history import Start, Step, ends_turn, pack_step, step_known_to, unpack_step
from chronosim.engine.house.effects import Effect
from chronosim.engine.house.failure import HouseRuleFailed
from chronosim.engine.house.hooks import Hooks, Script
from chronosim.engine.income import board_income, boards_paying
from chronosim.engine.law import law_of
from chronosim.engine.legality import objection
from chronosim.engine.log import Log
from chronosim.engine.moves import Moves
from chronosim.engine.notation import LETTERS, parse_cards, spell, spell_cards
from chronosim.engine.order import begin_turn, pass_turn, place_of
from chronosim.engine.pawns import pawn_pair
from chronosim.engine.position import count_players, read_position
from chronosim.engine.prices import offer_for, price_of
from chronosim.engine.readouts import ADVICE, Counts, ReadOnly
from chronosim.engine.refusal import IllegalAction
from chronosim.engine.snapshot import giving_way, load, order_of, pack, position_of, unpack
from chronosim.engine.state import State
from chronosim.engine.turn import deal, end_turn, lay_out, perform
from chronosim.inputs import InputError
from chronosim.rules import COLOURS, ERAS, KINDS, Rules

# Records are built on Game, so the engine's face puts their reader and writer here.
READERS: list[Callable[[str, Sequence[Any]], Game]] = []
WRITERS: list[Callable[[Game], str]] = []


class Game:
    """A game in progress. The same rules, players, seed and actions always give the same game.

    >>> from chronosim import load_rules
    >>> game = Game(load_rules(), players=3, seed=1)
    >>> game.apply("travel might faith")
    >>> game.ecus
    [3, 4, 4]
    """

    def __init__(self, rules: Rules, players: int, seed: int = 0) -> None:
        self._open(rules, Start(players, seed, None), None)

    def _open(self, rules: Rules, start: Start, script: Script | None) -> None:
        if not isinstance(rules, Rules):
            raise InputError(f"a game takes the Rules that load_rules returns, not {rules!r:.60}")
        players, seed, position = start
        try:
            start = Start(operator.index(players), operator.index(seed), deepcopy(position))  # type: ignore[arg-type]
        except TypeError:
            raise InputError(f"players and seed must be whole numbers, not {players!r} and {seed!r}") from None
        self._equip(rules, start, [])
        lay_out(self._state, key_of(start.seed or 0))
        if position is None:
            deal(self._state)
        else:
            load(self._state, read_position(position, self._state.law.setup))
        self._hooks: Hooks | None = script or (Hooks(rules) if self._state.law.setup.house else None)
        if self._hooks is not None:
            self._open_turn(position is None or "order" not in position)

    def _equip(self, rules: Rules, start: Start, history: list[int]) -> None:
        self._rules = rules
        self._start = start
        self._history = history
        self._turn_began = len(history)
        while self._turn_began and not ends_turn(history[self._turn_began - 1]):
            self._turn_began -= 1
        self._moves = Moves()
        self._state = State(law_of(rules.at(start.players)))
        self._log: Log | None = None
        self._hooks = None

    @staticmethod
    def from_position(rules: Rules, position: Mapping[str, Any], seed: int = 0) -> Game:
        """Start at the beginning of a position's turn, with every card outside the hands in the draw pile."""
        game = _blank()
        game._open(rules, Start(count_players(position), seed, position), None)
        return game

    @staticmethod
    def from_record(text: str, plugins: Sequence[Any] = ()) -> Game:
        """Play back a record, as `record()` writes it or as a person types it. `plugins` hold its house rules."""
        return READERS[0](text, plugins)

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
        return self._state.winners != 0

    @property
    def winners(self) -> list[int]:
        """The seats that share the win. There are none until the game is over."""
        return [seat for seat in range(self._state.law.players) if self._state.winners >> seat & 1]

    @property
    def order(self) -> list[int]:
        """The seats of this round, in playing order."""
        return order_of(self._state)

    @property
    def market(self) -> str:
        """The face-up cards, if the rules have a market."""
        return spell_cards(self._state.market)

    @property
    def ecus(self) -> list[int]:
        return Counts([self._state.ecus[seat] for seat in range(self._state.law.players)])

    @property
    def hands(self) -> list[str]:
        hands = [spell_cards(self._state.hands[seat]) for seat in range(self._state.law.players)]
        return ReadOnly(hands, f"a game's hands cannot be set; {ADVICE}")

    @property
    def cubes(self) -> list[int]:
        """Each seat's free cubes."""
        return Counts([self._state.cubes[seat] for seat in range(self._state.law.players)])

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
        actions: Any = legal_in(self._state, self._moves)
        return actions  # type: ignore[no-any-return]

    def apply(self, action: Action | str) -> None:
        """Take an action. An illegal one raises `IllegalAction` and changes nothing."""
        self._take(self._checked(action))

    def _take(self, action: int) -> None:
        state, log = self._state, self._log
        self._history.append(pack_step(state, action))
        if log is not None:
            log.begin_action(state, action)
        if verb_in(action) == w.END:
            self._end_turn(action)
        else:
            perform(state, action)
            if self._hooks is not None:
                self._call("after_action", (action_of(action),))
        if log is not None:
            log.end_action(state)

    def _end_turn(self, action: int) -> None:
        state, hooks, last = self._state, self._hooks, self._state.turn == self._state.law.turns
        end_turn(state, cards_in(action))
        if hooks is not None:
            self._call("after_action", (action_of(action),))
            self._call("after_turn", ())
        if last:
            pass_turn(state)
            if hooks is not None:
                self._call("winners", ())
        if self._log is not None:
            self._log.end_turn(state, None if hooks is None else hooks.effects)
        if not last:
            pass_turn(state)
            self._turn_began = len(self._history)
            if hooks is not None:
                self._open_turn(True)

    def _open_turn(self, may_reorder: bool) -> None:
        if may_reorder and not place_of(self._state.law, self._state.turn):
            self._call("order", ())
        self._call("before_turn", ())

    def _call(self, hook: str, arguments: tuple[Any, ...]) -> None:
        assert self._hooks is not None
        occasion = 1024 * self._state.turn + self._actions_in_turn()
        self._hooks.call(self, hook, len(self._history), occasion, *arguments)

    def _actions_in_turn(self) -> int:
        return len(self._history) - self._turn_began

    def _foresee_order(self) -> list[int]:
        """The order that the house rules would give the next round if it began now. This uses the game up."""
        state = self._state
        begin_turn(state, state.round * state.law.players + 1, state.seat)
        with suppress(HouseRuleFailed):  # the round itself will tell
            self._call("order", ())
        return order_of(state)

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

    def record(self) -> str:
        """The game so far as text, which `from_record` plays back."""
        return WRITERS[0](self)

    def _steps(self) -> list[Step]:
        return [unpack_step(step) for step in self._history]

    def _effects(self) -> list[Effect]:
        """What the house rules have done so far."""
        return [] if self._hooks is None else self._hooks.effects[:]

    @property
    def _scripted(self) -> bool:
        return isinstance(self._hooks, Script)

    def _price(self, action: Action | str) -> tuple[str, int, int]:
        """The cards of its colour, the surcharge cards and the écus that an action takes, legal or not."""
        code = code_of(action)
        if w.BUILD <= verb_in(code) <= w.RENOVATE:
            offer = offer_for(self._state, code)
            if offer == w.NONE or not 0 < self._state.terms.offers[offer].cards <= w.MOST_CARDS:
                self._checked(action)  # says what is wrong
        price = price_of(self._state, code)
        return spell_cards(price.cards), price.surcharge_cards, price.ecus

    def _boards_paying(self) -> int:
        """A bit for each board that the player on turn would collect from by ending it."""
        state = self._state
        return boards_paying(state.law, pawn_pair(state, state.seat)) if state.law.pays[state.round] else 0

    def _hold(self, seat: int, cards: str) -> None:
        """Make a seat hold these cards, as a record says that it did."""
        if not 0 <= seat < self.players or len(cards) > w.MOST_CARDS:
            raise InputError(f"seat {seat} cannot hold {cards}: a hand has at most {w.MOST_CARDS} cards")
        self._require_cards(cards)
        hold(self._state, seat, parse_cards(cards))

    @property
    def _deck_key(self) -> int:
        """With the hands and the discards, it decides every later draw."""
        return self._state.deck_key

    def _redeal(self, hands: Sequence[str], discards: str, key: int) -> None:
        """Set every card as a record says. The draw pile is the rest of the deck."""
        state, out = self._state, "".join(hands) + discards
        if len(hands) != self.players or max(map(len, hands)) > w.MOST_CARDS:
            raise InputError(f"it takes {self.players} hands of at most {w.MOST_CARDS} cards")
        self._require_cards(out)
        for colour in range(w.COLOURS):
            state.pile[colour] = state.law.deck[colour] - (out + self.market).count(LETTERS[colour])
            state.discards[colour] = discards.count(LETTERS[colour])
        for seat in range(state.law.players):
            state.hands[seat] = parse_cards(hands[seat])
        state.deck_key = key

    def _require_cards(self, cards: str) -> None:
        for colour in range(w.COLOURS):
            if (cards + self.market).count(LETTERS[colour]) > self._state.law.deck[colour]:
                raise InputError(f"the deck has too few {COLOURS[colour]} cards for {cards} (rule 1.6)")

    def _sample(self, knower: int, key: int) -> Game:
        """A copy in which all that one seat can't see is dealt anew, and gone from the history."""
        game = self.copy()
        deal_anew(game._state, knower, key)
        game._start = self._start.known_to(knower)
        game._history = [step_known_to(step, knower) for step in self._history]
        return game

    def copy(self) -> Game:
        """An independent game that will draw the same cards."""
        game = _blank()
        game._equip(self._rules, self._start, self._history[:])
        game._state.copy_from(self._state)
        game._hooks = self._hooks and self._hooks.copy()
        return game

    def __reduce__(self) -> tuple[Any, ...]:
        return _blank, (), (self._rules, self._start, self._history, self._hooks, pack(self._state))

    def __setstate__(self, kept: tuple[Any, ...]) -> None:
        self._equip(kept[0], kept[1], kept[2])
        self._hooks = kept[3]
        unpack(self._state, kept[4])

    def __copy__(self) -> Game:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Game:
        return self.copy()

    def __repr__(self) -> str:
        moment = "over" if self.over else f"round {self.round}, seat {self.seat}"
        return f"<Game of {self.players}, {moment}, écus {self.ecus}>"


def _blank() -> Game:
    return Game.__new__(Game)


def scripted(
    rules: Rules, players: int, seed: int, effects: Iterable[Effect], position: Mapping[str, Any] | None = None
) -> Game:
    """A game in which the house rules do what they once did, so that replaying its actions needs no plugin."""
    game = _blank()
    game._open(rules, Start(players, seed, position), Script(effects))
    return game


def key_of(seed: int) -> int:
    """Fold any whole number into the 63 bits that the core takes."""
    return operator.index(seed) % 0x7FFFFFFFFFFFFFE7
