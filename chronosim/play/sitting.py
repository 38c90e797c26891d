"""One game between people and strategies, saved after every action."""

import re
import secrets
from dataclasses import replace
from pathlib import Path
from typing import Any

from chronosim.engine import (
    Action,
    Game,
    IllegalAction,
    Moment,
    Record,
    play_back,
    read_action,
    record_of,
    spell_record,
    with_nearest_moves,
)
from chronosim.inputs import InputError
from chronosim.outputs import write_file
from chronosim.play.advice import advise, advise_actor, drew, face_down, following, seen_by
from chronosim.play.choices import Choices
from chronosim.report import Replay, Step, changes_of, replay_of, step_between
from chronosim.strategies import Registry, View, decide


class Sitting:
    """Nothing that its methods return holds a card that the asking seat may not see, until the game is over."""

    def __init__(self, record: Record, path: Path, registry: Registry) -> None:
        self.record = record
        self.path = path
        self.rivals = {seat: registry.factory(spec)() for seat, spec in record.strategies.items()}
        self.people = [seat for seat in range(record.players) if seat not in self.rivals]
        self.version = secrets.randbelow(10**9)  # an order names it, so that a stale tab can do no harm
        self.moments: list[Moment] = []
        self._steps: list[Step] = []
        self._changes: list[dict[str, Any]] = []  # one for each moment, as the page draws it
        self._halfway: set[int] = set()  # moments inside one order, which undo passes over
        self._choices: Choices | None = None
        self._saved = b""
        for moment in play_back(record):
            self._add(face_down(moment.game, moment.action, moment.events))
        self._save(self.game)

    @property
    def game(self) -> Game:
        return self.moments[-1].game

    def _record_of(self, game: Game) -> Record:
        return replace(record_of(game), names=self.record.names, strategies=self.record.strategies)

    def _save(self, game: Game) -> None:
        text = spell_record(self._record_of(game))
        if self._saved and self.path.is_file() and self.path.read_bytes() != self._saved:
            raise OSError(f"{self.path} was changed by an editor or by another table, so it is left as it is")
        write_file(self.path, text)
        self._saved = self.path.read_bytes() if self.path.is_file() else b""
        self.version += 1
        self._choices = None

    def _add(self, moment: Moment) -> None:
        step = step_between(self.moments[-1] if self.moments else moment, moment)
        if moment.action and moment.action.verb == "end" and moment.action.cards:
            step = replace(step, action=f"end {'?' * len(moment.action.cards)}")
        self.moments.append(moment)
        self._changes += changes_of([step], self._steps[-1] if self._steps else None)
        self._steps.append(step)

    def _take(self, action: Action) -> None:
        moment = following(self.game, action)
        self._save(moment.game)
        self._add(moment)

    def state(self, seat: int | None) -> dict[str, Any]:
        """For the person in a seat. Where several share the screen, a hand shows only in its own turn."""
        game = self.game
        deciding = not game.over and game.actor in self.people
        if self.people[1:]:
            # Where a tile shrinks to needs no cards, so nobody has to look away for it.
            seat = game.actor if deciding and (seat == game.actor or game.actor != game.seat) else None
            shown = seat == game.seat
        else:
            seat, shown = self.people[0], True
        return {
            "version": self.version,
            "changes": self._changes[:],
            "outcome": self.replay().outcome() if game.over else None,
            "turn": (game.round, game.seat),
            "actor": game.actor,
            "rival": not game.over and not deciding,
            "seat": seat,
            "hand": game.hands[seat] if seat is not None and shown else None,
            "choices": self.choices(seat).offered() if deciding and seat is not None else None,
            "undo": seat == game.seat and self._undone() is not None,
            "stock": game.stock,
            "cubes": game.cubes,
            "discards": game.discards,
        }

    def choices(self, seat: int | None) -> Choices:
        self._require(seat)
        self._choices = self._choices or Choices(self.game)
        return self._choices

    def _require(self, seat: int | None) -> None:
        if self.game.over:
            raise IllegalAction("the game is over (rule 2.2)")
        if seat != self.game.actor or seat not in self.people:
            raise IllegalAction(f"it is for seat {self.game.actor} to decide now (rule 2.2)")

    def act(self, seat: int | None, text: str) -> None:
        """Take actions in order. Those before a refused one stand, since one of them may have drawn a card."""
        for number, part in enumerate(filter(str.strip, re.split("[,;]", text))):
            self._require(seat)
            try:
                action = read_action(part)
                self._take(action)
            except IllegalAction as error:
                raise with_nearest_moves(error, part, [self.game]) from None
            if number:
                self._halfway.add(len(self.moments) - 2)
            if action.verb == "end":
                return

    def let_rival_play(self) -> None:
        """Play for a strategy until its turn ends or another seat must decide."""
        game = self.game.copy()
        seat = game.actor
        view = View(game, seat, self.record.seed or 0)
        while seat in self.rivals and game.actor == seat and not game.over:
            action = decide(self.rivals[seat], view)
            self._take(action)
            game.apply(action)
            if action.verb == "end":
                return

    def _undone(self) -> int | None:
        """The moment that undo would return to."""
        for index in reversed(range(len(self.moments) - 1)):
            before, after = self.moments[index : index + 2]
            if after.action and drew(before.game, after.action, after.game):
                return None
            earlier = self.moments[index - 1].game
            halfway = index in self._halfway and before.action and not drew(earlier, before.action, before.game)
            if before.game.actor == before.game.seat and not halfway:
                return index
        return None

    def undo(self, seat: int | None) -> None:
        index = self._undone()
        if index is None or seat != self.game.seat or seat not in self.people:
            raise InputError("undo goes back only within your own turn, and not past a card that was drawn")
        self._save(self.moments[index].game)
        del self.moments[index + 1 :], self._steps[index + 1 :], self._changes[index + 1 :]
        self._halfway = {each for each in self._halfway if each < index}

    def hint(self, seat: int | None) -> list[str]:
        self._require(seat)
        game = self.game
        return list(map(str, advise(seen_by(game, game.seat)) if seat == game.seat else [advise_actor(game)]))

    def replay(self) -> Replay:
        if not self.game.over:
            raise InputError("a review shows every hand, so it waits until the game is over")
        return replay_of(self._record_of(self.game), self.path.name)
