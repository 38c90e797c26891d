"""Findings on the baseline itself, its seats, strategies and player counts, and on what no variant clearly moves."""

import math
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from chronosim.metrics import Key, Metric, amount, change_text, places, scale, span
from chronosim.report.answer.holding import Claim, holds
from chronosim.report.page import Finding
from chronosim.report.subject import Subject
from chronosim.report.wording import at, capital, listed
from chronosim.stats import Verdict

CLEAR, NONE, UNSURE = "clear", "no sizeable effect", "too few games"


class Told(NamedTuple):
    """A finding, and the difference that it claims, if it claims one."""

    finding: Finding
    claim: Claim | None = None


def about_the_rest(subject: Subject) -> Iterator[Finding]:
    """One finding for the topics that no variant moves much, and one for those that more games must settle."""
    measures, level, unsure = subject.measures, [], {}
    for topic, names in subject.topics.items():
        steps = (key for each in subject.changes for key in subject.keys_between(each.pairs(), each.players, names))
        keys = subject.keys("effect", subject.compared, names)
        call = measures.verdict([*keys, *steps]) if keys else Verdict.BEYOND
        if call is not Verdict.BEYOND and measures.verdict(keys) is Verdict.WITHIN:
            level.append(f"{_bound(subject, keys)} for {topic}")
        elif call is not Verdict.BEYOND:
            unsure[topic] = keys
    if level:
        yield Finding(f"No effect larger than {listed(level, 'or')}.", "", NONE)
    if unsure:
        needs = [f"{games:,} for {topic}" for topic, keys in unsure.items() if (games := _needed(subject, keys))]
        detail = f"Games needed for each variant and player count: {listed(needs)}." if needs else _START
        yield Finding(f"Too few games to tell whether anything happens to {listed(unsure, 'or')}.", detail, UNSURE)


def about_seats(subject: Subject) -> Iterator[Told]:
    """The seat furthest from its fair share, and the other player counts."""
    measures = subject.measures
    keys = subject.keys("fair", [subject.main], [f"win_seat_{seat}" for seat in range(max(subject.players))])
    calls = {
        count: measures.verdict(own) for count in subject.players if (own := [k for k in keys if k.players == count])
    }
    counts = {call: [count for count in calls if calls[count] is call] for call in Verdict}
    level, unsure = ([key for key in keys if key.players in counts[call]] for call in (Verdict.WITHIN, Verdict.OPEN))
    fair = f"At {listed(counts[Verdict.WITHIN])} players no seat is off its share by more than" if level else ""
    fair = f"{fair} {_bound(subject, level)}." if level else ""
    if clear := [key for key in keys if measures.comparisons[key].clear]:
        key = max(clear, key=lambda key: _from_fair(subject, key))
        seat = int(key.metric.removeprefix("win_seat_"))
        who = {0: "The first seat", key.players - 1: "The last seat"}.get(seat, f"Seat {seat} (the first is seat 0)")
        others = [count for count in counts[Verdict.BEYOND] if count != key.players]
        more = [f"The seats are also uneven at {listed(others)} players." if others else "", fair]
        more.append(f"Too few games to tell at {listed(counts[Verdict.OPEN])} players." if unsure else "")
        yield _against_fair(subject, key, who, more)
    elif subject.tournament:
        return  # between unequal players skill swamps the seat, and an even split would prove nothing
    elif unsure:
        headline = f"Too few games to tell whether the seats are fair at {listed(counts[Verdict.OPEN])} players."
        yield Told(Finding(headline, f"{_open(subject, unsure)} {fair}".strip(), UNSURE, _exception(subject, keys)))
    elif level:
        yield Told(Finding(fair, "", NONE, _exception(subject, keys)))


def about_strategies(subject: Subject) -> Iterator[Told]:
    """Who leads at each player count, and the games that would settle a lead that isn't clear."""
    measures, main = subject.measures, subject.main
    for players in subject.players if subject.tournament else ():
        leader = measures.leader(main, players)
        if leader is None:
            continue
        metric, value = subject.metric(f"win[{leader.name}]"), measures.values[main.label, players]
        won, next_ = (value[f"win[{name}]"] for name in (leader.name, leader.runner_up))
        rates = (amount(metric, each.value, places(metric, each)) for each in (won, next_))
        detail = f"It wins {next(rates)} of its games ({span(metric, won)}), and {leader.runner_up} {next(rates)}"
        detail += f"; the fair share is {amount(metric, 1 / players, 0)}."
        if leader.clear:
            fair = measures.comparisons[Key("fair", main.label, players, metric.name)]
            claim = Claim(metric, players, None, main, fair.estimate) if fair.clear else None
            elsewhere = holds(subject, claim) if claim else ""
            yield Told(Finding(f"{leader.name} leads at {at(players)}.", detail, CLEAR, elsewhere), claim)
        elif leader.games_needed and leader.gap.value >= metric.noticeable:
            detail += f" If the gap is as it looks, about {leader.games_needed:,} games settle it."
            yield Told(Finding(f"{leader.name} leads so far at {at(players)}, but not clearly.", detail, UNSURE))
        else:
            if leader.games_needed:
                detail += f" About {leader.games_needed:,} games would show a gap of {at_most(metric)}."
            detail = leader.name + detail.removeprefix("It")
            yield Told(Finding(f"No strategy clearly leads at {at(players)}.", detail, UNSURE))


def about_counts(subject: Subject, name: str, state: str) -> Iterator[Finding]:
    """Whether a metric is level across the player counts, which are then in this `state`."""
    measures, metric = subject.measures, subject.metric(name)
    pairs = permutations(subject.players, 2)
    keys = [key for a, b in pairs if (key := Key("counts", subject.main.label, a, name, b)) in measures.comparisons]
    if not keys:
        return
    clear = [key for key in keys if measures.comparisons[key].clear]
    key = max(clear or keys, key=lambda key: abs(measures.comparisons[key].estimate.value))
    gap = measures.comparisons[key].estimate
    values = {count: value for count in subject.players if (value := measures.value(subject.main, count, name))}
    decimals = 0 if metric.share and abs(gap.value) > 0.05 else max(1, places(metric, gap))
    each = listed(f"{amount(metric, value.value, decimals)} at {count}" for count, value in values.items())
    figures, call = f"{metric.title}: {each} players.", measures.verdict(keys)
    if call is Verdict.BEYOND:
        more, less = (key.players, key.other) if gap.value > 0 else (key.other, key.players)
        width = change_text(metric, gap.scaled(math.copysign(1, gap.value)))
        yield Finding(f"The player counts are not {state}.", f"{figures} From {less} to {more}: {width}.", CLEAR)
    elif call is Verdict.WITHIN:
        yield Finding(f"The player counts are {state}, to within {_bound(subject, keys)}.", figures, NONE)
    else:
        headline = f"Too few games to tell whether the player counts are {state}."
        yield Finding(headline, f"{figures} {_open(subject, keys)}", UNSURE)


def at_most(metric: Metric, limit: float | None = None) -> str:
    """A limit in its unit, rounded up to two digits; by default the difference worth noticing."""
    shown = (metric.noticeable if limit is None else limit) * scale(metric)
    decimals = max(0, 1 - math.floor(math.log10(shown))) if shown else 0
    text = f"{math.ceil(round(shown * 10**decimals, 6)) / 10**decimals:g}"
    unit = metric.unit_of_change
    return f"{text} {unit.replace('clashes', 'clash').removesuffix('s') if text == '1' else unit}".rstrip()


_START = "So few deals give no interval; start with 200 games."


def _bound(subject: Subject, keys: Sequence[Key]) -> str:
    return at_most(subject.metric(keys[0].metric), subject.measures.bound(keys))


def _needed(subject: Subject, keys: Sequence[Key]) -> int | None:
    return max(filter(None, map(subject.measures.games_needed, keys)), default=None)


def _open(subject: Subject, keys: Sequence[Key]) -> str:
    games = _needed(subject, keys)
    return capital(f"to show {at_most(subject.metric(keys[0].metric))} takes {games:,} games.") if games else _START


def _exception(subject: Subject, keys: Sequence[Key]) -> str:
    """The other settings in which one of these comparisons stands."""
    found = subject.measures.comparisons
    elsewhere = [
        arm
        for arm in subject.in_settings(subject.main)
        if any(each.clear for key in keys if (each := found.get(key._replace(label=arm.label))))
    ]
    return f"There is a clear difference with {subject.where(elsewhere)}." if elsewhere else ""


def _from_fair(subject: Subject, key: Key) -> tuple[float, float]:
    value = subject.measures.comparisons[key].estimate.value
    return round(abs(value), 9), value


def _against_fair(subject: Subject, key: Key, who: str, more: Sequence[str]) -> Told:
    metric, value = subject.metric(key.metric), subject.measures.values[key.label, key.players][key.metric]
    won, fair = amount(metric, value.value, places(metric, value)), amount(metric, 1 / key.players, 0)
    headline = f"{who} wins {won} of its games at {at(key.players)}, where {fair} would be fair."
    detail = " ".join(filter(None, [f"The interval is {span(metric, value)}%.", *more]))
    claim = Claim(metric, key.players, None, subject.main, subject.measures.comparisons[key].estimate)
    return Told(Finding(headline, detail, CLEAR, holds(subject, claim)), claim)
