"""One check: set a gate beside its baseline, play until every question is decided, and add the answers up."""

import math
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum

from chronosim.gate.baseline import FIRST_REVISION, Baseline, revisions_of
from chronosim.gate.gate import Gate, GuardedTable
from chronosim.gate.idle import WATCHED, idle_keys
from chronosim.gate.stage import Drift, Guard, Stage
from chronosim.inputs import InputError, quote
from chronosim.metrics import Evidence, Play, Sample, grouped, linked, matches
from chronosim.stats import FEWEST_DEALS, Verdict, early_looks


class Gap(Enum):
    """Why a check says nothing about something."""

    PLAYER = "chronosim has changed that player, and not the game"
    TABLE = "the baseline lacks that table"
    REDEFINED = "chronosim has corrected how that is measured"
    UNMATCHED = "only the baseline's games or only these have that"
    RULE = "these games never met that rule"


class Check:
    """Raises InputError if the baseline doesn't fit the study. The caller puts the baseline's name before the message.

    A baseline with other rules or strategies fits, since the point is to find what they change. One that lacks figures
    doesn't.
    """

    def __init__(self, gate: Gate, baseline: Baseline, strict: bool = False) -> None:
        self.gate, self.study, self.baseline, self.strict = gate, gate.study, baseline, strict
        self.gaps: dict[Gap, set[str]] = defaultdict(set)
        self.stages = [stage for guarded in gate.tables for stage in self._stages(guarded)]
        if baseline and not any(stage.guards for stage in self.stages):
            if players := self.gaps[Gap.PLAYER]:
                raise InputError(
                    f"was played by an earlier {' and '.join(sorted(players))}. That player has changed since, so a "
                    "difference would say nothing about the game"
                )
            raise InputError("has none of the metrics under [check], as they are now defined")

    def carry_out(self, play: Play) -> None:
        """Play every stage until it is decided, or its games are spent.

        The error rate is divided beforehand among all the questions and looks. So the chance of any false alarm stays
        under it, however the metrics are related and whenever play stops.
        """
        question_rate = self.gate.settings.error_rate / sum(stage.questions for stage in self.stages)
        for most, stages in grouped(self.stages, lambda stage: stage.games).items():
            for games in early_looks(most):
                if undecided := [stage for stage in stages if stage.is_open]:
                    play([sample.up_to(games) for stage in undecided for sample in stage.samples.values()])
                for stage in undecided:
                    stage.look(games, question_rate)
        self.gaps[Gap.RULE] = idle_keys(self.stages, self.baseline, self.has_drifted, play)

    @property
    def most_games(self) -> int:
        return sum(stage.games * len(stage.samples) for stage in self.stages)

    @property
    def findings(self) -> list[tuple[Stage, Evidence | Drift]]:
        return [(stage, each) for stage in self.stages for each in stage.findings]

    def found(self, verdict: Verdict) -> list[Evidence | Drift]:
        return [each for _, each in self.findings if each.verdict is verdict]

    @property
    def has_drifted(self) -> bool:
        """Whether any metric has changed by more than its guard allows."""
        return any(isinstance(each, Drift) for each in self.found(Verdict.BEYOND))

    @property
    def has_gaps(self) -> bool:
        """Whether it leaves out a player, a table or a rule. Single metrics that can't be compared don't count."""
        return any(self.gaps[gap] for gap in (Gap.PLAYER, Gap.TABLE, Gap.RULE))

    @property
    def is_complete(self) -> bool:
        """Whether everything that the study asks was compared and decided."""
        return not (self.found(Verdict.OPEN) or self.has_gaps)

    @property
    def verdict(self) -> Verdict:
        """BEYOND fails, WITHIN passes, and OPEN means that nothing was decided. A metric never seen decides nothing."""
        if self.found(Verdict.BEYOND) or (self.strict and not self.is_complete):
            return Verdict.BEYOND
        decided = any(math.isfinite(each.answer.bound) for each in self.found(Verdict.WITHIN))
        return Verdict.WITHIN if decided else Verdict.OPEN

    def _stages(self, guarded: GuardedTable) -> Iterator[Stage]:
        table = guarded.table
        conditions = self.gate.targets.conditions.get(table.label, [])
        guards = [guard for players in self.study.players for guard in self._guards(guarded, players)]

        def sample(players: int) -> Sample:
            metrics = [guard.metric for guard in guards if guard.players == players]
            metrics += [each.metric for each in conditions if players in each.counts]
            entry = self.baseline.get((table.label, players))
            metrics += WATCHED if entry and entry.table.rules != table.rules else []
            distinct = {each.name: each for each in metrics}
            # On any seed the check starts where the baseline ended, so the two never share a deal.
            return Sample(table, players, distinct.values(), entry.figures.deals if entry else 0)

        for counts in linked([*((guard.players,) for guard in guards), *(each.counts for each in conditions)]):
            yield Stage(
                table.label,
                guarded.games,
                {players: sample(players) for players in counts},
                [guard for guard in guards if guard.players in counts],
                [each for each in conditions if each.players in counts],
            )

    def _guards(self, guarded: GuardedTable, players: int) -> Iterator[Guard]:
        """One for each metric that can be compared with the baseline. The others are noted in `gaps`."""
        label, metrics = guarded.table.label, self.gate.metrics(guarded, players)
        if not (self.baseline and metrics):
            return
        place, entry = f"of {quote(label)} with {players} players", self.baseline.get((label, players))
        if entry is None:
            if guarded.table in self.study.arms:
                raise InputError(f"has no games {place}")
            self.gaps[Gap.TABLE].add(label)
            return
        if entry.figures.deals < FEWEST_DEALS:
            raise InputError(f"has only {entry.figures.deals} deals, too few ever to fail; raise the study's games")
        measures, before = entry.figures.measures(), self.gate.metrics(guarded._replace(table=entry.table), players)
        # A pattern may match metrics that are newer than the baseline, as long as it matches an old one too.
        for pattern in self.gate.settings.metrics:
            if (meant := [name for name in before if matches(pattern, name)]) and measures.keys().isdisjoint(meant):
                raise InputError(f"has no {meant[0]} {place}")
        revisions = revisions_of(self.study, guarded.table.strategies)
        if changed := {spec for spec, now in revisions.items() if entry.revisions.get(spec, now) != now}:
            self.gaps[Gap.PLAYER] |= changed
            return
        self.gaps[Gap.UNMATCHED] |= metrics.keys() ^ (before.keys() & measures)
        for name in (name for name in metrics if name in measures):
            if metrics[name].revision == entry.figures.revisions.get(name, FIRST_REVISION):
                yield self.gate.guard(metrics[name], players, measures[name], guarded.spread_tolerance)
            else:
                self.gaps[Gap.REDEFINED].add(name)
