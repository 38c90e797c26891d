"""Judging a game turn by turn, in each seat's chance of winning and in écus.

A turn is cut at each draw, and each part is set against the best that the adviser finds with the same knowledge. A part
that ends in an exchange is worth the mean over what might be drawn. What the real draw adds to that mean is luck.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import mode

from chronosim.engine import Action, Game, Moment
from chronosim.play.advice import ADVISER, advise, drew, seen_by, tried
from chronosim.play.prospects import ECU, Prospects, mean_of, prospects_after
from chronosim.report import Replay

QUICK = (f"{ADVISER}:effort=1",)  # for the many hands that were not drawn
THOROUGH = (*QUICK, f"{ADVISER}:effort=2")
DRAWS = 200  # sampled, to weigh the hands that might have come


@dataclass(frozen=True)
class Part:
    """A stretch of a turn, from its start or a draw to the next draw."""

    start: int  # a moment
    chance: float  # as it was played
    best: float  # after `better`
    ecus: float  # that `better` adds to the seat's expected lead
    better: list[Moment]  # with the one that it starts from
    supposed: str | None  # if `better` draws, it goes on with this hand, the likeliest

    @property
    def loss(self) -> float:
        return max(0.0, self.best - self.chance)

    @property
    def cost(self) -> float:
        """What turns are ranked by. Écus tell them apart once a game is as good as won or lost."""
        return self.loss + ECU * self.ecus


@dataclass(frozen=True)
class Judged:
    round: int
    seat: int
    end: int  # a moment
    worst: Part
    loss: float  # of all its parts
    luck: float | None  # of its cards, if they are all known


@dataclass(frozen=True)
class Review:
    replay: Replay
    chances: dict[int, list[float]]  # at the first moment, and after each turn
    turns: list[Judged]


def review_of(replay: Replay) -> Review:
    moments = replay.moments
    ends = turn_ends(moments)
    first = seen_by(moments[0].game, moments[0].game.seat)
    chances = {0: _mean(_hands_dealt(first, ""), QUICK).chances}
    kept = [""] * replay.record.players
    turns = []
    for start, end in pairwise([0, *ends]):
        seat = moments[start].game.seat
        turns.append(judge_turn(moments, start, end, kept[seat]))
        kept[seat] = ends[end].cards
        chances[end] = prospects_after(moments[end - 1].game, ends[end]).chances
    return Review(replay, chances, turns)


def turn_ends(moments: Sequence[Moment]) -> dict[int, Action]:
    """By the moment after it."""
    return {index: each.action for index, each in enumerate(moments) if each.action and each.action.verb == "end"}


def judge_turn(moments: Sequence[Moment], start: int, end: int, kept: str | None = None) -> Judged:
    """Judge the turn between two moments. Its luck is weighed if `kept` gives the cards kept from the turn before."""
    seat = moments[start].game.seat
    actions = {index: action for index in range(start, end) if (action := moments[index + 1].action)}
    cuts = [index + 1 for index in actions if drew(moments[index].game, actions[index], moments[index + 1].game)]
    parts, luck = [], []
    for begin, stop in pairwise([start, *cuts]):
        hand, game, advisers = moments[begin].hands[seat], seen_by(moments[begin].game, seat), list(THOROUGH)
        if "?" in hand:
            kept = None
            if stop != end:  # without the hand, nobody can say whether an exchange was wise
                continue
            game._hold(seat, hand.replace("?", ""))
            advisers = [f"{spec},without=exchange" for spec in THOROUGH]
        elif kept is not None:
            others = _hands_dealt(game, kept) if begin == start else _draws(moments[begin - 1].game, actions[begin - 1])
            luck.append(_best(game, QUICK)[0].chances[seat] - _mean(others, QUICK).chances[seat])
        played = _worth(seen_by(moments[stop - 1].game, seat), [actions[stop - 1]], advisers)
        parts.append(_part(game, begin, [actions[index] for index in range(begin, stop)], played, advisers))
    worst, loss = max(parts, key=lambda part: part.cost), sum(part.loss for part in parts)
    return Judged(moments[start].game.round, seat, end, worst, loss, None if kept is None else sum(luck))


def _part(game: Game, start: int, actions: list[Action], played: Prospects, advisers: Sequence[str]) -> Part:
    seat, (best, line) = game.seat, _best(game, advisers)
    if line == actions or best.score(seat) < played.score(seat):
        best = played
    better, supposed = tried(game, line), None
    if line[-1].verb != "end":
        games = list(_draws(better[-2].game, line[-1]))
        supposed = mode(each.hands[seat] for each in games)
        after = next(each for each in games if each.hands[seat] == supposed)
        better += tried(after, _best(after, advisers)[1])[1:]
    return Part(start, played.chances[seat], best.chances[seat], best.lead(seat) - played.lead(seat), better, supposed)


def _best(game: Game, advisers: Sequence[str]) -> tuple[Prospects, list[Action]]:
    lines = dict.fromkeys(tuple(advise(game, spec)) for spec in advisers)
    found = [(_worth(game, line, advisers), list(line)) for line in lines]
    return max(found, key=lambda each: each[0].score(game.seat))


def _worth(game: Game, line: Sequence[Action], advisers: Sequence[str]) -> Prospects:
    """After a line of actions, of which only the last draws, and the best rest of the turn."""
    game = game.copy()
    for action in line[:-1]:
        game.apply(action)
    return prospects_after(game, line[-1]) if line[-1].verb == "end" else _mean(_draws(game, line[-1]), advisers)


def _mean(games: Iterable[Game], advisers: Sequence[str]) -> Prospects:
    """After the best rest of the turn. Games in which the seat on turn holds the same cards are weighed once."""
    alike: dict[str, Game] = {}
    counts = Counter(alike.setdefault(game.hands[game.seat], game).hands[game.seat] for game in games)
    return mean_of([_best(alike[hand], advisers)[0] for hand in counts], list(counts.values()))


def _draws(game: Game, action: Action) -> Iterator[Game]:
    """The game after an action, with what it might have drawn."""
    for sample in range(DRAWS):
        after = seen_by(game, game.seat, sample)
        after.apply(action)
        yield after


def _hands_dealt(game: Game, kept: str) -> Iterator[Game]:
    """The game with hands that the seat might have drawn, as a rival who held only the kept cards would expect."""
    seat, blind = game.seat, game.copy()
    rival = (seat + 1) % game.players
    blind._hold(seat, "".join((Counter(game.hands[seat]) - Counter(kept)).elements()))
    blind._hold(rival, kept)
    for sample in range(DRAWS):
        dealt = game.copy()
        dealt._hold(seat, kept + seen_by(blind, rival, sample).hands[seat])
        yield dealt
