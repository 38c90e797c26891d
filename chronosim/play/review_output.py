"""A review in words: as text, and in the replay's page."""

import textwrap
from collections.abc import Iterator
from itertools import groupby, pairwise

from chronosim.play.advice import ADVISER, drew
from chronosim.play.review import Judged, Part, Review
from chronosim.report import changes_of, one_line, replay_page, steps_of
from chronosim.rules import differences, published

TURNS_A_SEAT = 3
LEAST_LOSS, LEAST_ECUS = 0.01, 1  # a turn is listed if it cost either
METHOD = (
    f"The chances are {ADVISER}'s estimate from what all could see, for a table of strong players. A point is 1% of a"
    f" win. A turn's cost is how far it fell short of the best turn that {ADVISER} found with the same cards, in points"
    " and in écus of the lead expected at the end. The cards' part is how much better each hand was than the average"
    " one that might have come."
)
CHANGED = "The chances have been checked under the published rules, and may be further off under these."
HOUSE = "The estimates count what the house rules have done, but not what they will do."
UNNOTED = "Without a noted hand, the better turn uses only the cards played, and that seat's cards' part is unknown."


def _percent(chance: float, certain: bool = False) -> str:
    words = f"{chance:.0%}"
    return words if certain else {"0%": "<1%", "100%": ">99%"}.get(words, words)


def _chances_at(review: Review, index: int) -> list[str]:
    return [_percent(chance, review.replay.moments[index].game.over) for chance in review.chances[index]]


def _cost(part: Part) -> str:
    counts = {"point": round(100 * part.loss), "écu": round(part.ecus)}
    return ", ".join(f"{count} {unit}{'s' * (count > 1)}" for unit, count in counts.items() if count > 0)


def _costliest(review: Review) -> list[Judged]:
    """The worst few turns of each seat, worst first, and people's before those of strategies."""
    turns = [turn for turn in review.turns if turn.worst.loss >= LEAST_LOSS or turn.worst.ecus >= LEAST_ECUS]
    turns.sort(key=lambda turn: -turn.worst.cost)
    seats = range(review.replay.record.players)
    worst = [turn for seat in seats for turn in [each for each in turns if each.seat == seat][:TURNS_A_SEAT]]
    return sorted(worst, key=lambda turn: (turn.seat in review.replay.record.strategies, -turn.worst.cost))


def _play_and_cards(review: Review, seat: int) -> tuple[str, str]:
    """The points that a seat's turns lost, and those that its cards gave."""
    turns = [turn for turn in review.turns if turn.seat == seat]
    luck = [turn.luck for turn in turns if turn.luck is not None]
    play, cards = round(-100 * sum(turn.loss for turn in turns)), round(100 * sum(luck))
    # The hands that show themselves by being played out are the good ones, so a sum of only those would flatter.
    return str(play), "?" if len(luck) < len(turns) else f"{cards:+}" if cards else "0"


def _better_line(part: Part) -> str:
    actions = [str(moment.action) for moment in part.better[1:]]
    if part.supposed is None:
        return ", ".join(actions)
    cut = next(
        index
        for index, (was, now) in enumerate(pairwise(part.better), 1)
        if now.action and drew(was.game, now.action, now.game)
    )
    return f"{', '.join(actions[:cut])}; then with {part.supposed}, for instance: {', '.join(actions[cut:])}"


def _captions(turn: Judged) -> list[str]:
    part = turn.worst
    played, best = _percent(part.chance), _percent(part.best)
    drawn = f" That is the mean over its draws; here it holds {part.supposed}." if part.supposed else ""
    instead = f", not {played}" if played != best else ""
    richer = f", and about {round(part.ecus)} écus better off" if round(part.ecus) > 1 else ""
    return [
        f"As played, this turn cost {_cost(part)}, and left seat {turn.seat} a chance of {played}.",
        f"This better turn would have left seat {turn.seat} a chance of {best}{instead}{richer}.{drawn}",
    ]


def _method(review: Review) -> str:
    rules, unnoted = review.replay.record.rules, any(turn.luck is None for turn in review.turns)
    limits = {UNNOTED: unnoted, CHANGED: differences(published(), rules), HOUSE: rules.house}
    return " ".join([METHOD, *(limit for limit, applies in limits.items() if applies)])


def review_lines(review: Review) -> Iterator[str]:
    replay = review.replay
    seats = range(replay.record.players)
    yield from (one_line(f"{replay.title}: {replay.outcome()}"), "")
    yield "Chance of winning " + "".join(f"{f'seat {seat}':>8}" for seat in seats)
    rows = {"at the start": 0}
    for round_, turns in groupby(review.turns, key=lambda turn: turn.round):
        end = list(turns)[-1].end
        last = replay.moments[end].game
        rows[f"{'after' if last.over or last.round > round_ else 'in'} round {round_}"] = end
    for label, index in rows.items():
        yield f"  {label:16}" + "".join(f"{words:>8}" for words in _chances_at(review, index))
    yield "Points"
    for column, label in enumerate(("from play", "from the cards")):
        yield f"  {label:16}" + "".join(f"{_play_and_cards(review, seat)[column]:>8}" for seat in seats)
    yield from ("", "The turns that cost most" if _costliest(review) else "No turn cost as much as a point or an écu.")
    for turn in _costliest(review):
        hand = replay.moments[turn.worst.start].hands[turn.seat]
        played = ", ".join(step.action for step in replay.steps[turn.worst.start + 1 : turn.end + 1])
        after = "" if turn.worst.start in review.chances else f' after "{replay.steps[turn.worst.start].action}"'
        yield one_line(
            f"  Round {turn.round}, seat {replay.seat(turn.seat)}, holding {hand}{after}: {_cost(turn.worst)}"
        )
        yield f"    played {_percent(turn.worst.chance):>4}  {played}"
        yield f"    better {_percent(turn.worst.best):>4}  {_better_line(turn.worst)}"
    yield from ("", *textwrap.wrap(_method(review), 100))


def review_page(review: Review) -> str:
    replay = review.replay
    turns = [
        {
            "seat": turn.seat,
            "start": turn.worst.start,
            "end": turn.end,
            "heading": f"Round {turn.round}: {_cost(turn.worst)}",
            "captions": _captions(turn),
            "better": changes_of(steps_of(turn.worst.better)[1:], replay.steps[turn.worst.start]),
        }
        for turn in _costliest(review)
    ]
    data = {
        "chances": [
            (index, [round(chance, 4) for chance in each], _chances_at(review, index))
            for index, each in review.chances.items()
        ],
        "seats": [_play_and_cards(review, seat) for seat in range(replay.record.players)],
        "turns": turns,
        "method": _method(review),
    }
    return replay_page(replay, data)
