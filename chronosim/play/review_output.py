"""A review in words: as text, and in the replay's page."""

import textwrap
from collections.abc import Iterable, Iterator

from chronosim.engine import Moment
from chronosim.play.advice import ADVISER
from chronosim.play.review import Review, Stretch
from chronosim.play.server import render
from chronosim.report import board_values, frame_of, frames_of, one_line

METHOD = (
    f"The chances are {ADVISER}'s estimate from what everyone could see, for a table of strong players. A point is 1%"
    f" of a win. A turn's cost is how far it fell short of the best turn that {ADVISER} found with the same cards. It"
    " is given in points, and in écus of the lead expected at the end. The points from the cards say how much better"
    " a seat's hands were than the average hand. Where a hand was not noted, the better turn uses only the cards"
    " played, and that seat's luck is unknown. The chances may be further off under other rules than the published"
    " ones, and count what house rules have done, but not what they will do in later turns."
)


def review_lines(review: Review) -> Iterator[str]:
    replay, chances = review.replay, _chances(review)
    yield from (one_line(f"{replay.title}: {replay.outcome()}"), "")
    yield _row("Chance of winning", (f"seat {seat}" for seat in range(replay.record.players)))
    yield _row("  at the start", chances[0])
    for round_, end in {turn.worst.round: turn.worst.end for turn in review.turns}.items():
        game = replay.moments[end].game
        yield _row(f"  {'after' if game.over or game.round > round_ else 'in'} round {round_}", chances[end])
    yield "Points"
    yield from (_row(f"  {source}", points) for source, points in _points(review).items())
    yield from ("", "The turns that cost most" if review.mistakes else "No turn cost as much as a point or an écu.")
    for mistake in review.mistakes:
        yield textwrap.indent(mistake_text(mistake, f"seat {replay.seat(mistake.seat)}"), "  ")
    yield from ("", textwrap.fill(METHOD, 100))


def mistake_text(mistake: Stretch, who: str) -> str:
    """What it cost, what was played, and what would have been better."""
    game, hands, action, _ = mistake.played[0]
    market = f" with {game.market} in the market" if game.market else ""
    after = f' after "{action}"' if action and action.verb != "end" else ""
    hand = hands[mistake.seat] or "no cards"
    heading = f"Round {mistake.round}, {who}, holding {hand}{market}{after}: {_cost(mistake)}"
    return "\n  ".join([one_line(heading), *_captions(mistake)])


def _captions(mistake: Stretch) -> tuple[str, str]:
    """The turn as it was played, and the better one."""
    better = f"Better, for a chance of {_percent(mistake.chance + mistake.loss)}: {_actions(mistake.better)}"
    if then := mistake.then:
        better += f"; then with {then[0].hands[mistake.seat] or 'no cards'}, for instance: {_actions(then)}"
    return f"Played, for a chance of {_percent(mistake.chance)}: {_actions(mistake.played)}", better


def review_page(review: Review) -> str:
    """Each mistake has two pictures of a whole turn, beside the hands and the market that the turn began with."""
    pictures = {}
    for each in review.mistakes:
        faced = {"hands": each.played[0].hands, "market": each.played[0].game.market}
        played, better = _captions(each)
        pictures[f"{each.end}-played"] = frame_of(each.played) | faced, each.start, played
        pictures[f"{each.end}-better"] = frame_of(each.better + each.then[1:]) | faced, each.start, better
    return render(
        "review.html",
        **board_values(review.replay.record),
        replay=review.replay,
        frames=frames_of(review.replay.moments),
        review=review,
        pictures=pictures,
        chances=_chances(review),
        points=_points(review),
        cost=_cost,
        method=METHOD,
    )


def _row(label: str, cells: Iterable[str]) -> str:
    return f"{label:18}" + "".join(f"{cell:>8}" for cell in cells)


def _percent(chance: float, certain: bool = False) -> str:
    words = f"{chance:.0%}"
    return words if certain else {"0%": "<1%", "100%": ">99%"}.get(words, words)


def _chances(review: Review) -> dict[int, list[str]]:
    moments = review.replay.moments
    return {at: [_percent(each, moments[at].game.over) for each in chances] for at, chances in review.chances.items()}


def _points(review: Review) -> dict[str, list[str]]:
    """What each seat's turns took from its chance of winning, and what its luck added."""
    return {
        "from play": [_total([-turn.loss for turn in turns]) for turns in review.by_seat],
        "from the cards": [_total([turn.luck for turn in turns]) for turns in review.by_seat],
    }


def _total(parts: list[float | None]) -> str:
    """One unknown part makes it unknown, since the hands that are played out in full are the good ones."""
    points = round(100 * sum(filter(None, parts)))
    return "?" if None in parts else f"{points:+}" if points else "0"


def _cost(mistake: Stretch) -> str:
    counts = {"point": round(100 * mistake.loss), "écu": round(mistake.ecus)}
    return ", ".join(f"{count} {unit}{'s' if count > 1 else ''}" for unit, count in counts.items() if count > 0)


def _actions(moments: list[Moment]) -> str:
    return ", ".join(str(moment.action) for moment in moments[1:])
