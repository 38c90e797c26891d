"""A review in words: as text, and in the replay's page."""

import textwrap
from collections.abc import Iterator

from chronosim.engine import Moment
from chronosim.play.advice import ADVISER
from chronosim.play.review import Review, Stretch
from chronosim.report import frames_of, one_line, replay_page
from chronosim.rules import differences, published

METHOD = (
    f"The chances are {ADVISER}'s estimate from what everyone could see, for a table of strong players. A point is 1%"
    f" of a win. A turn's cost is how far it fell short of the best turn that {ADVISER} found with the same cards. It"
    " is given in points, and in écus of the lead expected at the end. The points from the cards say how much better"
    " a seat's hands were than the average hand."
)
CHANGED = "The chances have been checked under the published rules, and may be further off under these."
HOUSE = "The estimates count what the house rules have done, but not what they will do in later turns."
UNNOTED = "Where a hand was not noted, the better turn uses only the cards played, and that seat's luck is unknown."


def review_lines(review: Review) -> Iterator[str]:
    replay = review.replay
    seats = range(replay.record.players)
    yield from (one_line(f"{replay.title}: {replay.outcome()}"), "")
    yield "Chance of winning " + "".join(f"{f'seat {seat}':>8}" for seat in seats)
    rows = {"at the start": 0}
    for round_, end in {turn.worst.round: turn.worst.end for turn in review.turns}.items():
        game = replay.moments[end].game
        rows[f"{'after' if game.over or game.round > round_ else 'in'} round {round_}"] = end
    for label, index in rows.items():
        yield f"  {label:16}" + "".join(f"{words:>8}" for words in _chances_at(review, index))
    yield "Points"
    for column, label in enumerate(("from play", "from the cards")):
        yield f"  {label:16}" + "".join(f"{_points(review, seat)[column]:>8}" for seat in seats)
    yield from ("", "The turns that cost most" if review.mistakes else "No turn cost as much as a point or an écu.")
    for mistake in review.mistakes:
        yield from mistake_lines(mistake, f"seat {replay.seat(mistake.seat)}")
    yield from ("", *textwrap.wrap(_method(review), 100))


def mistake_lines(mistake: Stretch, who: str) -> Iterator[str]:
    """What it cost, what was played, and what would have been better."""
    game, action = mistake.played[0].game, mistake.played[0].action
    market = f" with {game.market} in the market" if game.market else ""
    after = f' after "{action}"' if action and action.verb != "end" else ""
    then = f"; then with {_supposed_hand(mistake)}, for instance: {_actions(mistake.then)}" if mistake.then else ""
    yield one_line(f"  Round {mistake.round}, {who}, holding {mistake.hand}{market}{after}: {_cost(mistake)}")
    yield f"    played {_percent(mistake.chance):>4}  {_actions(mistake.played)}"
    yield f"    better {_percent(mistake.best):>4}  {_actions(mistake.better)}{then}"


def review_page(review: Review) -> str:
    mistakes = [
        {
            "seat": each.seat,
            "start": each.start,
            "end": each.end,
            "heading": f"Round {each.round}: {_cost(each)}",
            "captions": _captions(each),
            "better": frames_of(each.better + each.then[1:])[1:],
        }
        for each in review.mistakes
    ]
    chances = [
        (index, [round(chance, 4) for chance in each], _chances_at(review, index))
        for index, each in review.chances.items()
    ]
    seats = [_points(review, seat) for seat in range(review.replay.record.players)]
    return replay_page(
        review.replay, {"chances": chances, "seats": seats, "mistakes": mistakes, "method": _method(review)}
    )


def _percent(chance: float, certain: bool = False) -> str:
    words = f"{chance:.0%}"
    return words if certain else {"0%": "<1%", "100%": ">99%"}.get(words, words)


def _chances_at(review: Review, index: int) -> list[str]:
    return [_percent(chance, review.replay.moments[index].game.over) for chance in review.chances[index]]


def _points(review: Review, seat: int) -> list[str]:
    """A seat's points from its play, and from its cards."""
    points = [None if part is None else round(100 * part) for part in review.play_and_luck(seat)]
    return ["?" if each is None else f"{each:+}" if each else "0" for each in points]


def _cost(mistake: Stretch) -> str:
    counts = {"point": round(100 * mistake.loss), "écu": round(mistake.ecus)}
    return ", ".join(f"{count} {unit}{'s' if count > 1 else ''}" for unit, count in counts.items() if count > 0)


def _actions(moments: list[Moment]) -> str:
    return ", ".join(str(moment.action) for moment in moments[1:])


def _supposed_hand(mistake: Stretch) -> str:
    return mistake.then[0].game.hands[mistake.seat] or "no cards"


def _captions(mistake: Stretch) -> list[str]:
    played, best = _percent(mistake.chance), _percent(mistake.best)
    drawn = f" That is the mean over its luck; here it goes on with {_supposed_hand(mistake)}." if mistake.then else ""
    instead = f", not {played}" if played != best else ""
    richer = f", and about {round(mistake.ecus)} écus better off" if round(mistake.ecus) > 1 else ""
    return [
        f"As played, this turn cost {_cost(mistake)}, and left seat {mistake.seat} a chance of {played}.",
        f"This better turn would have left seat {mistake.seat} a chance of {best}{instead}{richer}.{drawn}",
    ]


def _method(review: Review) -> str:
    rules, unnoted = review.replay.record.rules, any(turn.luck is None for turn in review.turns)
    limits = {UNNOTED: unnoted, CHANGED: differences(published(), rules), HOUSE: rules.house}
    return " ".join([METHOD, *(limit for limit, applies in limits.items() if applies)])
