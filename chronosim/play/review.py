"""Judging a game turn by turn, in each seat's chance of winning and in écus. review_output.py puts it into words.

A turn is cut into stretches wherever it draws cards or throws dice. Each stretch is set against the best that the
adviser finds with the same knowledge. A draw is worth the mean of what it might bring, and the rest is luck.
"""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from chronosim.engine import Action, Game, Moment
from chronosim.play.advice import DRAWS, ECU, QUICK, advice_from, as_known, best, mean_over, outcomes, tally, worth
from chronosim.play.moments import reveals_in, seen_by, tried
from chronosim.report import Replay

LEAST_LOSS, LEAST_ECUS = 0.01, 1  # a stretch is a mistake if it cost either
MISTAKES_A_SEAT = 3


class Stretch(NamedTuple):
    """A part of a turn as it was played, and the best that could have been done instead."""

    round: int
    seat: int
    start: int  # the indices of the moment before it, and of the moment after its turn
    end: int
    played: list[Moment]  # from the one to the other
    chance: float  # of winning, as it was played
    loss: float  # what the better actions add to that chance
    ecus: float  # what they add to the seat's expected lead
    better: list[Moment]  # from the same moment
    then: list[Moment]  # if `better` ends in a draw or a throw, the rest of the turn after its likeliest outcome

    @property
    def cost(self) -> float:
        """What mistakes are ranked by. Écus tell them apart once a game is as good as won or lost."""
        return self.loss + ECU * self.ecus


class JudgedTurn(NamedTuple):
    worst: Stretch
    loss: float  # of all its stretches
    luck: float | None  # what its draws and throws added to the chance of winning, if its cards are all known


class Review:
    def __init__(self, replay: Replay) -> None:
        moments, ends, record = replay.moments, turn_ends(replay.moments), replay.record
        self.replay = replay
        self.turns: list[JudgedTurn] = []
        # Each seat's chance of winning, by the index of the first moment and of the moment after each turn.
        self.chances = {0: mean_over(_hands_dealt(seen_by(moments[0].game, moments[0].game.seat), "")).chances}
        kept = [""] * record.players
        for start, end in pairwise([0, *ends]):
            seat = moments[start].game.seat
            self.turns.append(judge_turn(moments, start, end, kept[seat]))
            kept[seat] = ends[end].cards
            self.chances[end] = worth(moments[end - 1].game, ends[end]).chances
        self.by_seat = [[turn for turn in self.turns if turn.worst.seat == seat] for seat in range(record.players)]
        # The worst few of each seat, with people's before those of strategies.
        self.mistakes = [mistake for turns in self.by_seat for mistake in _mistakes(turns)[:MISTAKES_A_SEAT]]
        self.mistakes.sort(key=lambda each: (each.seat in record.strategies, -each.cost))


def mistakes_in(moments: list[Moment], seats: Container[int]) -> list[Stretch]:
    """The worst mistake in each turn of these seats, worst first. This is much quicker than a whole review."""
    turns = pairwise([0, *turn_ends(moments)])
    return _mistakes(judge_turn(moments, start, end) for start, end in turns if moments[start].game.seat in seats)


def _mistakes(turns: Iterable[JudgedTurn]) -> list[Stretch]:
    found = [worst for worst, _, _ in turns if worst.loss >= LEAST_LOSS or worst.ecus >= LEAST_ECUS]
    return sorted(found, key=lambda each: -each.cost)


def turn_ends(moments: list[Moment]) -> dict[int, Action]:
    """The actions that end a turn, by the index of the moment after each."""
    return {index: each.action for index, each in enumerate(moments) if each.action and each.action.verb == "end"}


def judge_turn(moments: list[Moment], start: int, end: int, kept: str | None = None) -> JudgedTurn:
    """Judge the turn between two moments. Its luck is weighed if `kept` gives the cards kept from the turn before."""
    seat = moments[start].game.seat
    stretches, luck = [], 0.0
    for begin, stop in pairwise(start + index for index in [0, *reveals_in(moments[start : end + 1])]):
        game, hands, action, _ = moments[begin]
        if "?" in hands[seat]:
            kept = None
            if stop != end:  # without the hand, nobody can say whether an exchange was wise
                continue
        if kept is not None:
            game, drew = seen_by(game, seat), begin > start
            others = outcomes(moments[begin - 1].game, action) if drew and action else _hands_dealt(game, kept)
            luck += best(game, QUICK, drew).prospects.chances[seat] - mean_over(others, QUICK, drew).chances[seat]
        stretches.append(_judge_stretch(moments[: end + 1], begin, stop))
    worst = max(stretches, key=lambda each: each.cost)
    return JudgedTurn(worst, sum(each.loss for each in stretches), None if kept is None else luck)


def _judge_stretch(moments: list[Moment], start: int, stop: int) -> Stretch:
    start, (ideal, advised) = advice_from(moments, start)
    game, advisers = as_known(moments[start])
    seat, actions = game.seat, [moment.action for moment in moments[start + 1 : stop + 1] if moment.action]
    played = worth(seen_by(moments[stop - 1].game, seat), actions[-1], advisers)
    if advised == actions or ideal.score(seat) < played.score(seat):
        ideal = played
    better, then = tried(game, advised), []
    if advised[-1].verb != "end":
        likeliest = tally(outcomes(better[-2].game, advised[-1]))[0][0]
        then = tried(likeliest, best(likeliest, advisers, to_end=True).actions)
    chance = played.chances[seat]
    loss, ecus = max(0.0, ideal.chances[seat] - chance), ideal.lead(seat) - played.lead(seat)
    return Stretch(game.round, seat, start, len(moments) - 1, moments[start:], chance, loss, ecus, better, then)


def _hands_dealt(game: Game, kept: str) -> Iterator[Game]:
    """The game with hands that the seat might have drawn, as a rival who held only the kept cards would expect."""
    seat, blind = game.seat, game.copy()
    rival = (seat + 1) % game.players
    blind.hold(seat, "".join((Counter(game.hands[seat]) - Counter(kept)).elements()))
    blind.hold(rival, kept)
    for sample in range(DRAWS):
        dealt = game.copy()
        dealt.hold(seat, kept + seen_by(blind, rival, sample).hands[seat])
        yield dealt
