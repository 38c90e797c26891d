"""What a study asks: checked before any game, and afterwards, which of it the games have left open."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from chronosim.metrics.catalogue import with_metrics
from chronosim.metrics.lineup import barred_from
from chronosim.metrics.measures import Key, Measures, measure
from chronosim.metrics.ranking import Placing, rank
from chronosim.metrics.targets.file import read_targets
from chronosim.metrics.targets.target import deciding
from chronosim.runs import Run
from chronosim.stats import Answer, Verdict, doublings, until_decided
from chronosim.studies import Study

Place = tuple[str, int]  # an arm's label and a player count


class Settling(NamedTuple):
    """What `--resume --until-clear --budget` would need to settle some open questions."""

    budget: int  # games for each variant and player count
    games: int  # the most that it would play, in the whole run


def with_questions(study: Study) -> Study:
    """As `with_metrics`, and raises InputError for anything wrong with the study's targets too."""
    study = with_metrics(study)
    read_targets(study, study.arms, narrowed=True)
    return study


def open_questions(measures: Measures) -> list[Key]:
    """For each primary question that the games leave open, the comparison that is least certain."""
    return [max(keys, key=lambda key: measures.comparisons[key].best.answer.bound) for keys in _open(measures)]


def settling(measures: Measures, keys: Iterable[Key] | None = None) -> Settling | None:
    """What would settle those of these comparisons that are open; by default all the primary ones, and the targets.

    None if none is open, or if the games are too few even to say how many it would take.
    """
    asked = [key for own in _open(measures) for key in own] if keys is None else keys
    needs = []
    for key in (key for key in asked if measures.verdict([key]) is Verdict.OPEN):
        own = measures.comparisons[key]
        # While a variant's effect on the seats is asked too, that variant plays on, and so adds to their pool.
        fed = key.kind == "fair" and measures.metrics[key.metric].primary
        needs.append(_budget((own.pooled if own.pooled and fed else own).answer))
    if keys is None:
        evidence = (deciding(contenders[0].evidence) for contenders in _contenders(measures) if contenders)
        needs += [_budget(each.answer) for each in evidence if each]
    budget, played = max(filter(None, needs), default=0), measures.digest.games
    lacking = {_games_of(measures, place): budget - played[place] for place in _undecided(measures, budget)}
    return Settling(budget, sum(lacking.values())) if lacking else None


def _budget(answer: Answer) -> int | None:
    """The games that it needs, allowing for a look each time that they double."""
    if not (needed := answer.games_needed):
        return None
    question = answer.question
    later = question.look + len(list(doublings(question.games, needed))) - 1
    return replace(answer, question=replace(question, look=later)).games_needed


def next_games(run: Run, most: int) -> dict[Place, int]:
    return wanted(measure(run), most)


def wanted(measures: Measures, most: int) -> dict[Place, int]:
    """The games to bring each arm up to at each player count, for the next look; nothing once play should stop.

    The arms that have played least go first, until they catch up with the others.
    """
    played, undecided = measures.digest.games, _undecided(measures, most)
    sizes = doublings(min((played[place] for place in undecided), default=most), most)
    places, games = next(until_decided(sizes, lambda: undecided), (undecided, most))
    return {place: games for place in places if played[place] < games}


def _undecided(measures: Measures, most: int) -> list[Place]:
    """The arms that an open question needs more games of, and that are still short of the budget."""
    places = {*_undecided_targets(measures), *(side for keys in _open(measures) for side in measures.sides(keys[0]))}
    places |= {(measures.arms[label].baseline, players) for label, players in places}
    asked = {_games_of(measures, place) for place in places}  # another arm with the same games costs nothing
    played = measures.digest.games
    return sorted(place for place in played if _games_of(measures, place) in asked and 0 < played[place] < most)


def _games_of(measures: Measures, place: Place) -> object:
    """A key that is equal for arms that play the same games."""
    arm = measures.arms[place[0]]
    return arm.rules.at(place[1]), arm.strategies


def _open(measures: Measures) -> Iterator[list[Key]]:
    return (keys for keys in _questions(measures) if measures.verdict(keys) is Verdict.OPEN)


def _questions(measures: Measures) -> list[list[Key]]:
    """The primary comparisons, grouped as findings are: every seat's win rate makes one question."""
    groups: dict[Key, list[Key]] = {}
    for key, comparison in measures.comparisons.items():
        if comparison.primary and not comparison.same and _is_asked(measures, key):
            groups.setdefault(key._replace(metric=measures.metrics[key.metric].topic), []).append(key)
    tournaments = (arm for arm in measures.digest.described if not barred_from(arm.strategies))
    leaders = (measures.leader(arm, players) for arm in tournaments for players in measures.players)
    return [*groups.values(), *([leader.key] for leader in leaders if leader)]


def _is_asked(measures: Measures, key: Key) -> bool:
    strategies = measures.arms[key.label].strategies
    if barred_from(strategies) and key.kind not in ("effect", "step"):
        return (key.kind, key.metric) == ("worth", "ecus")
    # Between unequal players skill swamps the seat, and of all their gaps only the leader's is asked.
    return len(set(strategies)) == 1 or key.kind not in ("fair", "lead")


def _contenders(measures: Measures) -> list[list[Placing]]:
    study = measures.digest.study
    return [ranking.contenders for ranking in rank(study, measures)] if study and study.targets else []


def _undecided_targets(measures: Measures) -> Iterator[Place]:
    """The variants that may yet be the smallest change that meets the targets, in the settings that leave it open."""
    for setting in (setting for own in _contenders(measures) for placing in own for setting in placing.settings):
        if setting.verdict is Verdict.OPEN:
            counts = {count for each in setting.evidence for count in each.condition.counts}
            yield from ((arm.label, count) for arm in setting.arms for count in counts)
