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
    return [max(keys, key=lambda key: measures.bound([key])) for keys in _open(measures)]


def settling(measures: Measures, keys: Iterable[Key] | None = None) -> Settling | None:
    """What would settle those of these comparisons that are open; by default all the primary ones, and the targets.

    None if none is open, or if the games are too few even to say how many it would take.
    """
    going, played = _going(measures)
    asked = [key for own in _open(measures) for key in own] if keys is None else keys
    needs = []
    for key in (key for key in asked if set(measures.sides(key)) <= going and measures.verdict([key]) is Verdict.OPEN):
        own = measures.comparisons[key]
        # While a variant's effect on the seats is asked too, that variant plays on, and so adds to their pool.
        fed = key.kind == "fair" and measures.metrics[key.metric].primary
        needs.append(_budget((own.pooled if own.pooled and fed else own).answer))
    if keys is None:
        evidence = (deciding(contenders[0].evidence) for contenders in _contenders(measures) if contenders)
        needs += [_budget(each.answer) for each in evidence if each]
    budget, places = max(filter(None, needs), default=0), _undecided(measures, going)
    games = {_games_of(measures, place) for place in places}
    return Settling(budget, (budget - played) * len(games)) if budget > played and games else None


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
    """The games to bring each arm up to at each player count, for the next look; nothing once play should stop."""
    going, played = _going(measures)
    steps = until_decided(going, doublings(played, most), lambda: _undecided(measures, going))
    return next((dict.fromkeys(sorted(places), games) for places, games in steps), {})


def _going(measures: Measures) -> tuple[set[Place], int]:
    """The arms that have played up to every look so far, which alone may go on, and the games that they have."""
    games = measures.digest.games
    looks = {place: measures.look(*place) for place in games}
    going = {place for place in games if looks[place] == max(looks.values())}
    return going, min((games[place] for place in going), default=0)


def _undecided(measures: Measures, going: set[Place]) -> set[Place]:
    """Those of the arms that must play on."""

    def needed(keys: list[Key]) -> set[Place]:
        sides = set(measures.sides(keys[0]))
        return sides if sides <= going else set()

    places = set(_undecided_targets(measures)) & going
    if not places and not any(map(needed, _open(measures))):
        return set()
    for keys in _questions(measures):
        answers = [measures.comparisons[key].best.answer for key in keys]
        # An arm that stops can't come back, so it goes on until no other's games can undo its verdict.
        if not (any(each.final and each.clear for each in answers) or all(each.final for each in answers)):
            places |= needed(keys)
    places |= {(measures.arms[label].baseline, players) for label, players in places}
    asked = {_games_of(measures, place) for place in places}
    return {place for place in going if _games_of(measures, place) in asked}  # the same games again cost nothing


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
