"""One game between people and strategies, saved after every action."""

import re
import secrets
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from chronosim import engine
from chronosim.engine import Action, Game, IllegalAction, Moment, Record
from chronosim.inputs import InputError
from chronosim.play.choices import Choices
from chronosim.play.moments import reveals_in, seen_by, tried
from chronosim.play.notes import NotedFile
from chronosim.report import Replay, frame_of
from chronosim.strategies import Registry, View, decide


class Sitting:
    """Nothing that its methods return holds a card that the asking seat may not see, until the game is over."""

    def __init__(self, record: Record, path: Path, registry: Registry) -> None:
        self.record = record
        self.path, self._file = path, NotedFile(path)
        self.rivals = {seat: registry.factory(spec)() for seat, spec in record.strategies.items()}
        self.people = [seat for seat in range(record.players) if seat not in self.rivals]
        self.version = secrets.randbelow(10**9)  # each request names it, so that a stale tab can do no harm
        self.moments: list[Moment] = []
        self._undo: list[int] = []  # the moments that undo can go back to
        self._planned: list[Action] = []  # the rest of a rival's turn
        self._choices: Choices | None = None
        for moment in engine.play_back(record):
            self._add([moment._replace(hands=moment.game.hands)])

    @property
    def game(self) -> Game:
        return self.moments[-1].game

    def state(self, seat: int | None) -> dict[str, Any]:
        """For the person in a seat. Where several share the screen, a hand shows only in its own turn."""
        game, moments = self.game, self.moments
        person = not game.over and game.actor in self.people
        if self.people[1:]:
            # Where a tile shrinks to needs no cards, so nobody has to look away for it.
            seat = game.actor if person and (seat == game.actor or game.actor != game.seat) else None
            shown = seat if seat == game.seat else None
        else:
            seat = shown = self.people[0]
        hands = [hand if owner == shown else "?" * len(hand) for owner, hand in enumerate(game.hands)]
        # The frame has the last action. As a turn begins, it has all that was done since that seat's last turn.
        since = max((index for index, each in enumerate(moments[:-1]) if each.game.seat == game.seat), default=0)
        return {
            "version": self.version,
            "frame": frame_of(moments[since:]) | {"hands": hands, "turn": (game.round, game.seat)},
            "log": frame_of([moments[0], *moments])["events"],
            "outcome": self.replay().outcome() if game.over else None,
            "actor": game.actor,
            "rival": not game.over and not person,
            "seat": seat,
            "deciding": person and seat is not None,
            "hand": "" if shown is None else hands[shown],
            "undo": seat == game.seat and bool(self._undo),
        }

    def choices(self, seat: int | None) -> Choices:
        self._require(seat)
        self._choices = self._choices or Choices(self.game)
        return self._choices

    def act(self, seat: int | None, text: str) -> None:
        """Take all the actions in the text, or none of them."""
        self._require(seat)
        trial = self.moments[-1:]
        for part in filter(str.strip, re.split("[,;]", text)):
            game = trial[-1].game
            if reveals_in(trial) or game.actor != seat:  # a refusal after a draw would give the cards away
                raise IllegalAction(f'nothing was played. Stop after "{trial[-1].action}", to see what it brings.')
            try:
                trial += tried(game, [engine.read_action(part)])[1:]
            except IllegalAction as error:
                refusal = engine.with_nearest_moves(error, part, [seen_by(game, game.actor).without_dice()])
                raise IllegalAction(f"nothing was played, because {refusal}" if trial[1:] else refusal) from None
        if trial[1:]:
            self.save(trial[-1].game)
            self._add(trial[1:])

    def let_rival_play(self, most: int | None = None) -> None:
        """Take up to `most` actions for a strategy, until its turn ends or another seat must decide."""
        self._planned = self._planned or list(self._plan())
        for moment in tried(self.game, self._planned[:most])[1:]:
            self.save(moment.game)
            self._add([moment])
            del self._planned[0]

    def undo(self, seat: int | None) -> None:
        if not self._undo or seat != self.game.seat or seat not in self.people:
            raise InputError("undo goes back only within your own turn, and not past a drawn card or a throw of dice")
        self.save(self.moments[self._undo[-1]].game)
        del self.moments[self._undo.pop() + 1 :], self._planned[:]

    def replay(self) -> Replay:
        if not self.game.over:
            raise InputError("a review shows every hand, so it waits until the game is over")
        return Replay(self._record_of(self.game), self.path.name)

    def save(self, game: Game) -> None:
        self._file.save(engine.spell_record(self._record_of(game)))
        self.version += 1
        self._choices = None

    def _require(self, seat: int | None) -> None:
        if self.game.over:
            raise IllegalAction("the game is over (rule 2.2)")
        if seat != self.game.actor or seat not in self.people:
            raise IllegalAction(f"it is for seat {self.game.actor} to decide now (rule 2.2)")

    def _plan(self) -> Iterator[Action]:
        game = self.game.copy()
        seat = game.actor
        view = View(game, seat, self.record.seed or 0)
        while seat in self.rivals and game.actor == seat and not game.over:
            yield (action := decide(self.rivals[seat], view))
            if action.verb == "end":
                return
            game.apply(action)

    def _add(self, move: list[Moment]) -> None:
        """Add the moments of one move, which undo takes back together. The cards kept at the end stay hidden."""
        if move[-1].action and move[-1].action.verb == "end":
            move[-1] = move[-1]._replace(action=Action("end"))
        if not self.moments or reveals_in(self.moments[-1:] + move):
            self._undo.clear()
        elif self.game.actor == self.game.seat:
            self._undo.append(len(self.moments) - 1)
        self.moments += move

    def _record_of(self, game: Game) -> Record:
        seated = self.record
        return replace(engine.record_of(game), names=seated.names, strategies=seated.strategies, scripted=False)
