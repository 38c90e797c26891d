"""What a study asks: checked before any game, and afterwards, which of it the games have left open."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from chronosim.metrics.catalogue import with_metrics
from chronosim.metrics.lists import grouped
from chronosim.metrics.measures import Comparison, Measures, measure
from chronosim.metrics.ranking import rank
from chronosim.metrics.target_file import read_targets
from chronosim.metrics.targets import deciding
from chronosim.runs import Run
from chronosim.stats import GROWTH, Answer, Verdict, together
from chronosim.studies import Study

Place = tuple[str, int]  # an arm's label and a player count


class Settling(NamedTuple):
    """What `--resume --until-clear --budget` would need to settle the open questions."""

    budget: int  # games for each variant and player count
    games: int  # the most that it would play, in the whole run


def with_questions(study: Study) -> Study:
    """As `with_metrics`, and raises InputError for anything wrong with the study's targets too."""
    study = with_metrics(study)
    read_targets(study, study.arms, narrowed=True)
    return study


def open_questions(measures: Measures) -> list[Comparison]:
    """For each primary question that the games leave open, the comparison that is least certain."""
    return [max(own, key=lambda each: each.best.answer.bound) for own in _open(measures)]


def settling(measures: Measures) -> Settling | None:
    """What would settle the open primary questions and the targets.

    None if none is open, or if the games are too few even to say how many it would take.
    """
    comparisons = (each for each in chain(*_open(measures)) if each.best.answer.verdict is Verdict.OPEN)
    evidence = (deciding(each.contenders[0].evidence) for each in rank(measures) if each.contenders)
    needs = [_budget(each.answer) for each in (*comparisons, *evidence) if each]
    budget, played = max(filter(None, needs), default=0), measures.digest.games
    lacking = {_games_of(measures, place): budget - played[place] for place in _undecided(measures, budget)}
    return Settling(budget, sum(lacking.values())) if lacking else None


def _budget(answer: Answer) -> int | None:
    """The games that it needs, allowing for a look each time that they double."""
    if not (needed := answer.games_needed):
        return None
    question = answer.question
    later = question.look + math.ceil(math.log2(needed / question.games)) - 1
    return replace(answer, question=replace(question, look=later)).games_needed


def next_games(run: Run, most: int) -> dict[Place, int]:
    return wanted(measure(run), most)


def wanted(measures: Measures, most: int) -> dict[Place, int]:
    """The games to bring each arm up to at each player count, for the next look; nothing once play should stop.

    The arms that have played least go first, until they catch up with the others.
    """
    played, undecided = measures.digest.games, _undecided(measures, most)
    games = min(most, GROWTH * min((played[place] for place in undecided), default=most))
    return {place: games for place in undecided if played[place] < games}


def _undecided(measures: Measures, most: int) -> list[Place]:
    """The arms that an open question needs more games of, and that are still short of the budget."""
    places = {(arm.label, each.players) for each, *_ in _open(measures) for arm in each.arms}
    places |= {*_undecided_targets(measures)}
    places |= {(measures.arms[label].baseline, players) for label, players in places}
    asked = {_games_of(measures, place) for place in places}  # another arm with the same games costs nothing
    played = measures.digest.games
    return sorted(place for place in played if _games_of(measures, place) in asked and 0 < played[place] < most)


def _games_of(measures: Measures, place: Place) -> object:
    """A key that is equal for arms that play the same games."""
    arm = measures.arms[place[0]]
    return arm.rules.at(place[1]), arm.strategies


def _open(measures: Measures) -> list[list[Comparison]]:
    """The primary questions that are open, each with its comparisons: every seat's win rate makes one question."""
    asked = filter(_is_asked, measures.comparisons)
    groups = grouped(
        asked, lambda each: (each.kind, *(arm.label for arm in each.arms), each.players, each.metric.topic)
    )
    leads = (measures.leader(arm, players) for arm in measures.digest.described for players in measures.players)
    questions = [*groups.values(), *([lead] for lead in leads if lead)]
    return [own for own in questions if together(each.best.answer.verdict for each in own) is Verdict.OPEN]


def _is_asked(comparison: Comparison) -> bool:
    """Between unequal players skill swamps the seat, and of all their gaps only the leader's is asked."""
    asked = {
        "change": True,
        "fair": len(set(comparison.arms[0].strategies)) == 1,
        "worth": comparison.metric.name == "ecus",
    }
    return comparison.primary and not comparison.same and asked.get(comparison.kind, False)


def _undecided_targets(measures: Measures) -> Iterator[Place]:
    """The variants that may yet be the smallest change that meets the targets, in the settings that leave it open."""
    for placing in (placing for ranking in rank(measures) for placing in ranking.contenders):
        for arm, evidence in zip(placing.arms, placing.by_setting, strict=True):
            if together(each.verdict for each in evidence) is Verdict.OPEN:
                yield from ((arm.label, count) for each in evidence for count in each.condition.counts)
