# compiled
"""What one seat may know of a game."""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import Any

from chronosim.engine.actions import Action, Actions, legal_in
from chronosim.engine.base_game import BaseGame, key_of
from chronosim.engine.bits import Long, Readable, blend, exposed, raises
from chronosim.engine.game import Game
from chronosim.engine.house.table import integer
from chronosim.engine.law import Law
from chronosim.engine.notation import spell_cards
from chronosim.engine.position import position_of
from chronosim.engine.readouts import PlayersReadouts
from chronosim.engine.state import State
from chronosim.engine.terms import forbidding
from chronosim.inputs import wrong_type
from chronosim.strategies.ahead import LookAhead, Previews


class View(PlayersReadouts):
    """A seat's window on the game being played. Nothing on it depends on the other hands or the draw pile."""

    def __init__(self, game: BaseGame, seat: int, seed: int) -> None:
        if not isinstance(game, BaseGame):
            raise wrong_type("a view's game", "a Game", game)
        if not 0 <= integer(seat, "a seat") < game.players:
            raise ValueError(f"there is no seat {seat}")
        self._game, self._rules = game, game.rules
        self.seat: Readable[int] = seat  # the seat that this view belongs to, which is the one that decides
        self._key: Long = blend(key_of(seed), 1 + seat)
        self._turn = self._foreseen_on = 0
        self._stream: Long = 0
        self._rng: random.Random | None = None
        self._previews: Previews | None = None

    def _reading(self, facts: int) -> State:
        return self._game.state

    def _catch_up(self) -> None:
        """Restart the seat's random numbers each turn, so that two variants of a deal draw the same ones again."""
        if self._turn != self._game.state.turn:
            self._turn = self._game.state.turn
            self._stream = blend(self._key, 2 * self._turn)
            self._rng = None

    def next_seed(self) -> Long:
        """63 random bits, for the built-in strategies and for samples."""
        self._catch_up()
        self._stream = blend(self._stream, 0)
        return self._stream

    @raises
    def sample_into(self, state: State) -> None:
        """For the built-in strategies: fill a state with a sample, which foresees what the house rules would do."""
        self._require_move()
        self._game.sample_into(state, self.seat, self.next_seed())
        if state.has_house_order and state.round < state.law.rounds:
            if self._foreseen_on != state.turn:
                self._foreseen_on = state.turn
                self._next_order: list[int] = self._game.sample(self.seat, self.next_seed()).foresee_order()
            for place in range(state.law.players):
                state.house_order[place] = self._next_order[place]

    def law(self) -> Law:
        return self._game.state.law

    def legal_without(self, without: frozenset[str]) -> Actions:
        """For the built-in strategies: the legal actions, if these things were forbidden."""
        self._require_move()
        state, terms = self._game.state, self._game.state.terms
        if without:
            state.terms = forbidding(terms, without)
        actions = legal_in(state, self._game.moves)
        state.terms = terms
        return actions

    @raises
    def checked(self, choice: object) -> int:
        """The code of a strategy's choice, if it is legal."""
        return self._game.checked(choice)

    @property
    def rng(self) -> random.Random:
        """The seat's own seeded generator. Drawing from it never changes the cards."""
        self._catch_up()
        if self._rng is None:
            self._rng = random.Random(blend(self._key, 2 * self._turn + 1))
        return self._rng

    @property
    def on_turn(self) -> int:
        """Whose turn it is. That is another seat while this one says where its building shrinks to."""
        return self._game.seat

    @property
    def house(self) -> list[str]:
        """What the house rules have done so far, a sentence for each deed."""
        return [effect.sentence for effect in self._game.effects()]

    @property
    def hand(self) -> str:
        return spell_cards(self._game.state.hands[self.seat])

    @exposed
    def legal_actions(self) -> Sequence[Action]:
        self._require_decision()
        return self._game.legal_actions()

    @exposed
    def look_ahead(self) -> LookAhead:
        """What each legal action would do, as NumPy arrays in the order of `legal_actions()`."""
        self._require_decision()
        if self._previews is None:
            self._previews = Previews(self._game.state.law)
        state = self._game.state
        if self._game.hooks is not None:  # hooks can read the hands, so they are shown a sample
            state = State(state.law)
            self._game.sample_into(state, self.seat, self._key)
        return self._previews.look(state)

    @raises
    def _require_decision(self) -> None:
        """A view that is kept and used while another seat decides would give that seat's hand away."""
        if self._game.state.actor != self.seat:
            raise RuntimeError(f"seat {self.seat} has nothing to decide now")

    @raises
    def _require_move(self) -> None:
        if self._game.state.winners:
            raise RuntimeError("the game is over, so there is no action to choose")
        self._require_decision()

    @exposed
    def position(self) -> dict[str, Any]:
        """The position, with None for the other hands."""
        position = position_of(self._game.state)
        position["hands"] = [hand if seat == self.seat else None for seat, hand in enumerate(position["hands"])]
        return position

    @exposed
    def sample(self) -> Game:
        """A game of one's own in the same state, with the hidden cards dealt anew."""
        return self._game.sample(self.seat, self.next_seed())  # type: ignore[return-value]


@exposed
def view_of(game: Game, seed: int) -> View:
    """The view of the seat that decides next."""
    return View(game, game.actor, seed)
