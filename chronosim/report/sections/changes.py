"""The sections on what the variants change, and on whether that holds in every setting."""

import math
from collections.abc import Iterator, Sequence

from chronosim.metrics import CLASHES, HEADLINE, PARTS, Key, change_text
from chronosim.report.figures.effects import axis_name, effect_figures
from chronosim.report.findings import NONE, REAL, UNSURE, Claim, at_most, reach, topics
from chronosim.report.holding import HOLDS, REVERSED, standings
from chronosim.report.page import Block, Cell, Finding, Findings, Folded, Heading, Note, Section, Table, Text
from chronosim.report.sections.cells import CLEAR, effect_cell, value_cell
from chronosim.report.subject import Subject
from chronosim.report.wording import at, capital, listed, quoted, word
from chronosim.studies import Arm

MOST_ROWS = 24
MOST_EXPLORATORY = 12
MOST_NAMED = 3
EXPLORATORY = "exploratory"
POINTS = "A difference between shares is in percentage points."


def changes_section(subject: Subject) -> Iterator[Section]:
    if subject.compared:
        blocks = [*_one_by_one(subject), *effect_figures(subject), *_own_effects(subject)]
        blocks += [*_tables(subject), *_exploratory(subject)]
        yield Section("changes", "What differs" if subject.comparing else "Rule changes", blocks)


def holding_section(subject: Subject, claims: Sequence[Claim]) -> Iterator[Section]:
    if len(subject.baselines) < 2:
        return
    kind = "variant" if subject.comparing else "setting"
    blocks: list[Block] = [
        Text(
            "The map is a stand-in and the players are programs, so trust most the findings that hold everywhere. "
            f"A finding holds in a {kind} if the same difference is clear there too. It is small or absent "
            "if the games rule out half of it, or one worth noticing, and unclear if they are too few to tell."
        )
    ]
    for claim in claims:
        if claim.key:
            metric = subject.metric(claim.key.metric)
            rows: list[list[str | Cell]] = [
                [arm.setting.label, change_text(metric, comparison.estimate), _status(status)]
                for arm, status, comparison in standings(subject, claim.key)[:MOST_ROWS]
            ]
            blocks += [Heading(claim.finding.headline), Table("", [capital(kind), "Difference", "Verdict"], rows)]
    if not any(claim.key for claim in claims):
        blocks = [Text("No finding is clear yet, so there is none to look for in the other settings.")]
    yield Section("holds", "Does the finding hold?", blocks)


def _status(status: str) -> Cell:
    return Cell(status, strong=status != HOLDS, shade={HOLDS: 0.35, REVERSED: -0.6}.get(status, 0.0))


def _one_by_one(subject: Subject) -> Iterator[Block]:
    """Named variants each ask their own question, so each gets its own answer."""
    varied = {arm.label for arm in subject.measures.digest.grid.arms.values()}
    arms = [arm for arm in subject.compared if arm.label not in varied]
    if len(subject.baselines) == 1 and len(subject.compared) > 1 and 0 < len(arms) <= MOST_ROWS:
        yield Findings([_verdict(subject, arm) for arm in arms])


def _verdict(subject: Subject, arm: Arm) -> Finding:
    found, name = subject.measures.comparisons, quoted(subject.name(arm))
    tested = {topic: keys for topic, names in topics(subject).items() if (keys := subject.keys("effect", [arm], names))}
    if not tested:
        return Finding(f"{name} changes no rule at these player counts.", "", NONE)
    clear = ([key for key in keys if found[key].significant] for keys in tested.values())
    if largest := [max(keys, key=lambda key: abs(found[key].estimate.value)) for keys in clear if keys]:
        largest.sort(key=lambda key: -subject.measures.size(key))
        metrics = [subject.metric(key.metric) for key in largest]
        detail = "; ".join(
            f"{metric.label} {change_text(metric, found[key].estimate)} at {at(key.players)}"
            for metric, key in zip(metrics, largest, strict=True)
        )
        return Finding(f"{name} moves {listed(each.label for each in metrics)}.", f"The largest: {detail}.", REAL)
    for finding in _others(subject, [arm], f"{name} moves no primary metric clearly, but others"):
        return finding
    bounds = {topic: reach(subject, keys) for topic, keys in tested.items()}
    if all(most <= metric.noticeable for metric, most in bounds.values()):
        return Finding(f"{name} has no sizeable effect on any primary metric.", "", NONE)
    shown = ("final écus", "any seat's win rate")
    limits = [f"{at_most(*bounds[topic])} for {topic}" for topic in shown if math.isfinite(bounds[topic][1])]
    return Finding(
        f"{name} shows no clear effect.", f"Any effect is within {listed(limits)}." if limits else "", UNSURE
    )


def _own_effects(subject: Subject) -> Iterator[Block]:
    measures, grid = subject.measures, subject.measures.digest.grid
    if not grid.corners():
        return
    one, other = map(axis_name, grid.keys)
    (one_low, *_, one_high), (other_low, *_, other_high) = ([word(value) for value in each] for each in grid.values)
    yield Heading("Each rule's own effect, and their interaction")
    keys = subject.keys("interaction", [subject.main], list(HEADLINE))
    counts: dict[str, list[int]] = {}
    for key in keys:
        if measures.comparisons[key].significant:
            counts.setdefault(subject.metric(key.metric).label, []).append(key.players)
    clear = [f"{label} (at {listed(each)} players)" for label, each in counts.items()]
    yield Text(
        f"Start from {one} {one_low} and {other} {other_low}, and change one rule, the other, or both. The interaction "
        "is what both do beyond the sum of their own effects. "
        + (
            f"The two rules clearly interact on {listed(clear)}, so judge them together there."
            if clear
            else "No interaction is clear; the intervals say how large one could be."
        )
    )
    names = (f"{one} {one_low} to {one_high}", f"{other} {other_low} to {other_high}", "both", "interaction")
    for count in sorted(subject.players, key=lambda count: count != subject.focus):
        rows: list[list[str | Cell]] = []
        for part, name in zip(PARTS, names, strict=True):
            found = {
                metric: measures.comparisons.get(Key(part, subject.main.label, count, metric)) for metric in HEADLINE
            }
            rows.append([name, *(effect_cell(subject.metric(metric), each) for metric, each in found.items())])
        head = ["Change", *(metric.title for metric in subject.headline)]
        if count == subject.focus:
            yield Table(f"At {at(count)}. {POINTS} {CLEAR}", head, rows)
        else:
            yield Folded(f"The same at {at(count)}", [Table("", head, rows)])


def _tables(subject: Subject) -> Iterator[Block]:
    arms = most_moved(subject, MOST_ROWS)
    yield Heading("Every variant in figures")
    if len(arms) < len(subject.compared):
        yield Note(f"These are the {len(arms)} that move most, of {len(subject.compared):,}; the CSV files have all.")
    caption = f"The difference from {subject.base_name}, with its interval. {POINTS} {CLEAR}"
    for count in sorted(subject.players, key=lambda count: count != subject.focus):
        wins = [name for name in subject.measures.metrics if name.startswith("win[")]
        groups = [list(HEADLINE), [*(f"win_seat_{seat}" for seat in range(count)), *CLASHES], *([wins] if wins else [])]
        effects = [_table(subject, arms, count, names, True, caption if names is groups[0] else "") for names in groups]
        values = [_table(subject, arms, count, names, False, "") for names in groups]
        if count == subject.focus:
            yield Table(f"At {at(count)}. {caption}", effects[0].head, effects[0].rows)
            yield Folded(f"{at(count)}: differences in wins and in each kind of conflict", effects[1:])
        else:
            yield Folded(f"{at(count)}: differences", effects)
        yield Folded(f"{at(count)}: values", values)


def most_moved(subject: Subject, most: int) -> list[Arm]:
    """The variants with the largest effects, in the study's order."""

    def moved(arm: Arm) -> float:
        return max((subject.measures.size(key) for key in subject.keys("effect", [arm], list(HEADLINE))), default=0)

    kept = {arm.label for arm in sorted(subject.compared, key=moved, reverse=True)[:most]}
    return [arm for arm in subject.compared if arm.label in kept]


def _table(subject: Subject, arms: Sequence[Arm], players: int, names: list[str], effects: bool, caption: str) -> Table:
    measures, metrics = subject.measures, [subject.metric(name) for name in names]
    rows: list[list[str | Cell]] = []
    shown = {each.label: each for arm in arms for each in (subject.baseline_of(arm), arm)}
    for arm in shown.values():
        if effects and arm.label != arm.baseline:
            cells = [effect_cell(metric, measures.effect(arm, players, metric.name)) for metric in metrics]
        else:
            cells = [value_cell(metric, measures.value(arm, players, metric.name)) for metric in metrics]
        rows.append([subject.name(arm, setting=True), *cells])
    return Table(caption, ["Variant", *(metric.title for metric in metrics)], rows)


def about_others(subject: Subject) -> list[Claim]:
    """For a study where no primary metric moves: the exploratory ones that do."""
    return [
        Claim(finding)
        for finding in _others(subject, subject.compared, "No primary metric clearly moves, but others do")
    ]


def _others(subject: Subject, arms: Sequence[Arm], opening: str) -> Iterator[Finding]:
    keys = _moved_besides(subject, arms)[:MOST_NAMED]
    metrics = [subject.metric(key.metric) for key in keys]
    detail = "; ".join(
        f"{metric.label} {change_text(metric, subject.measures.comparisons[key].estimate)} at {at(key.players)}"
        + f" with {quoted(subject.name(subject.measures.arms[key.label], True))}" * (len(arms) > 1)
        for metric, key in zip(metrics, keys, strict=True)
    )
    if keys:
        headline = f"{opening}, such as {listed(metric.label for metric in metrics)}."
        yield Finding(headline, f"{capital(detail)}.", EXPLORATORY)


def _moved_besides(subject: Subject, arms: Sequence[Arm]) -> list[Key]:
    """The largest clear effect of these arms on each exploratory metric, the largest first."""
    measures, labels = subject.measures, {arm.label for arm in arms}
    largest: dict[str, tuple[float, Key]] = {}
    final = f"ecus_round_{subject.main.rules.rounds}"  # the same as final écus
    for key, comparison in measures.comparisons.items():
        wanted = key.kind == "effect" and key.label in labels and key.metric != final
        if wanted and comparison.significant and not comparison.primary:
            family = key.metric.rstrip("0123456789")  # one row for all the rounds, or all the seats
            largest[family] = max(largest.get(family, (0.0, key)), (measures.size(key), key))
    return [key for _, key in sorted(largest.values(), reverse=True)]


def _exploratory(subject: Subject) -> Iterator[Block]:
    measures, keys = subject.measures, _moved_besides(subject, subject.compared)
    if not keys:
        return
    rows: list[list[str | Cell]] = []
    for key in keys[:MOST_EXPLORATORY]:
        arm, metric = measures.arms[key.label], subject.metric(key.metric)
        sides = (
            value_cell(metric, measures.values[label, key.players][key.metric]) for label in (arm.baseline, arm.label)
        )
        effect = effect_cell(metric, measures.comparisons[key])
        rows.append([capital(metric.label), subject.name(arm, True), Cell(str(key.players)), *sides, effect])
    yield Heading("What else moved")
    caption = "Exploratory: the largest clear effect on each of the other metrics that moved most. effects.csv has all."
    yield Table(caption, ["Metric", "Variant", "Players", "From", "To", "Difference"], rows)
