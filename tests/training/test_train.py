"""`chronosim train`, on lessons of a few short games."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from chronosim import Game, load_rules, strategy
from chronosim.bots import Pupil, read_model, shipped_model
from chronosim.strategies import View, decide, play
from chronosim.training import Notebook, Trainer, experience, fitting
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
    found, put_away = [], Trainer.put_away
    monkeypatch.setattr(Trainer, "put_away", lambda trainer: (found.append(trainer._model()), put_away(trainer)))
    return found


@pytest.mark.parametrize("players", [2, 5])
def test_the_fitted_network_is_the_one_that_plays(players):
    game, pupil, positions = Game(load_rules(), players, 3), Pupil(shipped_model()), []
    views = [View(game, seat, 3) for seat in range(players)]
    while not game.over:
        action = decide(pupil, views[game.actor])
        positions += [pupil.seen(game, action, game.seat)] if action.verb == "end" else []
        game.apply(action)
    lesson = experience._learned(game, positions, [False] * len(positions))
    position = np.repeat(np.arange(len(positions)), lesson.sizes)
    gains, _ = fitting.predict(fitting.weights_of(shipped_model()), lesson, position)
    assert np.abs((lesson.ecus + np.asarray(gains))[:, :players] - [seen.finals for seen in positions]).max() < 0.3


def test_a_model_survives_being_taken_up_for_fitting():
    model = shipped_model()
    assert fitting.model_of(fitting.weights_of(model), model.about).content == model.content


def test_it_learns_from_nothing_what_beats_a_weak_player(page):
    output = invoke("train", *SHORT, "--from-nothing", "--against", "random", "--effort", 1, "--games", 60).output
    assert "It is accepted" in output
    assert read_model(Path("trained.model").read_bytes()).about["against"] == "random"
    assert play(load_rules(), [strategy("master:model=trained.model"), strategy("random")], 1).winners == [0]
    page.goto(Path("trained-training/index.html").resolve().as_uri())
    assert {"The answer", "What it does differently", "Games to watch"} <= {*page.locator("h2").all_inner_texts()}
    assert Path("trained-training/game-1.html").is_file()
    assert not list(Path("trained-training").glob("*.npz"))
    assert "exists already" in invoke("train", *SHORT, code=2).output


def test_a_network_that_does_not_win_its_match_is_not_written():
    output = invoke("train", *SHORT, "--from-nothing", "--games", 1, *CATCH_UP).output
    assert "No network is accepted" in output
    assert not Path("trained.model").exists()


def test_an_interrupted_training_resumes_to_the_same_network(models, monkeypatch):
    invoke("train", *SHORT, "--games", 30, "--out", "whole.model")
    save = Notebook.save

    def save_and_stop(notebook, state):
        save(notebook, state)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Notebook, "save", save_and_stop)
        message = invoke("train", *SHORT, "--games", 30, code=130).output
    assert "--resume" in invoke("train", *SHORT, "--games", 30, code=2).output
    assert "cost.travel" in invoke("train", *SHORT, "--games", 30, "--set", "cost.travel=3", "--resume", code=2).output
    invoke(*offered_command(message))
    assert models[0].content == models[1].content != shipped_model().content


def test_an_unfinished_training_of_format_1_goes_on(models):
    shutil.copytree(FORMAT_1, "old-training")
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
        (["--resume"], "no unfinished training"),
        (["--out", "notes.model"], "other files"),
    ],
)
def test_bad_input_is_refused_before_any_game(words, cause):
    Path("notes-training").mkdir()
    Path("notes-training/index.html").write_text("mine")
    assert cause in invoke("train", *words, code=2).output
    assert sorted(path.name for path in Path().rglob("*")) == ["index.html", "notes-training"]
