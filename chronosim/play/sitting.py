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
from chronosim.inputs import InputError, read_text
from chronosim.outputs import write_file
from chronosim.play.advice import hint
from chronosim.play.choices import Choices
from chronosim.play.moments import face_down, following, reveals_in, seen_by
from chronosim.play.notes import split_notes, with_notes
from chronosim.report import Replay, frames_of, replay_of
from chronosim.strategies import Registry, View, decide


class Sitting:
    """Nothing that its methods return holds a card that the asking seat may not see, until the game is over."""

    def __init__(self, record: Record, path: Path, registry: Registry) -> None:
        self.record = record
        self.path = path
        self.rivals = {seat: registry.factory(spec)() for seat, spec in record.strategies.items()}
        self.people = [seat for seat in range(record.players) if seat not in self.rivals]
        self.version = secrets.randbelow(10**9)  # each request names it, so that a stale tab can do no harm
        start, *rest = (face_down(each.game, each.action, each.events) for each in play_back(record))
        self.moments = [start]
        self._frames = frames_of([start])
        self._undo: list[int] = []  # the moments that undo can go back to
        self._choices: Choices | None = None
        self._saved: list[str] = []  # the lines of the record, without their notes
        for moment in rest:
            self._add([moment])
        self._save(self.game)

    @property
    def game(self) -> Game:
        return self.moments[-1].game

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
            "frames": self._frames[:],
            "outcome": self.replay().outcome() if game.over else None,
            "turn": (game.round, game.seat),
            "actor": game.actor,
            "rival": not game.over and not deciding,
            "seat": seat,
            "hand": game.hands[seat] if seat is not None and shown else None,
            "choices": self.choices(seat).offered() if deciding and seat is not None else None,
            "undo": seat == game.seat and bool(self._undo),
            "stock": game.stock,
            "cubes": game.cubes,
            "discards": game.discards,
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
                trial.append(following(game, read_action(part)))
            except IllegalAction as error:
                refusal = with_nearest_moves(error, part, [seen_by(game, game.actor).without_dice()])
                raise IllegalAction(f"nothing was played, because {refusal}" if trial[1:] else refusal) from None
        if trial[1:]:
            self._take(trial[1:])

    def let_rival_play(self) -> None:
        """Play for a strategy until its turn ends or another seat must decide."""
        game = self.game.copy()
        seat = game.actor
        view = View(game, seat, self.record.seed or 0)
        while seat in self.rivals and game.actor == seat and not game.over:
            action = decide(self.rivals[seat], view)
            self._take([following(game, action)])
            game.apply(action)
            if action.verb == "end":
                return

    def undo(self, seat: int | None) -> None:
        if not self._undo or seat != self.game.seat or seat not in self.people:
            raise InputError("undo goes back only within your own turn, and not past a drawn card or a throw of dice")
        self._save(self.moments[self._undo[-1]].game)
        kept = self._undo.pop() + 1
        del self.moments[kept:], self._frames[kept:]

    def hint(self, seat: int | None) -> list[str]:
        self._require(seat)
        return list(map(str, hint([each._replace(hands=each.game.hands) for each in self.moments])))

    def replay(self) -> Replay:
        if not self.game.over:
            raise InputError("a review shows every hand, so it waits until the game is over")
        return replay_of(self._record_of(self.game), self.path.name)

    def _require(self, seat: int | None) -> None:
        if self.game.over:
            raise IllegalAction("the game is over (rule 2.2)")
        if seat != self.game.actor or seat not in self.people:
            raise IllegalAction(f"it is for seat {self.game.actor} to decide now (rule 2.2)")

    def _take(self, move: list[Moment]) -> None:
        self._save(move[-1].game)
        self._add(move)

    def _add(self, move: list[Moment]) -> None:
        """Add the moments of one move, which undo takes back together. The cards kept at the end stay hidden."""
        if move[-1].action and move[-1].action.verb == "end":
            move[-1] = move[-1]._replace(action=Action("end"))
        if reveals_in([self.moments[-1], *move]):
            self._undo.clear()
        elif self.game.actor == self.game.seat:
            self._undo.append(len(self.moments) - 1)
        self._frames += frames_of([self.moments[-1], *move])[1:]
        self.moments += move

    def _record_of(self, game: Game) -> Record:
        return replace(record_of(game), names=self.record.names, strategies=self.record.strategies, scripted=False)

    def _save(self, game: Game) -> None:
        """Write the record with the notes that its file has, even those that were added during the game."""
        text = spell_record(self._record_of(game))
        if self.path.is_file():
            old = read_text(self.path)
            if self._saved and split_notes(old)[0] != self._saved:
                raise OSError(f"{self.path} was changed by an editor or by another table, so it is left as it is")
            text = with_notes(text, old)
        write_file(self.path, text)
        self._saved = split_notes(text)[0]
        self.version += 1
        self._choices = None
