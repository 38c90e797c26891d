"""What a check found, in the sentences that the terminal, the Markdown summary and JUnit share."""

import math
from dataclasses import dataclass

from chronosim.gate import Move, Outcome
from chronosim.metrics import Evidence, Verdict, amount, change, digits, number, scale
from chronosim.report.targets import about, evidence_sentence
from chronosim.report.wording import counted, listed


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
        return f"{text}; {needs(self.answer)}" if self.verdict is Verdict.UNDECIDED else text


def lines(outcome: Outcome, verdict: Verdict | None = None) -> list[Line]:
    """Targets first, then the primary metrics, then the others; those furthest past their tolerance first."""
    found = []
    for result in outcome.results:
        variant = f"{result.label}, " if len(outcome.results) > 1 else ""
        for finding in result.findings:
            condition = finding.condition
            name = f"target {condition.target}: {condition.metric.name}"
            found.append(Line(f"{variant}{condition.players} players", name, finding))
        found += [Line(f"{variant}{move.guard.players} players", move.guard.metric.name, move) for move in result.moves]
    return found if verdict is None else sorted((line for line in found if line.verdict is verdict), key=_rank)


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
        words = {Verdict.FAILED: failed, Verdict.UNDECIDED: "undecided", Verdict.PASSED: passed}
        counts = [f"{tally(verdict, kind):,} {word}" for verdict, word in words.items() if tally(verdict, kind)]
        if counts:
            parts.append(f"{noun.title()}s: {', '.join(counts)}.")
    strict = not outcome.passed and not outcome.count(Verdict.FAILED)
    return " ".join([f"Balance check {'passed' if outcome.passed else 'FAILED'}{' under --strict' * strict}.", *parts])


def played(outcome: Outcome) -> str:
    study, games = outcome.study, sum(sum(result.games.values()) for result in outcome.results)
    text = f"{study.name}: played {counted(games, 'game')} on seed {study.seed}, "
    text += f"of at most {study.games:,} for each variant and player count"
    if outcome.baseline:
        text += f", against a baseline of {min(record.games for record in outcome.baseline.records.values()):,}"
    return f"{text}. The intervals all hold together with {100 * (1 - outcome.error_rate):g}% confidence."


def differences(outcome: Outcome) -> tuple[str, list[str]]:
    """A sentence, and the list that it introduces."""
    if outcome.baseline is None:
        return "", []
    if found := outcome.baseline.differences(outcome.study):
        return "What differs from the baseline:", found
    same = "The rules, strategies, plugins and version are the baseline's"
    if any(isinstance(line.answer, Move) for line in lines(outcome, Verdict.FAILED)):
        return f"{same}, so look for a change in the code of the engine or of a strategy.", []
    return f"{same}.", []


def advice(outcome: Outcome) -> str:
    """What it would take to decide what is undecided."""
    undecided = [line.answer for line in lines(outcome, Verdict.UNDECIDED)]
    needed = sorted(games for answer in undecided if (games := answer.games_needed))
    if not needed:
        return ""
    enough = needed[len(needed) * 9 // 10]  # a few that sit on a limit would take any number
    text = f"About {about(enough)} games should decide {'it' if len(undecided) == 1 else 'most of them'}"
    grown = any(isinstance(answer, Move) for answer in undecided)
    return f"{text}: raise the study's games{', and --update the baseline to grow with it' * grown}."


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
    return f"a rare event that has {'all but stopped' if move.change < 0 else 'started, or grown more than fourfold'}"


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
                "regressed" if move.verdict is Verdict.FAILED else text
            )
        head = ["metric", *(f"{players} players" for players in counts)]
        body = [[name, *(cells.get(players, "") for players in counts)] for name, cells in rows.items()]
        of = f", in {result.label}" if len(outcome.results) > 1 else ""
        caption = f"{HIDDEN}{of}, after {listed(f'{result.games[players]:,}' for players in counts)} games:"
        tables.append((caption, [head, *body]))
    return tables
