"""Which changed rules a check's games never met, so that a pass says nothing about them.

No rule is known here. The same deals are played with one rule put back, until a game comes out otherwise.
"""

from collections.abc import Mapping, Sequence

from chronosim.gate.baseline import Baseline
from chronosim.gate.check import Stage
from chronosim.inputs import InputError
from chronosim.metrics import METRICS, Matchup, Play, Quota, changes_at, unused
from chronosim.rules import Rules, differences, with_overrides
from chronosim.stats import Measure, Sample, Verdict

# Games that differ at all hardly ever agree on all of these.
_PLAY = ("ecus", "margin", "cards_played", "tiles", "conflict", "covered_faith")
WITNESSES = [METRICS[name] for name in (*_PLAY, "shared_wins", "win_seat_0")]  # a rule may change only who wins
WATCHED = [*WITNESSES, *(metric for metric in METRICS.values() if metric.use)]

Place = tuple[Stage, int, Rules]  # where a rule differs: the stage, its player count, and the baseline's rules


def idle_keys(stages: Sequence[Stage], baseline: Baseline, play: Play) -> list[str]:
    """The rules that differ from the baseline's, and that came into play in no variant's games."""
    places: dict[str, list[Place]] = {}
    for stage in stages:
        for players in stage.samples:
            if record := baseline.records.get((stage.table.label, players)):
                for key in differences(record.table.rules, stage.table.rules):
                    places.setdefault(key, []).append((stage, players, record.table.rules))
    moved = any(move.verdict is Verdict.BEYOND for stage in stages for move in stage.moves)
    return [key for key, own in places.items() if (not moved and _unused(key, own)) or not _met(key, own, play)]


def _unused(key: str, places: Sequence[Place]) -> bool:
    """Players may weigh a rule, and so play otherwise, without ever doing what it governs."""
    last = [stage.looks[players][-1].measures for stage, players, _ in places]
    return unused(key, WATCHED, [{name: each.value for name, each in measures.items()} for measures in last])


def _met(key: str, places: Sequence[Place], play: Play) -> bool:
    replays = []
    for stage, players, old in places:
        table = stage.table
        if key not in changes_at(old, table.rules, players):
            continue
        value = differences(old, table.rules)[key][0]
        if key.startswith("house.") and not isinstance(value, int | float | None):
            return True  # a baseline's text could name a file, so no plugin is ever given it
        try:
            rules = with_overrides(table.rules, {key: value})
            rules.at(players)
        except InputError:
            return True  # it can't be put back alone, so there is nothing to claim
        if rules.house.keys() - table.rules.house.keys():
            return True  # a house rule that is gone may have taken its plugin with it
        before, sample = Matchup(f"{table.label}, {key} put back", rules, tuple(table.strategies)), Sample(WITNESSES)
        looks = enumerate(stage.looks[players])
        replays += [(number, Quota(before, players, look.deals, sample), look) for number, look in looks]
    for _, quota, look in sorted(replays, key=lambda replay: replay[0]):
        play([quota])
        if _outcomes(quota.sample.measures()) != _outcomes(look.measures):
            return True
    return False


def _outcomes(measures: Mapping[str, Measure]) -> list[Measure]:
    return [measures[metric.name] for metric in WITNESSES]
