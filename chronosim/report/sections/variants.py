"""The section on what the variants change: in pictures, in figures, and every large side effect."""

from collections.abc import Iterator, Sequence

from chronosim.metrics import PARTS, Key, amount, places
from chronosim.report.answer.lines import side_effects
from chronosim.report.figures.effects import effect_figures
from chronosim.report.page import Block, Cell, Folded, Heading, Section, Table, Text
from chronosim.report.sections.cells import CLEAR, POINTS, by_count, difference_cell, effect_cell, value_cell
from chronosim.report.subject import UNEVEN, Subject
from chronosim.report.wording import at, listed, rule_name, word
from chronosim.studies import Arm

MOST_ROWS = 24
OPEN_ROWS = 12  # a longer table of side effects is folded


def variants_section(subject: Subject) -> Iterator[Section]:
    if subject.compared:
        blocks = [*_side_effects(subject), *effect_figures(subject), *_interaction(subject), *_tables(subject)]
        yield Section("changes", "The differences" if subject.comparing else "Rule changes", blocks)


def overview(subject: Subject) -> Table:
    return by_count(subject, "", [metric.name for metric in subject.headline])


def _side_effects(subject: Subject) -> Iterator[Block]:
    rows: list[list[str | Cell]] = []
    for name, effect in side_effects(subject):
        metric, decimals = effect.metric, places(effect.metric, effect.estimate)
        sides = (amount(metric, value, decimals) for value in (effect.old, effect.new))
        what = f"{metric.title}, with {name} at {at(effect.players)}"
        rows.append([what, *map(Cell, sides), difference_cell(metric, effect.estimate)])
    if rows:
        yield Heading("Side effects")
        caption = f"Each metric that moves far and clearly, where it moves most. {POINTS}"
        caption += f" {UNEVEN}" * subject.uneven
        head = ["Metric", "From", "To", "Difference"]
        yield Table(caption, head, rows[:OPEN_ROWS])
        if rest := rows[OPEN_ROWS:]:
            yield Folded(f"{len(rest):,} more", [Table("", head, rest)])


def _interaction(subject: Subject) -> Iterator[Block]:
    measures, grid = subject.measures, subject.measures.digest.grid
    if not grid.corners():
        return
    counts: dict[str, list[int]] = {}
    for key in subject.keys("interaction", [subject.main], [metric.name for metric in subject.headline]):
        if measures.comparisons[key].clear:
            counts.setdefault(subject.metric(key.metric).topic, []).append(key.players)
    clear = [f"{topic} (at {listed(each)} players)" for topic, each in counts.items()]
    yield Heading("Do the two rules interact?")
    yield Text(f"They clearly do on {listed(clear)}, so judge them together there." if clear else "Not clearly.")
    steps = zip(grid.keys, grid.values, strict=True)
    names = (
        *(f"{rule_name(key)} {word(values[0])} to {word(values[-1])}" for key, values in steps),
        "both",
        "interaction",
    )
    rows: list[list[str | Cell]] = []
    for part, name in zip(PARTS, names, strict=True):
        keys = (Key(part, subject.main.label, subject.focus, metric.name) for metric in subject.headline)
        rows.append([name, *(effect_cell(subject.metric(key.metric), measures.comparisons.get(key)) for key in keys)])
    caption = f"From the first value of each. The interaction is what both do beyond the sum of their effects. {CLEAR}"
    table = Table(caption, ["Change", *(metric.title for metric in subject.headline)], rows)
    yield Folded(f"The figures at {at(subject.focus)}", [table])


def _tables(subject: Subject) -> Iterator[Block]:
    arms = _most_moved(subject)
    yield Heading("Every variant in figures")
    most = f" These are the {len(arms)} that move most; the CSV files have all." * (len(arms) < len(subject.compared))
    uneven = f" {UNEVEN}" * subject.uneven
    yield Text(f"The difference from {subject.base_name}, with its interval. {POINTS} {CLEAR}{most}{uneven}")
    for count in subject.players:
        yield Folded(at(count), [_table(subject, arms, count)])


def _most_moved(subject: Subject) -> list[Arm]:
    """The variants with the largest effects, in the study's order."""

    def moved(arm: Arm) -> float:
        keys = subject.keys("effect", [arm], [metric.name for metric in subject.headline])
        return max(map(subject.measures.size, keys), default=0)

    kept = {arm.label for arm in sorted(subject.compared, key=moved, reverse=True)[:MOST_ROWS]}
    return [arm for arm in subject.compared if arm.label in kept]


def _table(subject: Subject, arms: Sequence[Arm], players: int) -> Table:
    measures, metrics = subject.measures, subject.headline
    rows: list[list[str | Cell]] = []
    shown = {each.label: each for arm in arms for each in (subject.baseline_of(arm), arm)}
    for arm in shown.values():
        if arm.label != arm.baseline:
            cells = [effect_cell(metric, measures.effect(arm, players, metric.name)) for metric in metrics]
        else:
            cells = [value_cell(metric, measures.value(arm, players, metric.name)) for metric in metrics]
        rows.append([subject.name(arm, setting=True), *cells])
    return Table("", ["Variant", *(metric.title for metric in metrics)], rows)
