"""What a study asks: checked before any game, and afterwards, which of it the games have left open."""

from chronosim.metrics.catalogue import with_metrics
from chronosim.metrics.measures import Key, Measures, measure
from chronosim.metrics.ranking import rank
from chronosim.metrics.targets.file import read_targets
from chronosim.runs import Run
from chronosim.stats import Verdict
from chronosim.studies import Study

GROWTH = 2  # from one look to the next


def with_questions(study: Study) -> Study:
    """As `with_metrics`, and raises InputError for anything wrong with the study's targets too."""
    study = with_metrics(study)
    read_targets(study, study.arms, narrowed=True)
    return study


def open_questions(measures: Measures) -> list[Key]:
    """For each primary question that is at "too few games", the comparison that is least certain."""
    questions = (keys for keys in _questions(measures) if measures.verdict(keys) is Verdict.OPEN)
    return [max(keys, key=lambda key: measures.bound([key])) for keys in questions]


def next_games(run: Run, most: int) -> dict[tuple[str, int], int]:
    return wanted(measure(run), most)


def wanted(measures: Measures, most: int) -> dict[tuple[str, int], int]:
    """The games to bring each arm up to at each player count, for the next look; nothing once play should stop.

    Only arms that have played every round so far go on, and a comparison needs both its sides.
    """
    games = measures.digest.games
    looks = {place: measures.look(*place) for place in games}
    top = max(looks.values(), default=0)
    played = min((games[place] for place in games if looks[place] == top), default=most)
    going = {place for place in games if looks[place] == top and played < most}

    def needed(keys: list[Key]) -> set[tuple[str, int]]:
        sides = set(measures.sides(keys[0]))
        return sides if sides <= going else set()

    questions, places = _questions(measures), _undecided_targets(measures) & going
    if not places and not any(needed(keys) for keys in questions if measures.verdict(keys) is Verdict.OPEN):
        return {}
    for keys in questions:
        answers = [measures.comparisons[key].answer for key in keys]
        # An arm that stops can't come back, so it goes on until no other's games can undo its verdict.
        if not (any(each.final and each.clear for each in answers) or all(each.final for each in answers)):
            places |= needed(keys)
    places |= {(measures.arms[label].baseline, players) for label, players in places}

    def game(label: str, players: int) -> object:
        return measures.arms[label].rules.at(players), measures.arms[label].strategies

    asked = {game(*place) for place in places}  # an arm that plays the same games as one of these costs nothing
    return dict.fromkeys(sorted(place for place in going if game(*place) in asked), min(most, GROWTH * played))


def _questions(measures: Measures) -> list[list[Key]]:
    """The primary comparisons, grouped as findings are: every seat's win rate makes one question."""
    groups: dict[Key, list[Key]] = {}
    for key, comparison in measures.comparisons.items():
        mixed = len(set(measures.arms[key.label].strategies)) > 1
        # Between unequal players skill swamps the seat, and of all their gaps only the leader's is asked.
        if comparison.primary and not comparison.same and not (mixed and key.kind in ("fair", "lead")):
            groups.setdefault(key._replace(metric=measures.metrics[key.metric].topic), []).append(key)
    leaders = (measures.leader(arm, players) for arm in measures.digest.described for players in measures.players)
    return [*groups.values(), *([leader.key] for leader in leaders if leader)]


def _undecided_targets(measures: Measures) -> set[tuple[str, int]]:
    """The variants that may yet be the smallest change that meets the targets, in the settings that leave it open."""
    study, places = measures.digest.study, set()
    for ranking in rank(study, measures) if study and study.targets else ():
        for setting in (setting for placing in ranking.contenders for setting in placing.settings):
            if setting.verdict is Verdict.OPEN:
                counts = {count for each in setting.evidence for count in each.condition.counts}
                places |= {(arm.label, count) for arm in setting.arms for count in counts}
    return places
