# compiled
"""A game of Khronos: it checks each action, keeps the history, and calls the log and the house rules."""

from __future__ import annotations

import copyreg
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from typing import Any, Self

from chronosim.engine import words as w
from chronosim.engine.actions import Action, action_of, code_of, legal_in
from chronosim.engine.bits import Long, Readable, cards_in, exposed, hybrid, raises, verb_in
from chronosim.engine.deck import deal_anew, give_hand, take_from_pile
from chronosim.engine.history import Start, Step, pack_step, start_known_to, step_known_to, unpack_step
from chronosim.engine.house.effects import Effect
from chronosim.engine.house.failure import HouseRuleFailed
from chronosim.engine.house.foresight import Foresight, foresight_for
from chronosim.engine.house.hooks import Hooks, Script
from chronosim.engine.house.table import integer
from chronosim.engine.law import law_of
from chronosim.engine.legality import objection
from chronosim.engine.log import Log
from chronosim.engine.moves import Moves
from chronosim.engine.notation import LETTERS, parse_cards, spell, spell_cards
from chronosim.engine.order import begin_turn, order_of, pass_turn, place_of
from chronosim.engine.position import count_players, load
from chronosim.engine.prices import offer_for, price_of
from chronosim.engine.readouts import PlayersReadouts
from chronosim.engine.refusal import IllegalAction, ReadOnly
from chronosim.engine.state import State
from chronosim.engine.turn import deal, end_turn, lay_out, perform
from chronosim.inputs import InputError, wrong_type
from chronosim.rules import COLOURS, Rules


class BaseGame(PlayersReadouts):
    """All of `Game` but its records, which are built on this class."""

    def __init__(
        self,
        rules: Rules,
        players: int,
        seed: int = 0,
        *,
        position: Mapping[str, Any] | None = None,
        effects: Iterable[Effect] | None = None,
    ) -> None:
        """The keywords serve `from_position` and records. Given `effects`, the house rules do just what those say."""
        if not isinstance(rules, Rules):
            raise wrong_type("a game's rules", "the Rules that load_rules returns", rules)
        self._equip(rules, Start(integer(players, "players"), integer(seed, "a seed"), deepcopy(position)), [])
        lay_out(self.state, key_of(seed))
        if position is None:
            deal(self.state)
        else:
            load(self.state, position)
        if rules.house:
            self.hooks: Hooks | None = Hooks(rules, rules.house_rules()) if effects is None else Script(rules, effects)
            self._open_turn(position is None or "order" not in position)

    @classmethod
    def from_position(cls, rules: Rules, position: Mapping[str, Any], seed: int = 0) -> Self:
        """Start at the beginning of a position's turn, with every card outside the hands in the draw pile."""
        if not isinstance(position, Mapping):
            raise wrong_type("a position", "a dict, as position() returns it", position)
        return cls(rules, count_players(position), seed, position=position)

    @raises
    def _equip(self, rules: Rules, start: Start, history: list[int]) -> None:
        self._rules = rules
        self.start: Readable[Start] = start
        self._history = history
        self.moves = Moves()
        self.state: Readable[State] = State(law_of(rules.at(start.players)))
        self.log: Log | None = None
        self.hooks = None
        self._foresight: Foresight | None = None
        self.is_in_a_run = False

    def _reading(self, facts: int) -> State:
        return self.state

    @property
    def seat(self) -> int:
        """Whose turn it is."""
        return self.state.seat

    @property
    def actor(self) -> int:
        """Who decides next: the seat on turn, or the owner of a building that must shrink."""
        return self.state.actor

    @property
    def over(self) -> bool:
        return self.state.winners != 0

    @property
    def hands(self) -> list[str]:
        hands = [spell_cards(self.state.hands[seat]) for seat in range(self.state.law.players)]
        return ReadOnly(hands, "a game's hands cannot be set; edit its position() and use Game.from_position")

    @exposed
    def legal_actions(self) -> Sequence[Action]:
        """The actor's legal actions, in a fixed order. The sequence stays as it is when the game goes on."""
        actions: Any = legal_in(self.state, self.moves)
        return actions  # type: ignore[no-any-return]

    @exposed
    def apply(self, action: Action | str) -> None:
        """Take an action. An illegal one raises `IllegalAction` and changes nothing."""
        self.take(self.checked(action))

    @exposed
    def write_to(self, log: Log) -> None:
        """Have a game that has not begun log its steps. Its copies don't."""
        if not isinstance(log, Log):
            raise wrong_type("a log", "a Log", log)
        self.log = log
        self.log.begin_game(self.state)

    @raises
    def take(self, action: int) -> None:
        """Take an action that is known to be legal."""
        if self._foresight is not None and self._foresight.failure is not None:
            raise self._foresight.failure
        state, log = self.state, self.log
        self._history.append(pack_step(state, action))
        if log is not None:
            log.begin_action(state, action)
        if verb_in(action) == w.END:
            self._end_turn(action)
        else:
            perform(state, action)
            if self.hooks is not None:
                self._call("after_action", (action_of(action),))
        if log is not None:
            log.end_action(state)

    @raises
    def _end_turn(self, action: int) -> None:
        last: bool = self.state.turn == self.state.law.turns
        state, hooks = self.state, self.hooks
        end_turn(state, cards_in(action))
        if hooks is not None:
            self._call("after_action", (action_of(action),))
            self._call("after_turn", ())
        if last:
            pass_turn(state)
            self._call("winners", ())
        if self.log is not None:
            self.log.end_turn(state, None if hooks is None else hooks.effects)
        if not last:
            pass_turn(state)
            self._open_turn(True)

    @raises
    def _open_turn(self, may_reorder: bool) -> None:
        if self.hooks is None:
            return
        self.hooks.turn_began = len(self._history)
        if may_reorder and not place_of(self.state.law, self.state.turn):
            self._call("order", ())
        self._call("before_turn", ())

    @raises
    def _call(self, hook: str, arguments: tuple[Any, ...]) -> None:
        if self.hooks is not None:
            self.hooks.call(self.state, hook, len(self._history), *arguments)

    def foresee_order(self) -> list[int]:
        """The order that the house rules would give the next round if it began now. The game is spoiled by it."""
        state = self.state
        begin_turn(state, state.round * state.law.players + 1, state.seat)
        with suppress(HouseRuleFailed):  # the real game will raise it, if it comes to that
            self._call("order", ())
        return order_of(state)

    @raises
    def checked(self, action: object) -> int:
        """The code of an action, if it is legal."""
        code = code_of(action)
        reason = objection(self.state, code)
        if reason is not None:
            raise IllegalAction(f'"{spell(code)}" is not legal: {reason}')
        return code

    @exposed
    def steps(self) -> list[Step]:
        """The actions taken so far."""
        return [unpack_step(step) for step in self._history]

    @exposed
    def effects(self) -> list[Effect]:
        """What the house rules have done so far."""
        return [] if self.hooks is None else self.hooks.effects[:]

    @property
    def throws(self) -> int:
        """How many calls of hooks have reached for the dice. A throw is like a drawn card: it cannot be taken back."""
        return 0 if self.hooks is None else self.hooks.throws

    @hybrid
    def without_dice(self) -> Self:
        """A copy for previews, in which a hook stops as it reaches for the dice. That still counts in `throws`."""
        game: Self = self.copy()
        if game.hooks is not None:
            game.hooks.withheld = w.READS_DICE
        return game

    @raises
    def sample_into(self, state: State, knower: int, key: Long) -> None:
        """Fill a state with a sample. It has its own copy of the house rules, so moves tried on it meet their hooks."""
        state.copy_from(self.state)
        deal_anew(state, knower, key)
        if self.hooks is None or not self.hooks.tried:
            return
        if self._foresight is None:
            decides_winners = bool(self.hooks.users["winners"])
            self._foresight = foresight_for(self._rules, self.state.law.players, decides_winners, self.is_in_a_run)
        self._foresight.attend(state, [self.hooks.instances[name] for name in self.hooks.tried])

    @exposed
    def price(self, action: Action | str) -> tuple[str, int, int]:
        """What an action costs, even if it is illegal: its own cards, the number of surcharge cards, and écus."""
        code = code_of(action)
        if w.BUILD <= verb_in(code) <= w.RENOVATE:
            offer = offer_for(self.state, code)
            if offer == w.NONE or not 0 < self.state.terms.offers[offer].cards <= w.MOST_CARDS:
                self.checked(action)  # says what is wrong
        price = price_of(self.state, code)
        return spell_cards(price.cards), price.surcharge_cards, price.ecus

    @exposed
    def hold(self, seat: int, cards: str) -> None:
        """Make a seat hold these cards, as a record says that it did."""
        if not 0 <= integer(seat, "a seat") < self.players or len(cards) > w.MOST_CARDS:
            raise InputError(f"seat {seat} cannot hold {cards}: a hand has at most {w.MOST_CARDS} cards")
        self._require_cards(cards)
        give_hand(self.state, seat, parse_cards(cards))

    @property
    def deck_key(self) -> int:
        """The seed of the draws. With the hands and the discards, it decides every later one."""
        return self.state.deck_key

    @exposed
    def redeal(self, hands: Sequence[str], discards: str, key: int) -> None:
        """Set every card as a record says. The draw pile is the rest of the deck."""
        state = self.state
        if len(hands) != self.players or max(map(len, hands)) > w.MOST_CARDS:
            raise InputError(f"it takes {self.players} hands of at most {w.MOST_CARDS} cards")
        self._require_cards("".join(hands) + discards)
        for colour in range(w.COLOURS):
            state.discards[colour] = discards.count(LETTERS[colour])
            state.pile[colour] = state.law.deck[colour] - state.discards[colour]
        take_from_pile(state, state.market)
        for seat in range(state.law.players):
            state.hands[seat] = take_from_pile(state, parse_cards(hands[seat]))
        state.deck_key = key

    @raises
    def _require_cards(self, cards: str) -> None:
        for colour in range(w.COLOURS):
            if (cards + self.market).count(LETTERS[colour]) > self.state.law.deck[colour]:
                raise InputError(f"the deck has too few {COLOURS[colour]} cards for {cards} (rule 1.6)")

    def sample(self, knower: int, key: Long) -> Self:
        """A copy in which all that one seat can't see is dealt anew, and gone from the history."""
        game: Self = self.copy()
        deal_anew(game.state, knower, key)
        game.start = start_known_to(self.start, knower)
        game._history = [step_known_to(step, knower) for step in self._history]
        return game

    @hybrid
    def copy(self) -> Self:
        """An independent game that will draw the same cards."""
        game: Self = type(self).__new__(type(self))
        game._equip(self._rules, self.start, self._history[:])
        game.state.copy_from(self.state)
        game.hooks = self.hooks and self.hooks.copy()
        return game

    def __reduce__(self) -> tuple[Any, ...]:
        kept = self._rules, self.start, self._history, self.hooks, (self.hands[:], self.discards, self.deck_key)
        return copyreg.__newobj__, (type(self),), kept  # type: ignore[attr-defined]

    def __setstate__(self, kept: tuple[Any, ...]) -> None:
        """Take the steps again. A sample doesn't know its earlier hands, so each step is given every card."""
        rules, start, history, hooks, cards = kept
        effects = [effect for effect in hooks.effects if effect.what != "draw"] if hooks else []
        BaseGame.__init__(self, rules, start.players, start.seed or 0, position=start.position, effects=effects)
        for step in history:
            self.state.hands[self.state.actor] = w.MOST_CARDS * w.ONE_OF_EACH
            self.take(code_of(unpack_step(step).action))
        self.redeal(*cards)
        self.start, self._history, self.hooks = start, history, hooks

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __repr__(self) -> str:
        moment = "over" if self.over else f"round {self.round}, seat {self.seat}"
        return f"<Game of {self.players}, {moment}, écus {self.ecus}>"


@exposed
def key_of(seed: int) -> int:
    """Fold any whole number into the 63 bits that the core takes."""
    return integer(seed, "a seed") % 0x7FFFFFFFFFFFFFE7
