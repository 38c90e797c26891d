"""The report's findings: plain sentences made from the comparisons that stand, and from those that don't."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from chronosim.analysis._measures import Key
from chronosim.analysis._metric import Metric
from chronosim.analysis._numbers import amount, change, change_text, digits, places, scale, span
from chronosim.analysis._verdicts import bound, games_needed, size, worth_noticing
from chronosim.report._holding import holds
from chronosim.report._page import Finding
from chronosim.report._subject import HEADLINE, Subject, capital, listed

REAL, NONE, UNSURE = "clear", "no sizeable effect", "too few games"
SIMPLER = 0.75  # a variant that changes fewer rules is preferred if it has this much of the largest effect


@dataclass(frozen=True)
class Claim:
    """A finding, and the comparison that it rests on if it claims a difference."""

    finding: Finding
    key: Key | None = None


def topics(subject: Subject) -> dict[str, list[str]]:
    """The primary metrics, grouped so that each group makes one finding."""
    names = [name for name, metric in subject.measures.metrics.items() if metric.primary]
    groups = {subject.metric(name).label: [name] for name in HEADLINE}
    groups["any seat's win rate"] = [name for name in names if name.startswith("win_seat_")]
    groups["any strategy's win rate"] = [name for name in names if name.startswith("win[")]
    return {topic: metrics for topic, metrics in groups.items() if metrics}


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
    found.sort(key=lambda key: -size(measures, key))
    return [*(Claim(_effect(subject, key), key) for key in found), *map(Claim, _quiet(subject, quiet))]


def about_seats(subject: Subject) -> list[Claim]:
    """The seat furthest from its fair share."""
    keys = subject.keys("fair", [subject.main], topics(subject)["any seat's win rate"])
    clear = [key for key in keys if subject.measures.comparisons[key].significant]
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
    state = {"conflict": "equally in conflict", "crowding": "equally crowded"}[name]
    pairs = (
        Key("counts", subject.main.label, more, name, fewer) for more in subject.players for fewer in subject.players
    )
    keys = [key for key in pairs if key in measures.comparisons]
    clear = [key for key in keys if measures.comparisons[key].significant]
    if not clear:
        return _even(
            subject, keys, f"whether the player counts are {state}", f"The player counts are {state}, to within"
        )
    key = max(clear, key=lambda key: abs(measures.comparisons[key].estimate.value))
    gap = measures.comparisons[key].estimate
    few, many = (measures.values[key.label, count][name].value for count in (key.other, key.players))
    few_text, many_text = (amount(metric, value, max(places(metric, gap), not metric.share)) for value in (few, many))
    what = {
        "conflict": f"each player causes {few_text} clashes a game",
        "crowding": f"tiles cover {few_text} as many cells as are free of surcharge",
    }[name]
    headline = f"The player counts are not {state}: {what} at {key.other} players, and {many_text} at {key.players}."
    detail = f"A difference of {change_text(metric, gap)}. "
    detail += "A clash is a join, downsizing, paradox or demolition." if name == "conflict" else "Measured on Faith."
    tag = REAL if metric.primary else f"{REAL}, exploratory"
    return [Claim(Finding(headline, detail, tag, holds(subject, key)), key)]


def _largest(subject: Subject, keys: Sequence[Key]) -> Key:
    """The effect to tell of: the largest, or a simpler one nearly as large. Of a study's settings, the first."""
    measures = subject.measures
    first: dict[tuple[str, int, str], Key] = {}
    settings: dict[Key, int] = {}
    for key in keys:
        shown = first.setdefault((measures.arms[key.label].variant.name, key.players, key.metric), key)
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
    verb = ("rise" if effect.value > 0 else "fall") + ("" if key.metric in ("ecus", "surcharge_cards") else "s")
    unit = " écus" if key.metric == "margin" else ""
    headline = (
        f"{subject.with_(arm, key.players)}, {metric.label} {verb} from {amount(metric, before, decimals)} "
        f"to {amount(metric, after, decimals)}{unit} at {key.players} players."
    )
    where = f", with {arm.setting.label}" if len(subject.baselines) > 1 else ""
    detail = [f"A change of {change_text(metric, effect)}{where}."]
    elsewhere: dict[str, list[int]] = {}
    for count in subject.players:
        other = subject.alike(arm, key.players, count) if count != key.players and metric.applies(count) else None
        comparison = other and measures.effect(other, count, key.metric)
        if other and (other.label == other.baseline or (comparison and comparison.same)):
            elsewhere.setdefault("the rules are the same", []).append(count)
        elif comparison and comparison.significant:
            elsewhere.setdefault(change_text(metric, comparison.estimate), []).append(count)
        elif comparison:
            elsewhere.setdefault("no clear change", []).append(count)
    detail += [f"At {listed(counts)} players, {what}." for what, counts in elsewhere.items()]
    return Finding(headline, " ".join(detail), REAL, holds(subject, key))


def _quiet(subject: Subject, topics: dict[str, list[Key]]) -> list[Finding]:
    """One finding for the topics with no effect that matters, and one for those that more games must settle."""
    level, unsure = [], {}
    for topic, keys in topics.items():
        metric, most = _reach(subject, keys)
        if most <= worth_noticing(metric):
            level.append(f"{at_most(metric, most)} on {topic}")
        else:
            unsure[topic] = keys
    findings = []
    if level:
        where = "at every player count" + (" and in every setting" if len(subject.baselines) > 1 else "")
        who = "" if subject.comparing else " for every variant,"
        findings.append(Finding(f"No effect larger than {listed(level, 'or')}.", f"That holds{who} {where}.", NONE))
    if unsure:
        detail = " ".join(f"{capital(topic)}: {_open(subject, keys)}" for topic, keys in unsure.items())
        findings.append(
            Finding(f"Too few games to tell whether anything happens to {listed(unsure, 'or')}.", detail, UNSURE)
        )
    return findings


def _even(subject: Subject, keys: Sequence[Key], question: str, level: str) -> list[Claim]:
    """What to say when none of these comparisons stands."""
    if not keys:
        return []
    metric, most = _reach(subject, keys)
    elsewhere = [
        arm.setting.label
        for arm in subject.in_settings(subject.main)
        if any(_significant(subject, key._replace(label=arm.label)) for key in keys)
    ]
    exception = f"There is a clear difference with {'; '.join(elsewhere)}." if elsewhere else ""
    if most <= worth_noticing(metric):
        return [Claim(Finding(f"{level} {at_most(metric, most)}.", "", NONE, exception))]
    return [Claim(Finding(f"Too few games to tell {question}.", capital(_open(subject, keys)), UNSURE, exception))]


def _significant(subject: Subject, key: Key) -> bool:
    return key in subject.measures.comparisons and subject.measures.comparisons[key].significant


def _open(subject: Subject, keys: Sequence[Key]) -> str:
    metric, most = _reach(subject, keys)
    needed = [games for key in keys if (games := games_needed(subject.measures, key))]
    if math.isinf(most) or not needed:
        return "one deal gives no interval; start with --games 200."
    return (
        f"a difference of up to {at_most(metric, most)} could be hidden; "
        f"--games {max(needed)} would show one of {at_most(metric, worth_noticing(metric))}."
    )


def _reach(subject: Subject, keys: Sequence[Key]) -> tuple[Metric, float]:
    return subject.metric(keys[0].metric), bound(subject.measures.comparisons[key].estimate for key in keys)


def at_most(metric: Metric, limit: float) -> str:
    """A limit in its unit, rounded up to two digits."""
    shown = limit * scale(metric)
    decimals = min(3, max(0, 1 - math.floor(math.log10(shown)))) if shown else 0
    text = f"{math.ceil(round(shown * 10**decimals, 6)) / 10**decimals:g}"
    unit = change(metric, 0).partition(" ")[2]
    return f"{text} {unit.removesuffix('s') if text == '1' else unit}".rstrip()


def _from_fair(subject: Subject, key: Key) -> tuple[float, float]:
    value = subject.measures.comparisons[key].estimate.value
    return round(abs(value), 9), value


def _against_fair(subject: Subject, key: Key, who: str, more: str) -> Claim:
    metric, value = subject.metric(key.metric), subject.measures.values[key.label, key.players][key.metric]
    won, fair = amount(metric, value.value, places(metric, value)), amount(metric, 1 / key.players, 0)
    headline = f"{who} wins {won} of its games at {key.players} players, where {fair} would be fair."
    detail = f"Its true rate is likely {span(metric, value)}%.{more}"
    return Claim(Finding(headline, detail, REAL, holds(subject, key)), key)
