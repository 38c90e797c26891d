"""One finished run measured against another: which of their variants stand opposite each other, and on which deals."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from heapq import merge
from itertools import chain, product
from typing import Any

from chronosim.metrics.digest import Digest
from chronosim.metrics.games import Games
from chronosim.metrics.lists import distinct
from chronosim.metrics.measures import Measures
from chronosim.metrics.own import is_kept
from chronosim.rules import differences
from chronosim.runs import Run, build_differences
from chronosim.stats import DealSums, Pairing
from chronosim.studies import Arm, Setting, Study, Variant

Opposite = tuple[Arm, Arm]  # of the first run and of the second


class TwoRuns:
    """In `measures` each run is a variant, with the first as the baseline, and each pair of opposites is a setting.

    `asked` are [[metric]] tables to count in both runs, in place of any of the same name that the runs hold.
    """

    def __init__(self, runs: tuple[Run, Run], asked: Sequence[dict[str, Any]] = ()) -> None:
        self.runs = runs
        first, second = studies = [_as_one_side(run) for run in runs]
        self.names = [run.folder.resolve().name for run in runs]
        if self.names[0].casefold() == self.names[1].casefold():
            self.names = ["A", "B"]
        self.players = tuple(sorted(set(first.players) & set(second.players)))
        # The places of the runs that hold people's games.
        self.imported = [side for side, run in enumerate(runs) if run.manifest.records]
        self.opposites = [_nearest(first, second)] if self.imported else _opposites(first, second)
        self.pairs = [self._renamed(opposite) for opposite in self.opposites]
        # By run, what only that one has played.
        self.lone_arms = [
            [arm for arm in study.arms if arm.label not in self._labels(side)] for side, study in enumerate(studies)
        ]
        self.lone_counts = [[count for count in study.players if count not in self.players] for study in studies]
        study, self.lone_metrics = _questions(first, second, asked)
        digest = Digest(replace(study, players=self.players, varied={}), list(chain(*self.pairs)))
        self.shared_deals = self._read(digest)
        plugins = [{plugin.digest for plugin in study.plugins} for study in studies]
        same_version = runs[0].manifest.version == runs[1].manifest.version
        same_program = same_version and plugins[0] == plugins[1] and not build_differences(*runs)
        self.measures = Measures(digest, same_program, max((run.manifest.looks for run in runs), key=len))

    def _renamed(self, opposite: Opposite) -> Opposite:
        alone = len(self.opposites) == 1
        labels = [name if alone else f"{name}: {arm.label}" for name, arm in zip(self.names, opposite, strict=True)]
        title = "" if alone else " against ".join(distinct(arm.label for arm in reversed(opposite)))
        setting = Setting(title, None, opposite[0].strategies)
        first, second = (
            replace(arm, label=label, variant=Variant(name, {}, arm.rules), setting=setting, baseline=labels[0])
            for arm, name, label in zip(opposite, self.names, labels, strict=True)
        )
        return first, second

    def _labels(self, side: int) -> dict[str, str]:
        """What one run's arms are called in the measures."""
        return {old[side].label: new[side].label for old, new in zip(self.opposites, self.pairs, strict=True)}

    def _read(self, digest: Digest) -> int:
        """Read both runs in step, so that few deals wait for their partner. Returns how many deals they share."""
        same_seed = self.runs[0].study.seed == self.runs[1].study.seed and not self.imported
        pairings = {place: Pairing(same_seed) for place in product(self.pairs, self.players)}
        batches = merge(self._sums(digest, 0), self._sums(digest, 1), key=lambda each: each[0])
        for _, side, players, sums in batches:
            for pair in (pair for pair in self.pairs if pair[side].label in sums):
                if settled := pairings[pair, players].add(side, sums[pair[side].label]):
                    digest.pair(players, {arm.label: own for arm, own in zip(pair, settled, strict=True)})
        return sum(pairings[self.pairs[0], players].shared for players in self.players)

    def _sums(self, digest: Digest, side: int) -> Iterator[tuple[int, int, int, Mapping[str, DealSums | None]]]:
        """Count one run. Each batch gives its last deal, the side, its player count and its sums; None ends those."""
        run, labels = self.runs[side], self._labels(side)
        for batch in run.batches(digest.columns):
            if (games := Games(*batch)).players in self.players:
                if side in self.imported:
                    games.count_only([game.people for game in run.manifest.records])
                yield games.deals[-1], side, games.players, digest.add(games, labels)
        yield from ((0, side, players, dict.fromkeys(labels.values())) for players in self.players)


def _as_one_side(run: Run) -> Study:
    """People are compared as a whole, and not one by one."""
    return replace(run.study, settings=(Setting("", None, ("people",)),)) if run.manifest.records else run.study


def _nearest(first: Study, second: Study) -> Opposite:
    """The two arms whose rules differ least."""
    return min(product(first.arms, second.arms), key=lambda pair: len(differences(pair[0].rules, pair[1].rules)))


def _opposites(first: Study, second: Study) -> list[Opposite]:
    """Arms are matched by name. Where each run then has just one left, or none was matched, the first two are too.

    Those that differ most come first, since a report describes the first pair in full.
    """
    others = {arm.label: arm for arm in second.arms}
    found = [(arm, others.pop(arm.label)) for arm in first.arms if arm.label in others]
    matched = {arm.label for arm, _ in found}
    left = [arm for arm in first.arms if arm.label not in matched]
    if not found or len(left) == len(others) == 1:
        found.append((left[0], next(iter(others.values()))))
    return sorted(found, key=lambda pair: -len(differences(pair[0].rules, pair[1].rules)))


def _questions(first: Study, second: Study, asked: Sequence[dict[str, Any]]) -> tuple[Study, list[str]]:
    """The study whose metrics and headline count for both runs, and the names of the metrics that can't be compared.

    A run holds only the values of a plugin's metric, so both runs must have counted the very same thing.
    """
    study = second if second.metrics or second.headline else first
    tables = {str(table.get("name")): table for table in (*study.metrics, *asked)}

    def in_both(table: dict[str, Any]) -> bool:
        key = table.get("name"), table["kept"]
        return all(key in [(own.get("name"), own.get("kept")) for own in each.metrics] for each in (first, second))

    lone = [name for name, table in tables.items() if is_kept(table) and table not in asked and not in_both(table)]
    metrics = tuple(table for name, table in tables.items() if name not in lone)
    return replace(study, metrics=metrics, headline=() if lone else study.headline, targets=()), lone
