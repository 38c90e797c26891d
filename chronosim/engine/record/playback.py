"""Playing a record back. Where a hand was not noted, the cards that it played are taken as held."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product, zip_longest

from chronosim.engine.actions import Action
from chronosim.engine.base_game import BaseGame
from chronosim.engine.notation import LETTERS
from chronosim.engine.record.model import UNKNOWN, Move, Record
from chronosim.engine.record.typed import in_order, with_nearest_moves
from chronosim.engine.refusal import IllegalAction
from chronosim.engine.story import Event, narrate, tell_effect
from chronosim.engine.words import MOST_CARDS
from chronosim.inputs import InputError, located

Told = tuple[list[str], Action | None, list[Event]]  # the hands as far as they are known, the last action, its events


class Playback:
    """Plays a record's moves on the game that it starts with."""

    def __init__(self, record: Record, game: BaseGame) -> None:
        self.record = record
        self.game = game
        # A written record's seed dealt its cards, so they are all known even before a line notes them.
        self.dealt = not record.typed and record.hands is None
        # A sample's record hides even how many cards its rivals began with.
        self.counted = record.typed or record.seed is not None
        self.known = [Counter(hand if record.position else "") for hand in self.game.hands]

    def moments(self) -> Iterator[Told]:
        """Stop before each move, and after the last."""
        game, moves = self.game, self.record.moves
        action, events = None, list(map(tell_effect, game.effects()))
        for index, move in enumerate(moves):
            with located(move.line and f"line {move.line}"):
                self._check_turn(move)
                if move.hand is not None:
                    self._check_house(index)
                    self._note(move.seat, move.hand)
                elif action is None or action.verb == "end":
                    self.dealt = False  # somebody has typed on
                certain = self.known[move.seat]
                unknown = (len(game.hands[move.seat]) if self.counted else MOST_CARDS) - certain.total()
                if unknown > 0 and not self.dealt:
                    self.known[move.seat] = certain + Counter(self._cards_shown(moves[index:], unknown))
                    self._hold(move.seat, game.hands[move.seat])
                yield self._moment(action, events)
                action, events = self._apply(move, certain)
        self._check_house(len(moves))
        if (last := self.record.last_hand) and last.hand is not None:
            with located(f"line {last.line}"):
                self._check_turn(last)
                self._note(last.seat, last.hand)
        if self.record.hands:
            with located("hands"):
                game.redeal(self.record.hands, self.record.discards or "", self.record.draws or 0)
            self.known = list(map(Counter, self.record.hands))
        yield self._moment(action, events)

    def _moment(self, action: Action | None, events: list[Event]) -> Told:
        hands = [
            hand if self.dealt else in_order(known.elements()).ljust(len(hand), UNKNOWN)
            for known, hand in zip(self.known, self.game.hands, strict=True)
        ]
        return hands, action, events

    def _check_turn(self, move: Move) -> None:
        game = self.game
        if game.over:
            raise InputError(f"the game ended on the line before, with round {game.round} (rule 2.2)")
        if move.seat != game.seat:
            raise InputError(
                f"it is seat {game.seat}'s turn in round {game.round}, not seat {move.seat}'s (rule 2.2). Seats count"
                f' from 0, and a turn without actions is written "{game.seat}: end"'
            )
        if move.round not in (None, game.round):
            raise InputError(f"this turn is in round {game.round}, but stands under round {move.round} (rule 2.2)")

    def _check_house(self, step: int) -> None:
        if self.dealt and self.record.rules.house:
            written = [effect for effect in self.record.effects if effect.step <= step]
            for was, now in zip_longest(written, self.game.effects(), fillvalue="nothing"):
                if was != now:
                    raise InputError(f'a house rule has changed: it did "{was}" in this game, and now does "{now}"')

    def _note(self, seat: int, hand: str) -> None:
        held, cards = self.game.hands[seat], Counter(hand.replace(UNKNOWN, ""))
        if self.counted and len(hand) != len(held):
            raise InputError(f"seat {seat} holds {len(held)} cards, not {len(hand)} (rule 3.4); write ? for any other")
        if self.record.typed:
            cards |= self.known[seat]
            if cards.total() > len(held):
                kept = in_order(self.known[seat].elements())
                raise InputError(f"seat {seat} still holds {kept}, so its hand is not {hand} (rule 3.4)")
        self.known[seat] = cards
        self._hold(seat, held[: len(hand)])

    def _hold(self, seat: int, like: str) -> None:
        hand = _completed(self.known[seat], like)
        if hand != self.game.hands[seat]:
            self.game.hold(seat, hand)

    def _cards_shown(self, moves: Sequence[Move], most: int) -> str:
        """The first cards that a turn plays beyond those known to be held, as far as its next draw."""
        trial, seat = self.game.copy(), moves[0].seat
        held, shown = self.known[seat].copy(), ""
        with suppress(InputError):  # the move is refused when its own time comes
            for move in moves:
                action = Action(move.action)
                given = _given(trial, action)
                shown += in_order((given - held).elements())
                held = held - given + _taken(action)
                if len(shown) >= most or action.verb in ("exchange", "end"):
                    break
                trial.hold(seat, in_order(given.elements()))
                trial.apply(action)
        return shown[:most]

    def _apply(self, move: Move, certain: Counter[str]) -> tuple[Action, list[Event]]:
        game, seat = self.game, move.seat
        try:
            action = Action(move.action)
            before = game.copy()
            events = narrate(game, action)
        except IllegalAction as error:
            raise with_nearest_moves(error, move.action, self._possible_games(seat, certain)) from None
        given = _given(before, action)
        self.known[seat] = given if action.verb == "end" else self.known[seat] - given + _taken(action)
        return action, events

    def _possible_games(self, seat: int, certain: Counter[str]) -> Iterator[BaseGame]:
        """The game with each hand that the seat may hold."""
        unknown = 0 if self.dealt else len(self.game.hands[seat]) - certain.total()
        for cards in dict.fromkeys(map(in_order, product(LETTERS, repeat=unknown))):
            game = self.game.copy()
            with suppress(InputError):  # the deck has too few
                game.hold(seat, _completed(certain + Counter(cards), game.hands[seat]))
                yield game


def _completed(known: Counter[str], hand: str) -> str:
    """The known cards, filled up to the size of a hand with cards of that hand."""
    return in_order([*known.elements(), *(Counter(hand) - known).elements()][: max(len(hand), known.total())])


def _given(game: BaseGame, action: Action) -> Counter[str]:
    """The cards of the hand that an action plays, discards or keeps."""
    return Counter(game.price(action)[0] + action.cards)


def _taken(action: Action) -> Counter[str]:
    return Counter(str(action).split()[1] if action.verb == "swap" else "")
