"""`chronosim train`, on lessons of a few short games."""

import shutil
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest

from chronosim import load_rules, load_study, strategy
from chronosim.bots import read_model, shipped_model
from chronosim.commands import train
from chronosim.runs import Referee
from chronosim.strategies import play
from chronosim.training import Notebook, experience, fitting
from chronosim.training.course import Course
from chronosim.training.gradients import guess, predict
from tests.runs.helpers import invoke, offered_command

FORMAT_1 = Path(__file__).parent / "format-1-training"  # never write this again: every later version must open it
SHORT = ("--players", 2, "--set", "rounds=3", "--set", "income_rounds=[3]", "--workers", 1, "--quiet")
CATCH_UP = ("--plugin", "catch_up", "--set", "house.catch_up=true")


@pytest.fixture(autouse=True)
def short_lessons(monkeypatch, tmp_path):
    monkeypatch.setattr("chronosim.training.trainer.LESSON", 10)
    monkeypatch.setattr("chronosim.training.trainer.POINTS", 2)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def models(monkeypatch):
    """The network of each training that ends, accepted or not."""
    found, write = [], train.write_training
    monkeypatch.setattr(train, "write_training", lambda *given: found.append(given[1].model) or write(*given))
    return found


def lesson(players, games=1):
    course = Course(load_study(players=players), shipped_model(), games)
    return experience.joined([experience.play_to_learn(course, course.start, n, Mock(Referee)) for n in range(games)])


@pytest.mark.parametrize("players", [2, 5])
def test_the_fitted_network_is_the_one_that_plays(players, monkeypatch):
    seen, with_targets = [], experience.with_targets
    monkeypatch.setattr(experience, "with_targets", lambda game, turns: seen.extend(turns) or with_targets(game, turns))
    positions = lesson(players).positions
    gains = predict(fitting.weights_of(shipped_model()), positions)[0]
    assert np.abs((positions.ecus + gains)[:, :players] - [each.finals for each in seen]).max() < 0.3


def test_the_gradients_are_the_slopes_of_the_loss():
    positions = lesson(3, 2).positions
    dice = np.random.default_rng(1)  # a model's round numbers would leave some units on their very kinks
    weights = {
        name: each + dice.normal(0, 1e-4, each.shape) for name, each in fitting.weights_of(shipped_model()).items()
    }

    def loss(weights):
        errors = (predict(weights, positions)[0] - positions.gains)[:, :3]
        errors = np.abs(errors - 0.7 * errors.mean(axis=1, keepdims=True))
        return np.where(errors < 8, errors**2 / 2, 8 * errors - 32).mean()

    gradients = predict(weights, positions)[1]
    for name in ("summary", "setting_hidden", "shares", "seat", "purse", "setting_head", "output"):
        step = dice.normal(0, 1e-9, weights[name].shape)
        slope = (loss(weights | {name: weights[name] + step}) - loss(weights)) / (gradients[name] * step).sum()
        assert slope == pytest.approx(1, abs=0.1), name


def test_the_filter_learns_which_moves_gain_most(monkeypatch):
    monkeypatch.setattr(experience, "TURNS_FOR_THE_FILTER", 1)
    choices, fitter = lesson(2, 2).choices, fitting.Fitter.of(fitting.blank_weights(1))

    def regret():
        guesses = np.split(guess(fitter.weights, choices)[0], np.cumsum(choices.sizes)[:-1])
        gains = np.split(choices.gains, np.cumsum(choices.sizes)[:-1])
        return np.mean([gain.max() - gain[each.argmax()] for each, gain in zip(guesses, gains, strict=True)])

    before = regret()
    for _ in range(30):
        fitter.step(guess(fitter.weights, choices)[1], 2e-3)
    assert regret() < before / 2


def test_a_model_survives_being_taken_up_for_fitting():
    model = shipped_model()
    assert fitting.model_of(fitting.weights_of(model), model.about).content == model.content


def test_it_learns_from_nothing_what_beats_a_weak_player(page):
    output = invoke("train", *SHORT, "--from-nothing", "--against", "random", "--effort", 1, "--games", 60).output
    assert "It is accepted" in output
    assert read_model(Path("trained.model").read_bytes()).about["against"] == "random"
    assert play(load_rules(), [strategy("master:model=trained.model"), strategy("random")], 1).winners == [0]
    page.goto(Path("trained-training/index.html").resolve().as_uri())
    assert {"What it does differently", "Games to watch"} <= {*page.locator("h2").all_inner_texts()}
    assert Path("trained-training/game-1.html").is_file()
    assert not list(Path("trained-training").glob("*.npz"))
    assert "exists already" in invoke("train", *SHORT, code=2).output


def test_a_network_that_does_not_win_its_match_is_not_written():
    output = invoke("train", *SHORT, "--from-nothing", "--games", 1, *CATCH_UP).output
    assert "No network is accepted" in output
    assert not Path("trained.model").exists()
    report = Path("trained-training/index.html").read_bytes()
    for again in (SHORT, ["--resume", "--games", 40]):
        assert "writes over no report" in invoke("train", *again, code=2).output
    assert Path("trained-training/index.html").read_bytes() == report


def test_an_interrupted_training_resumes_to_the_same_network(models, monkeypatch):
    invoke("train", *SHORT, "--games", 30, "--out", "whole.model")
    save = Notebook.save

    def save_and_stop(*given):
        save(*given)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Notebook, "save", save_and_stop)
        message = invoke("train", *SHORT, "--games", 30, code=130).output
    assert "--resume" in invoke("train", *SHORT, "--games", 30, code=2).output
    assert "cost.travel" in invoke("train", *SHORT, "--games", 30, "--set", "cost.travel=3", "--resume", code=2).output
    for games in (10, 60):
        refusal = invoke("train", *SHORT, "--games", games, "--resume", code=2).output
        assert refusal.count("games = ") == refusal.count(f"games = {games} (was 30)") == 1
    assert "other flags" in invoke("train", *SHORT, "--games", 30, "--players", "2,3", "--resume", code=2).output
    with monkeypatch.context() as patch:
        patch.setattr(Notebook, "save", save_and_stop)
        invoke("train", *SHORT, "--games", 30, "--resume", code=130)  # the same flags are no change
    invoke(*offered_command(message))
    assert models[0].content == models[1].content != shipped_model().content


@pytest.mark.parametrize("version", [1, 2])
def test_an_unfinished_training_of_each_format_goes_on(models, version):
    shutil.copytree(FORMAT_1.with_name(f"format-{version}-training"), "old-training")
    invoke("train", "--out", "old.model", "--resume", "--workers", 1)
    assert models[0].about["games"] == 20


def test_a_damaged_training_says_so():
    shutil.copytree(FORMAT_1, "old-training")
    Path("old-training/state.npz").write_bytes(b"PK")
    assert "state.npz" in invoke("train", "--out", "old.model", "--resume", code=2).output


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--against", "nobody"], "nobody"),
        (["--strategy", "greedy"], "--against"),
        (["--any-rules", "--players", 2], "--any-rules"),
        (["--model", "absent.model"], "absent.model"),
        (["--resume"], "no unfinished training. To begin one, leave out --resume"),
        (["--out", "notes.model"], "other files"),
    ],
)
def test_bad_input_is_refused_before_any_game(words, cause):
    Path("notes-training").mkdir()
    Path("notes-training/index.html").write_text("mine")
    assert cause in invoke("train", *words, code=2).output
    assert sorted(path.name for path in Path().rglob("*")) == ["index.html", "notes-training"]
