"""Judging a game turn by turn, in each seat's chance of winning and in écus. review_output.py puts it into words.

A turn is cut into stretches wherever it draws cards or throws dice. Each stretch is set against the best that the
adviser finds with the same knowledge. A draw is worth the mean of what it might bring, and the rest is luck.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from chronosim.engine import Action, Game, Moment
from chronosim.play import advice
from chronosim.play.moments import reveals_in, seen_by, tried
from chronosim.report import Replay

LEAST_LOSS, LEAST_ECUS = 0.01, 1  # a stretch is a mistake if it cost either
MISTAKES_A_SEAT = 3


@dataclass(frozen=True)
class Stretch:
    """A part of a turn as it was played, and the best that could have been done instead."""

    round: int
    seat: int
    start: int  # the index of the moment before it
    played: list[Moment]  # from that moment to the end of the turn
    chance: float  # of winning, as it was played
    best: float  # the chance after the better actions
    ecus: float  # what those add to the seat's expected lead
    better: list[Moment]  # from the same moment
    then: list[Moment]  # if `better` ends in a draw or a throw, the rest of the turn after its likeliest outcome

    @property
    def end(self) -> int:
        return self.start + len(self.played) - 1

    @property
    def hand(self) -> str:
        return self.played[0].hands[self.seat]

    @property
    def loss(self) -> float:
        return max(0.0, self.best - self.chance)

    @property
    def cost(self) -> float:
        """What mistakes are ranked by. Écus tell them apart once a game is as good as won or lost."""
        return self.loss + advice.ECU * self.ecus


@dataclass(frozen=True)
class JudgedTurn:
    worst: Stretch
    loss: float  # of all its stretches
    luck: float | None  # what its draws and throws added to the chance of winning, if its cards are all known


@dataclass(frozen=True)
class Review:
    replay: Replay
    chances: dict[int, list[float]]  # by the index of the first moment, and of the moment after each turn
    turns: list[JudgedTurn]

    @property
    def mistakes(self) -> list[Stretch]:
        """The worst few of each seat, worst first, with people's before those of strategies."""
        found, record = _mistakes(self.turns), self.replay.record
        by_seat = [[each for each in found if each.seat == seat] for seat in range(record.players)]
        worst = [each for own in by_seat for each in own[:MISTAKES_A_SEAT]]
        return sorted(worst, key=lambda each: (each.seat in record.strategies, -each.cost))

    def play_and_luck(self, seat: int) -> tuple[float, float | None]:
        """What a seat's turns took from its chance of winning, and what its luck added.

        The luck is None unless every hand is known, since the hands that are played out in full are the good ones.
        """
        turns = [turn for turn in self.turns if turn.worst.seat == seat]
        luck = [turn.luck for turn in turns if turn.luck is not None]
        return -sum(turn.loss for turn in turns), sum(luck) if len(luck) == len(turns) else None


def review_of(replay: Replay) -> Review:
    moments, ends = replay.moments, turn_ends(replay.moments)
    first = seen_by(moments[0].game, moments[0].game.seat)
    chances = {0: advice.mean_over(_hands_dealt(first, ""), _quick_turn).chances}
    kept = [""] * replay.record.players
    turns = []
    for start, end in pairwise([0, *ends]):
        seat = moments[start].game.seat
        turns.append(judge_turn(moments, start, end, kept[seat]))
        kept[seat] = ends[end].cards
        chances[end] = advice.prospects_after(moments[end - 1].game, ends[end]).chances
    return Review(replay, chances, turns)


def mistakes_in(replay: Replay, seats: Iterable[int]) -> list[Stretch]:
    """The worst mistake in each turn of these seats, worst first. This is much quicker than a whole review."""
    moments, seats = replay.moments, set(seats)
    turns = [turn for turn in pairwise([0, *turn_ends(moments)]) if moments[turn[0]].game.seat in seats]
    return _mistakes(judge_turn(moments, *turn) for turn in turns)


def _mistakes(turns: Iterable[JudgedTurn]) -> list[Stretch]:
    found = [turn.worst for turn in turns if turn.worst.loss >= LEAST_LOSS or turn.worst.ecus >= LEAST_ECUS]
    return sorted(found, key=lambda each: -each.cost)


def turn_ends(moments: list[Moment]) -> dict[int, Action]:
    """The actions that end a turn, by the index of the moment after each."""
    return {index: each.action for index, each in enumerate(moments) if each.action and each.action.verb == "end"}


def judge_turn(moments: list[Moment], start: int, end: int, kept: str | None = None) -> JudgedTurn:
    """Judge the turn between two moments. Its luck is weighed if `kept` gives the cards kept from the turn before."""
    seat = moments[start].game.seat
    stretches, luck = [], 0.0
    for begin, stop in pairwise(start + index for index in [0, *reveals_in(moments[start : end + 1])]):
        if "?" in moments[begin].hands[seat]:
            kept = None
            if stop != end:  # without the hand, nobody can say whether an exchange was wise
                continue
        if kept is not None:
            game, action = seen_by(moments[begin].game, seat), moments[begin].action
            if begin > start and action:
                others, advise = advice.outcomes(moments[begin - 1].game, action), _quick_rest
            else:
                others, advise = _hands_dealt(game, kept), _quick_turn
            luck += advise(game).prospects.chances[seat] - advice.mean_over(others, advise).chances[seat]
        stretches.append(_judge_stretch(moments[: end + 1], begin, stop))
    worst = max(stretches, key=lambda each: each.cost)
    return JudgedTurn(worst, sum(each.loss for each in stretches), None if kept is None else luck)


_quick_turn = partial(advice.best_until_chance, advisers=advice.QUICK)
_quick_rest = partial(advice.best_until_end, advisers=advice.QUICK)


def _judge_stretch(moments: list[Moment], start: int, stop: int) -> Stretch:
    start, (best, advised) = advice.advice_from(moments, start)
    game, advisers = advice.as_known(moments[start])
    seat, actions = game.seat, [moment.action for moment in moments[start + 1 : stop + 1] if moment.action]
    played = advice.worth(seen_by(moments[stop - 1].game, seat), actions[-1], advisers)
    if advised == actions or best.score(seat) < played.score(seat):
        best = played
    better, then = tried(game, advised), []
    if advised[-1].verb != "end":
        likeliest, _ = advice.tally(advice.outcomes(better[-2].game, advised[-1]))[0]
        then = tried(likeliest, advice.best_until_end(likeliest, advisers).actions)
    gain = best.lead(seat) - played.lead(seat)
    return Stretch(
        game.round, seat, start, moments[start:], played.chances[seat], best.chances[seat], gain, better, then
    )


def _hands_dealt(game: Game, kept: str) -> Iterator[Game]:
    """The game with hands that the seat might have drawn, as a rival who held only the kept cards would expect."""
    seat, blind = game.seat, game.copy()
    rival = (seat + 1) % game.players
    blind.hold(seat, "".join((Counter(game.hands[seat]) - Counter(kept)).elements()))
    blind.hold(rival, kept)
    for sample in range(advice.DRAWS):
        dealt = game.copy()
        dealt.hold(seat, kept + seen_by(blind, rival, sample).hands[seat])
        yield dealt
