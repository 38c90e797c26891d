"""What tuning found, in the sentences and tables that its page and the terminal share."""

import math
from collections.abc import Iterable

from chronosim.inputs import InputError, spell
from chronosim.metrics import Condition, Evidence, Verdict, amount, digits, lineup_name
from chronosim.metrics import change_text as difference_text
from chronosim.report.page import Cell, Table
from chronosim.report.targets import about, evidence_texts, limits_text
from chronosim.report.wording import listed
from chronosim.rules import COUNTS, Rules, published
from chronosim.tuning import Answer, SideEffect, Trial, Tuning, value_of

PLURAL = {"is": "are", "was": "were"}
MOST_NAMED, MOST_LISTED = 4, 12  # side effects


def where(answer: Answer) -> str:
    return f"{listed(answer.part.counts)} players"


def _by_count(key: str) -> tuple[str, str]:
    """`start_ecus.4p.1` is in the rule `start_ecus`, under `4p`."""
    steps = key.split(".")
    place = next((place for place, step in enumerate(steps) if step in COUNTS), None)
    return (key, "") if place is None else (".".join(steps[:place]), steps[place])


def _value(rules: Rules, key: str) -> str:
    try:
        return spell(value_of(rules, key))
    except InputError:  # the published game has no further terrain, and only two income rounds
        return "none"


def change_text(trial: Trial) -> str:
    """`start_ecus.4p = [4, 5, 5, 6]`: a player count's seats go together."""
    keys = dict.fromkeys(".".join(filter(None, _by_count(key))) for key in trial.changes)
    return ", ".join(f"{key} = {_value(trial.rules, key)}" for key in keys) or "no change"


def rules_tables(tuning: Tuning) -> list[Table]:
    """The rules that were searched, as tuned beside what they were. Those that go by player count make a grid."""
    keys = list(dict.fromkeys(_by_count(knob.key) for answer in tuning.answers for knob in answer.part.knobs))
    before = tuning.study.rules
    versions = {
        "published": published(),
        **({} if before == published() else {"before": before}),
        "tuned": tuning.rules,
    }

    def cell(rules: Rules, key: str) -> Cell:
        text = _value(rules, key)
        return Cell(text.strip("[]"), strong=rules is tuning.rules and text != _value(before, key))

    tables = []
    counts = [f"{players}p" for players in tuning.study.players]
    grid: list[list[str | Cell]] = [
        [f"{rule}, {name}", *(cell(rules, f"{rule}.{count}") for count in counts)]
        for rule in dict.fromkeys(rule for rule, count in keys if count)
        for name, rules in versions.items()
    ]
    if grid:
        tables.append(Table("", ["rule", *(f"{players} players" for players in tuning.study.players)], grid))
    if plain := [key for key, count in keys if not count]:
        rows: list[list[str | Cell]] = [[key, *(cell(rules, key) for rules in versions.values())] for key in plain]
        tables.append(Table("", ["rule", *versions], rows))
    return tables


def headline(tuning: Tuning) -> str:
    trials = [answer.after for answer in tuning.answers]
    changed = any(trial.changes for trial in trials)
    rules = "The tuned rules" if changed else "The rules as they stand"
    if tuning.verdict is Verdict.WITHIN:
        return f"{rules} meet every target on fresh seeds."
    if all(trial.verdict is Verdict.WITHIN for trial in trials):
        repeats = [trial for answer in tuning.answers for trial in answer.repeats if trial.verdict is tuning.verdict]
        elsewhere, first = listed(dict.fromkeys(trial.name for trial in repeats)), tuning.study.arms[0]
        but = "miss them" if tuning.verdict is Verdict.BEYOND else "the games are too few to tell whether they do"
        setting = f"with {lineup_name(first.strategies)} on {first.rules.map.name}"
        return f"{rules} reach the targets {setting}, but {but} {elsewhere}."
    if all(finding.inside for trial in trials for finding in trial.findings):
        missed = [trial.name for answer in tuning.answers for trial in answer.repeats if _outside(trial)]
        if missed:
            how = "miss" if tuning.verdict is Verdict.BEYOND else "may miss"
            return f"{rules} look right in the first setting, but {how} the targets {listed(dict.fromkeys(missed))}."
        return f"{rules} are inside every target on fresh seeds, but the games are too few to be sure of them all."
    short = [players for answer in tuning.answers if _outside(answer.after) for players in answer.part.counts]
    how = "meets" if tuning.verdict is Verdict.BEYOND else "was shown to meet"
    at = f"with {listed(sorted(short))} players"
    return f"Nothing that the search found {how} the targets {at}. These rules come nearest."


def _outside(trial: Trial) -> bool:
    return not all(finding.inside for finding in trial.findings)


def answer_sentence(answer: Answer) -> str:
    after = answer.after
    change = change_text(after) if after.changes else "the rules as they stand"
    s = "s" if after.changes else ""
    if after.verdict is Verdict.WITHIN:
        only = any(trial.verdict is not Verdict.WITHIN for trial in answer.repeats)
        return f"{where(answer)}: {change} meet{s} the targets{' in the first setting' * only}."
    if after.verdict is Verdict.BEYOND:
        return f"{where(answer)}: {change} come{s} nearest, but miss{'es' if s else ''} the targets."
    side = (
        "come{} nearest, and may miss the targets" if _outside(after) else "look{} right, but that is not yet certain"
    )
    return f"{where(answer)}: {change} {side.format(s)}."


def answer_detail(answer: Answer) -> str:
    after, sentences = answer.after, []
    if after.changes:
        sentences.append(f"Before, {_furthest(answer.before, 'was')}.")
    sentences.append(f"{'After,' if after.changes else 'On fresh seeds'} {_furthest(after, 'is')}.")
    if after.verdict is Verdict.OPEN:
        sentences.append(_needs(after))
    if after.changes and answer.before.verdict is Verdict.WITHIN:
        sentences.append("The rules as they stand met the targets too, so no change is needed.")
    elif after.verdict is not Verdict.WITHIN:
        better = [trial.name for trial in answer.runners_up if trial.verdict is Verdict.WITHIN]
        sentences += [f"On these seeds {listed(better)} met the targets; confirm that on another."] if better else []
    return " ".join(filter(None, sentences))


def smaller_sentence(answer: Answer) -> str:
    """Why the best smaller change lost."""
    smaller = next((trial for trial in answer.runners_up if trial.size < answer.after.size), None)
    if smaller is None:
        return ""
    how = {
        Verdict.BEYOND: "misses",
        Verdict.OPEN: "may miss" if _outside(smaller) else "has too little room to be sure of",
        Verdict.WITHIN: "looked less safe in the search, but on these seeds it meets the targets too",
    }[smaller.verdict]
    return f"The best smaller change, {change_text(smaller)}, {how}: {_furthest(smaller, 'is')}."


def side_effects_sentence(answer: Answer) -> str:
    if not answer.after.changes:
        return ""
    if not answer.side_effects:
        return f"No sizeable side effect is clear in {min(each.games for each in answer.before.findings):,} games."
    texts = [
        f"{effect.metric.label} {' to '.join(from_and_to(effect))}"
        + f" at {effect.players} players" * (len(answer.part.counts) > 1)
        for effect in answer.side_effects[:MOST_NAMED]
    ]
    return f"Side effects: {'; '.join(texts)}."


def from_and_to(effect: SideEffect) -> list[str]:
    decimals = digits(effect.metric, effect.change.value / 3)
    after = effect.before + effect.change.value
    return [
        amount(effect.metric, value if effect.metric.signed else max(value, 0), decimals)
        for value in (effect.before, after)
    ]


def side_effects_table(answer: Answer) -> Table:
    rows: list[list[str | Cell]] = [
        [
            each.metric.label,
            Cell(str(each.players)),
            *map(Cell, from_and_to(each)),
            difference_text(each.metric, each.change),
        ]
        for each in answer.side_effects[:MOST_LISTED]
    ]
    caption = "Side effects: the clear changes in what no target asks about, on the same deals."
    return Table(caption, ["metric", "players", "before", "after", "difference"], rows)


def details(answer: Answer) -> list[str]:
    return list(filter(None, [smaller_sentence(answer), side_effects_sentence(answer)]))


def repeat_sentences(answer: Answer) -> list[str]:
    """Whether the winner holds with the other strategies and maps."""
    sentences = []
    for trial in answer.repeats:
        if trial.verdict is Verdict.OPEN:
            start = f"Too few games to tell whether it meets the targets {trial.name}"
        else:
            holds = "holds" if answer.after.verdict is Verdict.WITHIN else "meets the targets"
            fails = "does not hold" if answer.after.verdict is Verdict.WITHIN else "misses the targets"
            start = f"It {holds if trial.verdict is Verdict.WITHIN else fails} {trial.name}"
        needs = _needs(trial) if trial.verdict is Verdict.OPEN else ""
        sentences.append(f"{start}: {_furthest(trial, 'is')}. {needs}".strip())
    return sentences


def _needs(trial: Trial) -> str:
    """The games that would show a miss, if an estimate is outside; or else that every target is met."""
    undecided = [each for each in trial.findings if each.verdict is Verdict.OPEN and each.games_needed]
    if not undecided:
        return ""
    outside = [_games_to_tell(each) for each in undecided if not each.inside]
    played = max(each.games for each in undecided)
    games = max(2 * played, min(outside) if outside else max(map(_games_to_tell, undecided)))
    if games > 100 * played and all(each.high - each.low < each.condition.scale for each in undecided):
        return "It is too near its limit for more games to be likely to settle it."
    return f"Telling would take some {about(games)} games, against {played:,} here."


def _games_to_tell(finding: Evidence) -> int:
    """An estimate from few games may be near a limit by chance: then, enough to span half of the range allowed."""
    needed, wide = finding.games_needed or 0, (finding.high - finding.low) / finding.condition.scale
    return min(needed, math.ceil(finding.games * wide**2)) if wide > 1.5 else needed


def _furthest(trial: Trial, verb: str) -> str:
    """The finding that is worst off."""
    missed = [each for each in trial.findings if each.verdict is Verdict.BEYOND]
    finding = max(missed or trial.findings, key=lambda each: each.excess)
    condition, (value, interval) = finding.condition, evidence_texts(finding)
    at = f" with {condition.players} players" if len(trial.seen) > 1 else ""
    which = "the closest call" if finding.inside else "the furthest off"
    worst = f"{which} {verb} {condition.metric.label}{at}, at" if len(trial.findings) > 1 else ""
    start = worst or f"{condition.metric.label}{at} {PLURAL[verb] if condition.metric.plural else verb}"
    return f"{start} {value} ({interval}){' from the average' * bool(condition.across)}"


def targets_table(answers: Iterable[Answer]) -> Table:
    """A row for the conditions of a target that share their limits."""
    together: dict[tuple[int, str], list[Condition]] = {}
    for condition in (condition for answer in answers for condition in answer.part.conditions):
        together.setdefault((condition.target, limits_text(condition)), []).append(condition)
    rows: list[list[str | Cell]] = []
    for (_, limits), conditions in together.items():
        names = listed(dict.fromkeys(each.metric.name for each in conditions))
        rows.append([listed(dict.fromkeys(each.players for each in conditions)), names, limits])
    return Table("The targets.", ["players", "metrics", "target"], rows)
