"""Which variants `run` has the player learn, who then plays them, and what the run says of its players."""

from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import chronosim
from chronosim.runs import Response
from tests.runs.helpers import assert_same_rows, invoke, run

MODEL = Path(__file__).parents[1] / "bots" / "format-1.model"  # it plays otherwise than the shipped one
RULES = """
import chronosim

class Gift(chronosim.HouseRule):
    name = "gift"
    def before_turn(self, table):
        table.pay(table.seat, 5)

class Rent(chronosim.HouseRule):
    name = "rent"
    def before_turn(self, table):
        table.pay(table.seat, 3 * table.income("faith")[table.seat])

class Meek(chronosim.HouseRule):
    name = "meek"
    def winners(self, table):
        return [seat for seat in range(table.players) if table.ecus[seat] == min(table.ecus)]

class Pilgrims(chronosim.HouseRule):
    name = "pilgrims"
    def __init__(self):
        self.seats = set()
    def after_action(self, table, action):
        if action.verb == "populate":
            self.seats.add(table.seat)
    def winners(self, table):
        seats = self.seats or range(table.players)
        return [seat for seat in seats if table.ecus[seat] == max(table.ecus[each] for each in seats)]
"""
SHORT = ("--players", 2, "--games", 2, "--set", "rounds=5", "--set", "income_rounds=[5]")
MASTER = ("--strategy", "master:effort=1")
BOUNTY = ("--set", "reward.bounty.for=build", "--vary", "reward.bounty.ecus=30")


@pytest.fixture
def lessons(monkeypatch):
    """The labels that were taught. Learning is replaced by a model that is at hand, or by `lessons.model`."""

    class Lessons(list):
        model = MODEL.read_bytes()

    def adapt(study, workers, arm):
        taught.append(arm.label)
        return taught.model

    taught = Lessons()
    monkeypatch.setattr("chronosim.training.adapt", adapt)
    return taught


@pytest.fixture
def house(tmp_path):
    (tmp_path / "rules.py").write_text(RULES, encoding="utf-8")
    return lambda name: ("--plugin", tmp_path / "rules.py", "--vary", f"house.{name}=true")


def responses(folder):
    return list(chronosim.open_run(folder).manifest.responses.values())


@pytest.mark.parametrize(
    ("rule", "flags", "response"),
    [
        ("gift", MASTER, Response.WEIGHED),  # it pays everyone alike
        ("gift", (*MASTER, "--learn"), Response.LEARNED),
        ("rent", MASTER, Response.LEARNED),
        ("rent", (*MASTER, "--no-learn"), Response.BLIND),
        ("meek", MASTER, Response.LEARNED),
        ("meek", ("--strategy", "greedy"), Response.BLIND),
        ("pilgrims", ("--strategy", "greedy"), Response.WEIGHED),  # it sees what would let it win
        ("gift", ("--strategy", "random"), Response.BLIND),
        ("gift", ("--strategy", "random:without=reason"), Response.BLIND),
        ("meek", ("--strategy", f"master:effort=1,model={MODEL}"), Response.WEIGHED),
    ],
)
def test_a_rule_is_learned_where_it_moves_the_ecus_or_the_wins(tmp_path, lessons, house, rule, flags, response):
    run(tmp_path / "run", *SHORT, *house(rule), *flags)
    assert responses(tmp_path / "run")[-1] == response
    assert (f"house.{rule}=true" in lessons) == (response == Response.LEARNED)


@pytest.mark.parametrize(
    ("rule", "response"),
    [("meek", Response.LEARNED_NOTHING), ("rent", Response.LEARNED_NOTHING), ("pilgrims", Response.WEIGHED)],
)
def test_players_that_learn_nothing_respond_only_to_what_their_search_sees(tmp_path, lessons, house, rule, response):
    lessons.model = None
    run(tmp_path / "run", *SHORT, *house(rule), *MASTER, "--learn")
    assert responses(tmp_path / "run")[-1] == response


def test_the_learned_model_plays_its_variants_alone_and_also_after_resuming(tmp_path, lessons):
    flags = (*SHORT, *BOUNTY, "--vary", "cost.travel=1,2")
    run(tmp_path / "halves", *flags, *MASTER)
    run(tmp_path / "halves", "--resume", "--games", 4)
    assert lessons == ["reward.bounty.ecus=30, cost.travel=1"]  # the other variant shares its model
    run(tmp_path / "whole", *flags, *MASTER, "--games", 4)
    assert_same_rows(tmp_path / "halves", tmp_path / "whole")

    for player, is_baseline in [("master:effort=1", True), (f"master:effort=1,model={MODEL}", False)]:
        run(folder := tmp_path / str(is_baseline), *flags, "--strategy", player, "--games", 4, "--no-learn")
        ours, theirs = (chronosim.open_run(each).actions.collect() for each in (tmp_path / "whole", folder))
        wanted = (pl.col("variant") == "baseline") == is_baseline
        assert_frame_equal(ours.filter(wanted)["game", "action"], theirs.filter(wanted)["game", "action"])

    (model,) = (tmp_path / "whole" / "models").iterdir()
    model.write_bytes(b"another file")
    assert "missing or damaged" in run(tmp_path / "whole", "--resume", "--games", 5, code=2).stderr
    assert "learn = false" in run(tmp_path / "halves", "--resume", "--no-learn", code=2).stderr


def test_a_confirming_master_plays_with_the_runs_model(tmp_path, lessons):
    flags = (*SHORT, *BOUNTY, *MASTER, "--games", 12, "--confirm", "master", "--workers", 1)
    invoke("run", *flags, "--out", tmp_path)
    assert len(lessons) == 1
    first, second = (chronosim.open_run(tmp_path / each).manifest.models for each in ("", "confirmation/1"))
    assert first == second != {}


def test_a_run_really_learns(tmp_path, monkeypatch):
    monkeypatch.setattr("chronosim.training.trainer.TURNS_TO_ADAPT", 200)
    assert "learning reward.bounty.ecus=30" in run(tmp_path, *SHORT, *BOUNTY, *MASTER).stderr
    assert responses(tmp_path)[-1].responds
