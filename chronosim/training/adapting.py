"""The short training with which `run` adapts the shipped network to a rule before it plays."""

from dataclasses import replace
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from chronosim.bots import shipped_model
from chronosim.runs import Workers, progress_bar
from chronosim.studies import Arm, Study
from chronosim.training.course import Options
from chronosim.training.notebook import Notebook, Request
from chronosim.training.trainer import Trainer

TURNS = 70_000  # to learn from, which takes about a minute on two cores


def adapt(study: Study, workers: Workers, arm: Arm, *, quiet: bool = False) -> bytes | None:
    """Return a model that has learned an arm's rules, or None if it doesn't clearly beat the shipped one at them."""
    alone = replace(study, variants=(replace(arm.variant, rules=arm.rules),), settings=(arm.setting,))
    games = round(TURNS / (arm.rules.rounds * mean(study.players)))
    with TemporaryDirectory() as folder:
        trainer = Trainer(Request(alone, Options(games), shipped_model()), Notebook(Path(folder)))
        with progress_bar(f"learning {arm.label}", trainer.planned_games, quiet=quiet) as progress:
            training = trainer.train(workers, progress.update)
    return training.model.content if training.is_accepted else None
