"""What the variants do, in pictures: a heat map for two varied keys, a curve for one, and otherwise dots."""

from collections.abc import Sequence

from chronosim.metrics import METRICS, Key, Metric, amount, digits, is_number, scale
from chronosim.report.figures.charts import Dot, Line, Square, dots, drawn, heat, limits, lines
from chronosim.report.page import Block, Figure, Heading, Note, Panel
from chronosim.report.subject import Subject
from chronosim.report.wording import at, quoted, rule_name, word
from chronosim.studies import Arm

MOST_DOTS = 18
MOST_METRICS = 14


def effect_figures(subject: Subject) -> list[Block]:
    grid = subject.measures.digest.grid
    metrics = subject.headline[:MOST_METRICS]
    setting = f" They show {subject.main.setting.label}." if len(subject.baselines) > 1 else ""
    blocks: list[Block] = []
    rest = subject.compared
    if len(grid.keys) in (1, 2) and len(grid.arms) > 1:
        if len(grid.keys) == 2:
            key = (
                f"Each square is one variant. Blue is more than under {subject.base_name} and orange is less; a star "
                "or a dot marks a difference that chance can't explain. A framed square changes no rule at that "
                "player count."
            )
        else:
            key = f"Each point is one variant, with its interval. The dashed line is {subject.base_name}."
        blocks.append(Note(key + setting))
        for place, metric in enumerate(metrics):
            panels = _heat_maps(subject, metric) if len(grid.keys) == 2 else _curves(subject, metric)
            blocks += [Heading(metric.title), Figure(f"varied-{_slug(place, metric)}", metric.definition, panels)]
        varied = {arm.variant.name for arm in grid.arms.values()}
        rest = [arm for arm in rest if arm.variant.name not in varied]
    if rest:
        key = f"Each dot is a difference from {subject.base_name}, with its interval. "
        key += "A filled dot is one that chance can't explain."
        if len(rest) == 1:
            panels = [_by_count(subject, rest[0], metric) for metric in metrics]
            return [*blocks, Figure("effects", f"{quoted(subject.name(rest[0]))}. {key}", panels)]
        most = f" Each figure shows the {MOST_DOTS} variants that move it most." if len(rest) > MOST_DOTS else ""
        blocks.append(Note(key + most))
        for place, metric in enumerate(metrics):
            panels = _by_variant(subject, rest, metric)
            if panels:
                blocks += [Heading(metric.title), Figure(f"effect-{_slug(place, metric)}", metric.definition, panels)]
    return blocks


def _slug(place: int, metric: Metric) -> str:
    """A file's name, which must not come from a user's."""
    return metric.name.replace("_", "-") if metric.name in METRICS else f"metric-{place + 1}"


def _heat_maps(subject: Subject, metric: Metric) -> list[Panel]:
    measures, grid = subject.measures, subject.measures.digest.grid
    effects = [measures.comparisons[key].estimate for key in subject.keys("effect", grid.arms.values(), [metric.name])]
    noise = max((effect.high - effect.value for effect in effects), default=0.0)
    # Full colour takes a difference well beyond chance, so that noise stays pale.
    full = max([3 * noise, metric.noticeable, *(abs(effect.value) for effect in effects)])
    decimals = 0 if metric.share else min(1, digits(metric, noise)) if full > 1 else 2

    def square(arm: Arm, players: int) -> Square:
        value, effect = measures.value(arm, players, metric.name), measures.effect(arm, players, metric.name)
        text = amount(metric, value.value, decimals) if value else ""
        return Square(text, effect.estimate.value / full, effect.clear, effect.same) if effect else Square(text, 0)

    def title(players: int) -> str:
        """With the range of the values, which a large grid has no room to print."""
        found = [each.value for arm in grid.arms.values() if (each := measures.value(arm, players, metric.name))]
        if len(grid.arms) <= 20 or not found:
            return at(players)
        return f"{at(players)}: {amount(metric, min(found), decimals)} to {amount(metric, max(found), decimals)}"

    (down, across), (rows, columns) = grid.keys, grid.values
    return [
        heat(
            title(count),
            (rule_name(across), list(map(word, columns))),
            (rule_name(down), list(map(word, rows))),
            [[square(grid.at(row, column), count) for column in columns] for row in rows],
        )
        for count in subject.players
    ]


def _curves(subject: Subject, metric: Metric) -> list[Panel]:
    measures, grid = subject.measures, subject.measures.digest.grid
    (key,), (values,) = grid.keys, grid.values
    curves = {
        count: [drawn(metric, measures.value(grid.at(value), count, metric.name)) for value in values]
        for count in subject.players
    }
    bases = {count: drawn(metric, measures.value(subject.main, count, metric.name)) for count in subject.players}
    reach = limits((point for curve in curves.values() for point in curve), *(e.value for e in bases.values() if e))
    steps = values if all(map(is_number, values)) else list(map(word, values))
    return [
        lines(
            at(count),
            steps,
            [Line("", curves[count])],
            reach,
            rule_name(key),
            base.value if base else None,
            metric.share,
        )
        for count, base in bases.items()
    ]


def _by_count(subject: Subject, arm: Arm, metric: Metric) -> Panel:
    rows = [_dot(subject, at(count), Key("effect", arm.label, count, metric.name)) for count in subject.players]
    return dots(metric.title, rows, limits((row.estimate for row in rows), 0), _unit(metric), 0)


def _by_variant(subject: Subject, arms: Sequence[Arm], metric: Metric) -> list[Panel]:
    measures = subject.measures

    def largest(arm: Arm) -> float:
        effects = (measures.effect(arm, count, metric.name) for count in subject.players)
        return max((abs(effect.estimate.value) for effect in effects if effect), default=-1)

    kept = {arm.label for arm in sorted(arms, key=largest, reverse=True)[:MOST_DOTS] if largest(arm) >= 0}
    variants = list(dict.fromkeys(arm.variant.name for arm in arms))
    alone = len(variants) == 1
    arms = sorted((arm for arm in arms if arm.label in kept), key=lambda arm: variants.index(arm.variant.name))
    names = {arm.label: arm.setting.label if alone else subject.name(arm, True) for arm in arms}
    rows = {
        count: [_dot(subject, name, Key("effect", label, count, metric.name)) for label, name in names.items()]
        for count in subject.players
    }
    if len(subject.baselines) > 1:  # too many rows to spend any on "same rules"
        rows = {count: [row for row in panel if row.estimate] for count, panel in rows.items()}
    reach = limits((row.estimate for panel in rows.values() for row in panel), 0)
    return [dots(at(count), panel, reach, _unit(metric), 0) for count, panel in rows.items() if panel]


def _dot(subject: Subject, name: str, key: Key) -> Dot:
    effect = subject.measures.comparisons.get(key)
    if effect is None or effect.same:
        return Dot(f"{name}: same rules" if effect else name, None)
    return Dot(name, effect.estimate.scaled(scale(subject.metric(key.metric))), effect.clear)


def _unit(metric: Metric) -> str:
    return "change in " + ("percentage points" if metric.share else metric.unit_of_change or "number")
