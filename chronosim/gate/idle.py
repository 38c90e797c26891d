"""Which changed rules a check's games never met, so that a pass says nothing about them.

No rule is known here. The same deals are played with one rule put back, until a game comes out otherwise.
"""

from collections.abc import Sequence

from chronosim.gate.baseline import Baseline
from chronosim.gate.stage import Stage
from chronosim.inputs import InputError
from chronosim.metrics import METRICS, Play, Sample, changes_at, unused
from chronosim.rules import Rules, differences, with_overrides
from chronosim.studies import Matchup

# Games that differ at all hardly ever agree on all of these.
_PLAY = ("ecus", "margin", "cards_played", "tiles", "conflict", "covered_faith")
WITNESSES = [METRICS[name] for name in (*_PLAY, "shared_wins", "win_seat_0")]  # a rule may change only who wins
WATCHED = [*WITNESSES, *(metric for metric in METRICS.values() if metric.use)]

Place = tuple[Stage, Sample, Rules]  # games that differ from the baseline in a rule, and the baseline's rules


def idle_keys(stages: Sequence[Stage], baseline: Baseline, drifted: bool, play: Play) -> set[str]:
    """The rules that differ from the baseline's and never came into play. `drifted` is whether a metric failed."""
    places: dict[str, list[Place]] = {}
    for stage in stages:
        for players, sample in stage.samples.items():
            if entry := baseline.get((stage.label, players)):
                for key in differences(entry.table.rules, sample.table.rules):
                    places.setdefault(key, []).append((stage, sample, entry.table.rules))
    idle = set()
    for key, own in places.items():
        # Players may weigh a rule, and so play otherwise, without ever doing what it governs.
        sides = [{name: each.value for name, each in sample.measures().items()} for _, sample, _ in own]
        if (not drifted and unused(key, WATCHED, sides)) or not _changes_a_game(key, own, play):
            idle.add(key)
    return idle


def _changes_a_game(key: str, places: Sequence[Place], play: Play) -> bool:
    replays = []
    for stage, sample, old in places:
        table, players = sample.table, sample.players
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
        before = Matchup(f"{table.label}, {key} put back", rules, table.strategies)
        again = Sample(before, players, WITNESSES, sample.first_deal)
        replays += [(games, again, measures[players]) for games, measures in stage.history.items()]
    for games, again, measures in sorted(replays, key=lambda replay: replay[0]):
        play([again.up_to(games)])
        if again.measures().items() - measures.items():
            return True
    return False
