"""What a check found, in the sentences that the terminal, the Markdown summary and JUnit share."""

import math
from dataclasses import dataclass
from itertools import count

from chronosim.gate import Move, Outcome
from chronosim.metrics import Evidence, amount, change, deals_of, digits, number, scale
from chronosim.report.targets import about, evidence_sentence
from chronosim.report.wording import counted, listed, stand_ins
from chronosim.stats import FEWEST_DEALS, Leap, Verdict

LEAPS = {  # downwards, and upwards
    Leap.FOURFOLD: ("certainly shrunk fourfold", "certainly grown fourfold"),
    Leap.ONE_SIDED: ("all but stopped", "started to happen"),
}


@dataclass(frozen=True)
class Line:
    """One target or metric, at one player count."""

    where: str  # "4 players", after the variant's name if there are several
    name: str
    answer: Move | Evidence

    @property
    def verdict(self) -> Verdict:
        return self.answer.verdict

    @property
    def sentence(self) -> str:
        text = evidence_sentence(self.answer) if isinstance(self.answer, Evidence) else _move_sentence(self.answer)
        return f"{text}; {needs(self.answer)}" if self.verdict is Verdict.OPEN else text


def lines(outcome: Outcome, verdict: Verdict | None = None) -> list[Line]:
    """Targets first, then the primary metrics, then the others; those furthest past their tolerance first."""
    found = []
    for result in outcome.results:
        variant = f"{result.table.label}, " if _named(outcome, result.table.label) else ""
        for finding in result.findings:
            condition = finding.condition
            name = f"target {condition.target}: {condition.metric.name}"
            found.append(Line(f"{variant}{condition.players} players", name, finding))
        found += [Line(f"{variant}{move.guard.players} players", move.guard.metric.name, move) for move in result.moves]
    return found if verdict is None else sorted((line for line in found if line.verdict is verdict), key=_rank)


def _named(outcome: Outcome, label: str) -> bool:
    return len(outcome.study.arms) > 1 or label != outcome.study.arms[0].label


def regressed(outcome: Outcome) -> bool:
    return any(move.verdict is Verdict.BEYOND for result in outcome.results for move in result.moves)


def _rank(line: Line) -> tuple[int, float]:
    move = line.answer
    if isinstance(move, Evidence):
        return 0, 0.0
    size = abs(move.change) / (move.guard.tolerance or move.reach) if math.isfinite(move.reach) else 0.0
    return 1 if move.guard.metric.primary else 2, -size


def headline(outcome: Outcome) -> str:
    def tally(verdict: Verdict, kind: type) -> int:
        return sum(isinstance(line.answer, kind) for line in lines(outcome, verdict))

    parts = []
    for kind, noun, failed, passed in (
        (Evidence, "target", "missed", "met"),
        (Move, "metric", "regressed", "within tolerance"),
    ):
        words = {Verdict.BEYOND: failed, Verdict.OPEN: "undecided", Verdict.WITHIN: passed}
        counts = [f"{tally(verdict, kind):,} {word}" for verdict, word in words.items() if tally(verdict, kind)]
        if counts:
            parts.append(f"{noun.title()}s: {', '.join(counts)}.")
    if outcome.idle:
        parts.append(f"Changed rules never met: {len(outcome.idle):,}.")
    if outcome.verdict is Verdict.OPEN:
        return f"Balance check decided nothing, so it has not passed. {advice(outcome) or _too_few(outcome)}"
    if outcome.passed:
        return " ".join([f"Balance check passed{' in part' * (not outcome.whole)}.", *parts])
    return " ".join([f"Balance check FAILED{' under --strict' * (not outcome.count(Verdict.BEYOND))}.", *parts])


def _too_few(outcome: Outcome) -> str:
    """Without an interval, only the fewest games that could decide anything are known."""
    tables = [(result.table, players) for result in outcome.results for players in result.games]
    fewest = next(
        games
        for games in count(FEWEST_DEALS, FEWEST_DEALS)
        if all(deals_of(*each, games) >= FEWEST_DEALS for each in tables)
    )
    if outcome.study.games < fewest:
        return (
            f"Raise the study's games: {fewest} can show a large change, and about 2,500 decide the default tolerance."
        )
    return "What it asks about was hardly ever seen, or sits on its limit."


def idle(outcome: Outcome) -> str:
    if not outcome.idle:
        return ""
    it = "it" if len(outcome.idle) == 1 else "them"
    return f"These games never met {listed(outcome.idle)}, so the check says nothing about {it}."


def maps(outcome: Outcome) -> str:
    return stand_ins([arm.rules.map for arm in outcome.study.arms])


def played(outcome: Outcome) -> str:
    study, games = outcome.study, sum(sum(result.games.values()) for result in outcome.results)
    text = f"{study.name}: played {counted(games, 'game')} on seed {study.seed}, "
    text += f"of at most {study.games:,} for each variant and player count"
    if outcome.baseline:
        records = (outcome.baseline.records.get((arm.label, count)) for arm in study.arms for count in study.players)
        text += f", against a baseline of {min(record.games for record in records if record):,}"
    return f"{text}. The chance of a false alarm is at most {100 * outcome.error_rate:g}%."


def differences(outcome: Outcome) -> tuple[str, list[str]]:
    """A sentence, and the list that it introduces."""
    if outcome.baseline is None:
        return "", []
    if found := outcome.differences:
        return "What differs from the baseline:", found
    same = "The rules, strategies, plugins and version are the baseline's"
    if regressed(outcome):
        return f"{same}, so look for a change in the code of the engine, a strategy or a metric.", []
    return f"{same}.", []


def advice(outcome: Outcome) -> str:
    """What it would take to decide what is undecided."""
    undecided = [line.answer for line in lines(outcome, Verdict.OPEN)]
    needed = sorted(games for answer in undecided if (games := answer.games_needed))
    if not needed:
        return ""
    enough = needed[len(needed) * 9 // 10]  # a few that sit on a limit would take any number
    text = f"About {about(enough)} games should decide {'it' if len(undecided) == 1 else 'most of them'}"
    grown = any(isinstance(answer, Move) for answer in undecided)
    most = max((record.games for record in outcome.baseline.records.values()), default=0) if outcome.baseline else 0
    update = ", and --update the baseline to grow with it" * (grown and enough > most / 2)
    return f"{text}: raise the study's games{update}."


def needs(answer: Move | Evidence) -> str:
    if games := answer.games_needed:
        return f"needs about {about(games)} games"
    reach = answer.reach if isinstance(answer, Move) else answer.high - answer.low
    return (
        "too few games to say how many it needs" if math.isinf(reach) else "on its limit, so no games would decide it"
    )


def move_texts(move: Move) -> tuple[str, str, str, str, str]:
    """What it was, what it is, the change, the change's interval, and the tolerance."""
    metric, was, now = move.guard.metric, move.guard.was, move.now
    places = digits(metric, move.reach / 4)
    before, after = (amount(metric, each.value, places) if each else "not seen" for each in (was, now))
    tolerance = size_text(move, move.guard.tolerance)
    if math.isinf(move.reach):
        return (
            before,
            after,
            change(metric, move.change, places) if was and now else "no change",
            "no interval",
            tolerance,
        )
    low, high = (number(metric, move.change + side * move.reach, places, signed=True) for side in (-1, 1))
    return before, after, change(metric, move.change, places), f"{low} to {high}", tolerance


def leap_text(move: Move) -> str:
    """Why a rare metric failed, where its tolerance and its interval alone wouldn't say."""
    if not move.leap or abs(move.change) > max(move.reach, move.guard.tolerance):
        return ""
    return f"a rare event that has {LEAPS[move.leap][move.change > 0]}"


def _move_sentence(move: Move) -> str:
    was, now, moved, interval, tolerance = move_texts(move)
    start = f"{move.guard.metric.name} was {was} and is {now}"
    if leap := leap_text(move):
        return f"{start}: {leap}"
    return start if math.isinf(move.reach) else f"{start}: {moved} ({interval}), tolerance {tolerance}"


def size_text(move: Move, size: float) -> str:
    """A size to two digits; a share's is in points."""
    if not math.isfinite(size):
        return "any"
    size = float(f"{size * scale(move.guard.metric):.2g}")
    places = max(0, 1 - math.floor(math.log10(size))) if size else 0
    return f"{size:.{places}f}{' points' * move.guard.metric.share}"


HIDDEN = "The largest move that each metric could have hidden"


def hidden_tables(outcome: Outcome) -> list[tuple[str, list[list[str]]]]:
    """For each variant, a caption and rows, the first of which is the head."""
    tables = []
    for result in (result for result in outcome.results if result.moves):
        counts = sorted(result.games)
        rows: dict[str, dict[int, str]] = {}
        for move in sorted(result.moves, key=lambda move: not move.guard.metric.primary):
            text = "not seen" if not (move.now or move.guard.was) else size_text(move, move.hidden)
            rows.setdefault(move.guard.metric.name, {})[move.guard.players] = (
                "regressed" if move.verdict is Verdict.BEYOND else text
            )
        head = ["metric", *(f"{players} players" for players in counts)]
        body = [[name, *(cells.get(players, "") for players in counts)] for name, cells in rows.items()]
        of = f", in {result.table.label}" if _named(outcome, result.table.label) else ""
        caption = f"{HIDDEN}{of}, after {listed(f'{result.games[players]:,}' for players in counts)} games:"
        tables.append((caption, [head, *body]))
    return tables
