"""The report's findings: plain sentences made from the comparisons that stand, and from those that don't."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import permutations

from chronosim.metrics import (
    HEADLINE,
    Key,
    Metric,
    amount,
    change_text,
    digits,
    places,
    scale,
    span,
)
from chronosim.report.holding import holds
from chronosim.report.page import Finding
from chronosim.report.subject import Subject
from chronosim.report.wording import capital, listed

REAL, NONE, UNSURE = "clear", "no sizeable effect", "too few games"
FEW_DEALS = 20  # with fewer, even a difference in every deal may not stand among many comparisons
SIMPLER = 0.75  # a variant that changes fewer rules is preferred if it has this much of the largest effect


@dataclass(frozen=True)
class Claim:
    """A finding, and the comparison that it rests on if it claims a difference."""

    finding: Finding
    key: Key | None = None


def topics(subject: Subject) -> dict[str, list[str]]:
    """The primary metrics, grouped so that each group makes one finding."""
    groups: dict[str, list[str]] = {subject.metric(name).topic: [] for name in HEADLINE}
    for name, metric in subject.measures.metrics.items():
        if metric.primary and metric.count:
            groups.setdefault(metric.topic, []).append(name)
    return groups


def about_changes(subject: Subject) -> list[Claim]:
    """Each topic's largest effect, the largest first; then what didn't move, and what is still open."""
    measures = subject.measures
    found: list[Key] = []
    quiet: dict[str, list[Key]] = {}
    for topic, metrics in topics(subject).items():
        keys = subject.keys("effect", subject.compared, metrics)
        if clear := [key for key in keys if measures.comparisons[key].significant]:
            found.append(_largest(subject, clear))
        elif keys:
            quiet[topic] = keys
    if subject.compared and not found and not quiet:
        sides = (
            "The two runs have"
            if subject.comparing
            else f"At these player counts, every variant and {subject.base_name} have"
        )
        headline = f"{sides} the same rules and players, so they played the same games."
        return [Claim(Finding(headline, "Every difference is exactly 0.", NONE))]
    found.sort(key=lambda key: -measures.size(key))
    return [*(Claim(_effect(subject, key), key) for key in found), *map(Claim, _quiet(subject, quiet))]


def about_seats(subject: Subject) -> list[Claim]:
    """The seat furthest from its fair share."""
    keys = subject.keys("fair", [subject.main], topics(subject)["any seat's win rate"])
    clear = [key for key in keys if subject.measures.comparisons[key].significant]
    if not clear and len(set(subject.main.strategies)) > 1:
        return []  # between unequal players skill swamps the seat, and an even split would prove nothing
    if not clear:
        return _even(
            subject, keys, "whether the seats are fair", "No seat's win rate is off its fair share by more than"
        )
    key = max(clear, key=lambda key: _from_fair(subject, key))
    seat = int(key.metric.removeprefix("win_seat_"))
    who = {0: "The first seat", key.players - 1: "The last seat"}.get(seat, f"Seat {seat} (the first is seat 0)")
    others = sorted({each.players for each in clear} - {key.players})
    more = f" The seats are also uneven at {listed(others)} players." if others else ""
    return [_against_fair(subject, key, who, more)]


def about_strategies(subject: Subject) -> list[Claim]:
    """The strategies furthest above and below their fair share."""
    keys = subject.keys("fair", [subject.main], topics(subject).get("any strategy's win rate", []))
    clear = [key for key in keys if subject.measures.comparisons[key].significant]
    if not clear:
        return _even(
            subject, keys, "which strategy is best", "No strategy's win rate is off its fair share by more than"
        )
    claims = []
    for sign, verb in ((1, "beats"), (-1, "falls short of")):
        if side := [key for key in clear if sign * subject.measures.comparisons[key].estimate.value > 0]:
            key = max(side, key=lambda key: abs(subject.measures.comparisons[key].estimate.value))
            others = sorted({each.players for each in side if each.metric == key.metric} - {key.players})
            more = f" It also {verb} its share at {listed(others)} players." if others else ""
            claims.append(_against_fair(subject, key, key.metric[len("win[") : -1], more))
    return claims


def about_counts(subject: Subject, name: str) -> list[Claim]:
    """Whether "conflict" or "crowding" is level across the player counts."""
    measures, metric = subject.measures, subject.metric(name)
    pairs = permutations(subject.players, 2)
    keys = [key for a, b in pairs if (key := Key("counts", subject.main.label, a, name, b)) in measures.comparisons]
    if not keys:
        return []
    clear = [key for key in keys if measures.comparisons[key].significant]
    key = max(clear or keys, key=lambda key: abs(measures.comparisons[key].estimate.value))
    gap = measures.comparisons[key].estimate
    values = {count: value for count in subject.players if (value := measures.value(subject.main, count, name))}
    decimals = 0 if metric.share and abs(gap.value) > 0.05 else max(1, places(metric, gap))
    each = listed(f"{amount(metric, value.value, decimals)} at {count}" for count, value in values.items())
    state, figures = {
        "conflict": ("equally in conflict", f"Clashes per player (joins, downsizings, paradoxes, demolitions): {each}"),
        "crowding": ("equally crowded", f"Cells covered on Faith, against those free of surcharge: {each}"),
    }[name]
    aside = _unsurcharged(subject, name, decimals) if name == "crowding" else _contested(subject)
    if not clear:
        (claim,) = _even(
            subject, keys, f"whether the player counts are {state}", f"The player counts are {state}, to within"
        )
        return [Claim(replace(claim.finding, detail=f"{figures} players. {claim.finding.detail}".strip() + aside))]
    more, less = (key.players, key.other) if gap.value > 0 else (key.other, key.players)
    what = (
        f"{less} players have more room than {more}" if name == "crowding" else f"{more} players clash more than {less}"
    )
    width = change_text(metric, gap.scaled(math.copysign(1, gap.value)))
    detail = f"From {less} to {more} players: {width}. {figures} players.{aside}"
    return [Claim(Finding(f"The player counts are not {state}: {what}.", detail, REAL, holds(subject, key)), key)]


def _unsurcharged(subject: Subject, name: str, decimals: int) -> str:
    """The same figures with no surcharges, if the study has played that."""
    free = subject.measures.digest.unsurcharged
    values = [subject.measures.value(free, count, name) for count in subject.players] if free else []
    shown = [amount(subject.metric(name), value.value, decimals) for value in values if value]
    return f" With no surcharges: {listed(shown)}." if len(shown) == len(subject.players) else ""


def _contested(subject: Subject) -> str:
    """Clashes can be level while the shared domains aren't, so say where those clearly differ."""
    measures, metric = subject.measures, subject.metric("contested_share")
    keys = (Key("counts", subject.main.label, a, metric.name, b) for a, b in permutations(subject.players, 2))
    clear = [key for key in keys if _significant(subject, key)]
    if not clear:
        return ""
    key = max(clear, key=lambda key: abs(measures.comparisons[key].estimate.value))
    one, other = (
        f"{amount(metric, measures.values[key.label, count][metric.name].value, 0)} at {count}"
        for count in (key.other, key.players)
    )
    return f" The share of contested domains clearly differs: {one} and {other} players."


def _largest(subject: Subject, keys: Sequence[Key]) -> Key:
    """The effect to tell of: the largest, or a simpler one nearly as large.

    It is told from the first setting that shows it, and counts once for each setting where it goes that way.
    """
    measures = subject.measures
    first: dict[tuple[str, int, str, bool], Key] = {}
    settings: dict[Key, int] = {}
    for key in keys:
        rises = measures.comparisons[key].estimate.value > 0
        shown = first.setdefault((measures.arms[key.label].variant.name, key.players, key.metric, rises), key)
        settings[shown] = settings.get(shown, 0) + 1
    sizes = {key: abs(measures.comparisons[key].estimate.value) * count for key, count in settings.items()}
    near = sorted((key for key in sizes if sizes[key] >= SIMPLER * max(sizes.values())), key=lambda key: -sizes[key])

    def rank(key: Key) -> tuple[int, bool]:
        changes = subject.changes(measures.arms[key.label], key.players)
        return len(changes) or 1, key.metric.startswith("win") and measures.comparisons[key].estimate.value < 0

    return min(near[:100], key=rank)


def _effect(subject: Subject, key: Key) -> Finding:
    measures, metric = subject.measures, subject.metric(key.metric)
    arm, effect = measures.arms[key.label], measures.comparisons[key].estimate
    before, after = (measures.values[label, key.players][key.metric].value for label in (arm.baseline, arm.label))
    decimals = max(places(metric, effect), digits(metric, effect.value))
    verb = ("rise" if effect.value > 0 else "fall") + ("" if metric.plural else "s")
    unit = " écus" if key.metric == "margin" else ""
    where = f" ({subject.where([arm])})" if len(subject.baselines) > 1 else ""
    headline = (
        f"{subject.with_(arm, key.players)}, {metric.label} {verb} from {amount(metric, before, decimals)} "
        f"to {amount(metric, after, decimals)}{unit} at {key.players} players{where}."
    )
    detail = [f"A change of {change_text(metric, effect)}."]
    detail += [f"At {listed(counts)} players {what}." for what, counts in _elsewhere(subject, key).items()]
    return Finding(headline, " ".join(detail), REAL, holds(subject, key))


def _elsewhere(subject: Subject, key: Key) -> dict[str, list[int]]:
    """What the same change does at the other player counts."""
    measures, found = subject.measures, {}
    rises = measures.comparisons[key].estimate.value > 0
    for count in subject.players:
        other = subject.alike(measures.arms[key.label], key.players, count)
        if other is None or count == key.players or not subject.metric(key.metric).applies(count):
            continue
        effect = measures.effect(other, count, key.metric)
        if effect is None or effect.same:
            found[count] = "the rules are the same" if effect or other.label == other.baseline else ""
        elif effect.significant:
            found[count] = f"it goes the {'same' if (effect.estimate.value > 0) == rises else 'other'} way"
        else:
            found[count] = "no change is clear"
    return {what: [count for count in found if found[count] == what] for what in sorted(set(found.values()) - {""})}


def _quiet(subject: Subject, topics: dict[str, list[Key]]) -> list[Finding]:
    """One finding for the topics with no effect that matters, and one for those that more games must settle."""
    level, unsure = [], {}
    for topic, keys in topics.items():
        metric, most = reach(subject, keys)
        if most <= metric.noticeable:
            level.append(f"{at_most(metric, most)} for {topic}")
        else:
            unsure[topic] = keys
    findings = []
    if level:
        where = "at every player count" + (" and in every setting" if len(subject.baselines) > 1 else "")
        who = "" if subject.comparing else " for every variant,"
        findings.append(Finding(f"No effect larger than {listed(level, 'or')}.", f"That holds{who} {where}.", NONE))
    if unsure:
        detail = " ".join(f"{capital(topic)}: {_open(subject, keys)}" for topic, keys in unsure.items())
        headline = f"Too few games to tell whether anything happens to {listed(unsure, 'or')}."
        findings.append(Finding(headline, detail, UNSURE))
    return findings


def _even(subject: Subject, keys: Sequence[Key], question: str, level: str) -> list[Claim]:
    """What to say when none of these comparisons stands."""
    if not keys:
        return []
    metric, most = reach(subject, keys)
    elsewhere = [
        arm
        for arm in subject.in_settings(subject.main)
        if any(_significant(subject, key._replace(label=arm.label)) for key in keys)
    ]
    exception = f"There is a clear difference with {subject.where(elsewhere)}." if elsewhere else ""
    if most <= metric.noticeable:
        return [Claim(Finding(f"{level} {at_most(metric, most)}.", "", NONE, exception))]
    return [Claim(Finding(f"Too few games to tell {question}.", capital(_open(subject, keys)), UNSURE, exception))]


def _significant(subject: Subject, key: Key) -> bool:
    return key in subject.measures.comparisons and subject.measures.comparisons[key].significant


def _open(subject: Subject, keys: Sequence[Key]) -> str:
    metric, most = reach(subject, keys)
    needed = {key: games for key in keys if (games := subject.measures.games_needed(key))}
    if math.isinf(most) or not needed:
        return "a single deal gives no interval; start with 200 games."
    worst = max(needed, key=needed.__getitem__)
    played = subject.measures.digest.games[worst.label, worst.players]
    estimates = [subject.measures.comparisons[key].estimate for key in keys]
    if any(each.deals < FEW_DEALS and each.low * each.high > 0 for each in estimates):
        state = "something seems to move, but so few deals can't prove it"
    elif metric.share and most >= 1:
        state = "any difference is still possible"
    else:
        state = f"a difference of up to {at_most(metric, most)} is still possible"
    return f"{state}; to detect {at_most(metric, metric.noticeable)} takes {needed[worst]:,} games, not {played:,}."


def reach(subject: Subject, keys: Sequence[Key]) -> tuple[Metric, float]:
    """These comparisons' metric, and a size that none of them exceeds."""
    return subject.metric(keys[0].metric), subject.measures.bound(keys)


def at_most(metric: Metric, limit: float) -> str:
    """A limit in its unit, rounded up to two digits."""
    shown = limit * scale(metric)
    decimals = min(3, max(0, 1 - math.floor(math.log10(shown)))) if shown else 0
    text = f"{math.ceil(round(shown * 10**decimals, 6)) / 10**decimals:g}"
    unit = metric.unit_of_change
    return f"{text} {unit.replace('clashes', 'clash').removesuffix('s') if text == '1' else unit}".rstrip()


def _from_fair(subject: Subject, key: Key) -> tuple[float, float]:
    value = subject.measures.comparisons[key].estimate.value
    return round(abs(value), 9), value


def _against_fair(subject: Subject, key: Key, who: str, more: str) -> Claim:
    metric, value = subject.metric(key.metric), subject.measures.values[key.label, key.players][key.metric]
    won, fair = amount(metric, value.value, places(metric, value)), amount(metric, 1 / key.players, 0)
    headline = f"{who} wins {won} of its games at {key.players} players, where {fair} would be fair."
    detail = f"The interval is {span(metric, value)}%.{more}"
    return Claim(Finding(headline, detail, REAL, holds(subject, key)), key)
