"""Which variant to choose at each player count, by the study's targets."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from chronosim.metrics import Advice, Condition, Evidence, Placing, Ranking, Verdict, amount, digits, lineup_name
from chronosim.report.answer.confirmation import Confirmation
from chronosim.report.answer.effects import course, effects_of, ranked
from chronosim.report.answer.standing import UNSURE
from chronosim.report.answer.steps import plateau
from chronosim.report.changes import changed, is_varied, own_value, whole
from chronosim.report.page import Beside, Block, Cell, Finding, Findings, Note, Table
from chronosim.report.subject import Subject
from chronosim.report.targets import evidence_texts, limits_text
from chronosim.report.wording import at, capital, few, listed, rule_name, small, who_plays, word
from chronosim.studies import Arm

WORDS = {Verdict.WITHIN: "met", Verdict.BEYOND: "missed", Verdict.OPEN: "undecided"}
SHADES = {Verdict.WITHIN: 0.0, Verdict.BEYOND: -0.8, Verdict.OPEN: -0.2}
WORST = "A target's figure is from the setting where it fares worst."
MOST_SIDE_EFFECTS = 3
MOST_DEFINED = 4


def rankings_of(subject: Subject) -> dict[int, Ranking]:
    return {each.players: each for each in subject.rankings if each.recommended.evidence}


def arm_of(placing: Placing) -> Arm:
    """One of the arms that play the same games: the baseline, if it is among them."""
    return min(placing.arms, key=lambda arm: arm.label != arm.baseline)


def advice(subject: Subject, confirmation: Confirmation | None) -> Iterator[Block]:
    """The recommendation in a sentence, and as a table by player count."""
    rankings = rankings_of(subject)
    if not rankings:
        return
    choices: dict[str, list[int]] = {}
    for players, ranking in rankings.items():
        choices.setdefault(_choice(subject, ranking), []).append(players)
    headline = capital("; ".join(f"at {listed(counts)} players {choice}" for choice, counts in choices.items()))
    conditions = [each.condition for ranking in rankings.values() for each in ranking.recommended.evidence]
    met = subject.compared and all(each.recommended.verdict is Verdict.WITHIN for each in rankings.values())
    smaller = list(_smaller_may_do(subject, rankings))
    opening = "That meets the" if smaller else "That is the smallest change that meets the"
    detail = f"{opening if met else 'The'} study's targets: {targets_text(conditions, rankings)}."
    misses = [
        f"at {at(players)}: {_figures([max(missed, key=lambda each: each.excess)])}"
        for players, ranking in rankings.items()
        if (missed := _unmet_now(ranking, Verdict.BEYOND))
    ]
    detail += f" Under {subject.base_name} {'; '.join(misses)}." * bool(misses)
    chosen = {players: arm_of(ranking.recommended) for players, ranking in rankings.items()}
    seen = [confirmation.placing(arm, players) for players, arm in chosen.items()] if confirmation else []
    refuted = [
        ranking.players
        for ranking, each in zip(rankings.values(), seen, strict=False)
        if each and each.verdict is Verdict.BEYOND and ranking.recommended.verdict is not Verdict.BEYOND
    ]
    doubt = ""
    if confirmation and refuted:
        doubt = f"But with {confirmation.player} it misses them at {listed(refuted)} players."
    yield Findings([Finding(f"{headline}.", detail, holds=doubt), *smaller, *_less_would_do(subject, rankings)])

    keys = dict.fromkeys(key for arm in subject.compared if is_varied(arm) for key in arm.variant.changes)
    rows: list[list[str | Cell]] = []
    if all(is_varied(arm) or arm.label == arm.baseline for arm in chosen.values()):
        rows += [[capital(rule_name(key)), *(_value(subject, key, *each) for each in chosen.items())] for key in keys]
    verdicts = [_verdict(ranking.recommended, ranking.recommended) for ranking in rankings.values()]
    several = len(subject.settings) > 1
    scope = "in every setting" if several else f"with {lineup_name(subject.main.strategies)}"
    rows.append([f"Targets, {scope}", *verdicts])
    named = list(subject.main.strategies)
    if confirmation and confirmation.player and any(seen):
        named.append(confirmation.player)
        verdicts = [_verdict(each, ranking.recommended) for each, ranking in zip(seen, rankings.values(), strict=True)]
        rows.append([f"With {confirmation.player}, on fresh deals", *verdicts])
    metrics = list(dict.fromkeys(each.metric for each in conditions))[:MOST_DEFINED]
    words = " ".join(f"{metric.title}: {small(metric.definition)}" for metric in metrics)
    words += f" {WORST}" * several
    yield Beside([Table("", ["", *map(at, rankings)], rows), Note(f"{words} {who_plays(named)}".strip())])


def reason(subject: Subject, ranking: Ranking, confirmation: Confirmation | None) -> Finding:
    """Why a variant is recommended at one player count, what else it does, and what else would do."""
    best, players, arm = ranking.recommended, ranking.players, arm_of(ranking.recommended)
    sentences = [f"{capital(_figures(best.evidence))}."]
    if arm.label != arm.baseline:
        if unmet := _unmet_now(ranking, Verdict.BEYOND, Verdict.OPEN):
            sentences.append(f"Under {subject.base_name}: {_figures(unmet)}.")
        targets = {each.condition.metric.name for each in best.evidence}
        effects = ranked(effects_of(subject, whole(ranking.baseline, arm, players)))
        others = [
            course(subject, effect) for effect in effects if effect.metric.name not in targets and not effect.direct
        ]
        sentences.append(f"Side effects: {'; '.join(others[:MOST_SIDE_EFFECTS]) or 'none is clear'}.")
    if also := [each for each in ranking.placings if each is not best and each.verdict is Verdict.WITHIN]:
        names = [placing_name(subject, each, players) for each in also]
        sentences.append(f"Also on target: {'; '.join(names[:2])}{f'; {len(names) - 2} more' * (len(names) > 2)}.")
    doubts = []
    seen = confirmation.placing(arm, players) if confirmation else None
    if confirmation and seen and seen.verdict is not Verdict.WITHIN:
        unmet = [each for each in seen.evidence if each.verdict is not Verdict.WITHIN]
        doubts.append(f"With {confirmation.player}: {_figures(unmet)}.")
    for verdict, words in ((Verdict.BEYOND, "It misses"), (Verdict.OPEN, "It is undecided")):
        where = [subject.baseline_of(each.arms[0]) for each in best.settings if each.verdict is verdict]
        if where and len(best.settings) > 1:
            doubts.append(f"{words} with {subject.where(where)}.")
    headline = f"{capital(_choice(subject, ranking))}."
    return Finding(headline, " ".join(sentences), f"targets {WORDS[best.verdict]}", " ".join(doubts))


def placing_name(subject: Subject, placing: Placing, players: int) -> str:
    return subject.change_name(arm_of(placing), players)


def targets_text(conditions: Sequence[Condition], counts: Iterable[int]) -> str:
    """Each target once, with its player counts where it isn't for all."""
    found: dict[str, dict[int, None]] = {}
    for each in conditions:
        found.setdefault(f"{small(each.metric.title)} {limits_text(each)}", {})[each.players] = None
    every = set(counts)
    texts = [text + f" at {listed(own)} players" * (set(own) != every) for text, own in found.items()]
    return "; ".join(texts) if len(texts) <= 6 else few(texts)


def _unmet_now(ranking: Ranking, *verdicts: Verdict) -> list[Evidence]:
    """The reason for a change, if one is recommended: the baseline's targets that have these verdicts."""
    others = (placing for placing in ranking.placings[1:] if arm_of(placing).label == ranking.baseline.label)
    return [each for placing in others for each in placing.evidence if each.verdict in verdicts]


def _smaller_may_do(subject: Subject, rankings: Mapping[int, Ranking]) -> Iterator[Finding]:
    """Where the games leave open whether less than the recommended change meets the targets."""
    counts: dict[str, list[int]] = {}
    for players, ranking in rankings.items():
        if ranking.recommended.verdict is Verdict.WITHIN and ranking.contenders:
            counts.setdefault(placing_name(subject, ranking.contenders[0], players), []).append(players)
    if counts:
        names = "; ".join(f"{name} at {listed(own)} players" for name, own in counts.items())
        yield Finding("A smaller change may do too.", f"Still undecided: {names}.", UNSURE)


def _less_would_do(subject: Subject, rankings: Mapping[int, Ranking]) -> Iterator[Finding]:
    """Where a recommended value lies beyond the point at which its rule stops mattering."""
    counts: dict[str, list[int]] = {}
    for change in subject.changes:
        ranking = rankings.get(change.players)
        if ranking and change.values and (last := plateau(subject, change)) is not None:
            met = [arm for each in ranking.placings if each.verdict is Verdict.WITHIN for arm in each.arms]
            if change.arms[last] in met and arm_of(ranking.recommended) in change.arms[last + 1 :]:
                counts.setdefault(f"{change.name} {word(change.values[last])}", []).append(change.players)
    for name, own in counts.items():
        yield Finding(f"At {listed(own)} players, {name} would do as well: more does almost nothing.")


def _choice(subject: Subject, ranking: Ranking) -> str:
    best, name = ranking.recommended, placing_name(subject, ranking.recommended, ranking.players)
    if not subject.compared:
        return f"the targets are {WORDS[best.verdict]}"
    if ranking.advice is Advice.NOTHING:
        nearest = listed(placing_name(subject, each, ranking.players) for each in ranking.nearest)
        return f"nothing meets every target (nearest: {nearest})"
    verb = "keep" if name == subject.base_name else "use"
    return f"{verb} {name}" if best.verdict is Verdict.WITHIN else "the games are too few to choose"


def _figures(evidence: Sequence[Evidence]) -> str:
    def figure(each: Evidence) -> str:
        value = evidence_texts(each)[0] + " from its average" * bool(each.condition.across)
        if each.verdict is not Verdict.OPEN and not each.condition.across:
            metric = each.condition.metric
            limit = min(abs(each.value - end) for end in (each.condition.low, each.condition.high))
            value = amount(
                metric, each.value, digits(metric, min(limit, max(abs(each.value) / 5, metric.noticeable / 5)))
            )
        verdict = "" if each.verdict is Verdict.WITHIN else f" ({WORDS[each.verdict]})"
        return f"{small(each.condition.metric.title)} {value}{verdict}"

    return few([figure(each) for each in sorted(evidence, key=lambda each: each.verdict is Verdict.WITHIN)])


def _value(subject: Subject, key: str, players: int, arm: Arm) -> Cell:
    now = own_value(subject.main, key, players)
    if key not in changed(subject.main, arm, players):
        return Cell("as now" if now is None else word(now), strong=True)
    return Cell(word(arm.variant.changes[key]) + f" (now {word(now)})" * (now is not None), strong=True, shade=0.5)


def _verdict(placing: Placing | None, asked: Placing) -> Cell:
    """A confirmation judges one player count at a time, and so leaves out the targets that compare them."""
    if placing is None:
        return Cell("not judged")
    part = placing.verdict is Verdict.WITHIN and len(placing.evidence) < len(asked.evidence)
    return Cell(WORDS[placing.verdict] + " in part" * part, shade=SHADES[placing.verdict])
