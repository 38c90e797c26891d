"""The metrics of one study: the built-in ones that its rules and strategies have, and its own."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache

from chronosim.inputs import InputError, fold, located, near_match, quote
from chronosim.metrics.lists import distinct
from chronosim.metrics.metric import Metric
from chronosim.metrics.own import is_kept, plugins_metrics, read_metric
from chronosim.metrics.registry import HEADLINE, METRICS, metrics_for
from chronosim.runs import schemas, terrains_of
from chronosim.studies import Matchup, Study


class Catalogue:
    """Raises InputError for anything wrong with the study's `headline` or its [[metric]] tables."""

    def __init__(self, study: Study) -> None:
        self._own: dict[str, Metric] = {}
        self._chosen: list[str] = []
        built_in = self.names(study.arms, study.players)
        with located(study.path):
            for number, table in enumerate(study.metrics, 1):
                with located(f"metric {quote(table['name']) if 'name' in table else number}"):
                    metric = read_metric(table, schemas(terrains_of(study.arms)))
                    if fold(metric.name) in map(fold, [*built_in, *self._own]):
                        raise InputError("another metric has that name; choose a new one")
                    self._own[metric.name] = metric
            with located("headline"):
                names = self.names(study.arms, study.players)
                self._chosen = [name for pattern in study.headline for name in matching(pattern, names)]
        self.headline = distinct(self._chosen or [*HEADLINE, *self._own])  # the metrics to tell of first, in that order

    def of(self, tables: Sequence[Matchup], players: int) -> dict[str, Metric]:
        """By name, the metrics that the games of any of these have."""
        metrics = {metric.name: metric for metric in (*metrics_for(tables, players), *self._own.values())}
        for name, metric in metrics.items():
            if self._chosen and metric.primary != (name in self._chosen):
                metrics[name] = replace(metric, primary=name in self._chosen)
        return metrics

    def names(self, tables: Sequence[Matchup], counts: Sequence[int]) -> list[str]:
        """All that a user may name, though not every one is counted at these player counts or in the last round."""
        last = f"leader_wins_round_{max(table.rules.rounds for table in tables)}"
        return distinct([*METRICS, *(metric.name for metric in metrics_for(tables, max(counts))), last, *self._own])


def with_metrics(study: Study) -> Study:
    """The study with its plugins' metrics among its own. A plugin that has no source here is not run."""
    plugins = [plugin for plugin in study.plugins if plugin.source is not None]
    fresh = list(plugins_metrics(plugins, schemas(terrains_of(study.arms))))
    names = {table["name"] for table in fresh}
    others = [own for own in study.metrics if own not in fresh and not (is_kept(own) and own.get("name") in names)]
    study = replace(study, metrics=(*others, *fresh))
    Catalogue(study)
    return study


@lru_cache(maxsize=4096)
def matches(pattern: str, name: str) -> bool:
    """Whether a metric has this name, in which `*` stands for anything."""
    parts = re.split(r"\*+", fold(pattern))
    return re.fullmatch(".*".join(map(re.escape, parts)), fold(name)) is not None


def matching(pattern: str, names: Collection[str]) -> list[str]:
    """The metrics that a user means. Raises InputError if there are none."""
    if found := [name for name in names if matches(pattern, name)]:
        return found
    if re.match(r"rating\[|explained_by_", fold(pattern)):
        raise InputError(f"{quote(pattern)} is fitted to the games, and only what is counted in them can be named here")
    hint = near_match(pattern, sorted(names)) or "; a run's report/metrics.csv lists them"
    raise InputError(f"unknown metric {quote(pattern)}{hint}")
