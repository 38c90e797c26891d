"""`chronosim run audit` finds the faults that are planted in the rules, and invents none."""

import shlex

import numpy as np
import pytest

from chronosim import load_study, open_run
from chronosim.metrics import METRICS, Area, Audit, Metric, Probe, measure, side_studies
from chronosim.metrics.audit import equilibrium
from chronosim.report.findings.audit import scarcest, trial
from chronosim.report.layout import MOST_WORDS
from chronosim.stats import NOTHING_COUNTED, Verdict
from chronosim.studies import study_toml
from tests.runs.helpers import invoke, run

HOUSE_RULES = '''
import chronosim

class Lottery(chronosim.HouseRule):
    name = "lottery"

    def winners(self, table):
        return [table.rng.randrange(table.players)]

class Marches(chronosim.HouseRule):
    """Whoever has built most on Might in four rounds wins. That shows only in the fifth, so nobody plays for it."""
    name = "marches"

    def __init__(self):
        self.tiles = [0, 0]

    def after_action(self, table, action):
        self.tiles[table.seat] += action.verb in ("build", "upgrade") and action.era == "might" and table.round < 5

    def winners(self, table):
        return [seat for seat in (0, 1) if self.tiles[seat] == max(self.tiles) or table.round < 5]
'''
GREEDY = ("--strategy", "greedy", "--players", 2, "--games", 200)


def faults(audit):
    found = (each for each in audit.results if each.verdict is Verdict.BEYOND)
    return {each.area: [probe.metric.name for probe in each.suspects] for each in found}


def works(command, folder):
    run(folder, *command[1:], "--games", 1, "--no-learn")


@pytest.fixture(scope="module")
def lottery(tmp_path_factory):
    path = tmp_path_factory.mktemp("audit") / "lottery.py"
    path.write_text(HOUSE_RULES, encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sound")
    run(folder, *GREEDY)
    return measure(open_run(folder))


@pytest.mark.parametrize(
    ("changes", "area", "metric", "cure"),
    [
        (["start_ecus=[4,20,4,4,4]"], Area.SEATS, "win_seat_0", "start_ecus=4"),
        (["income_rounds=[4]", "bonus.might=0", "bonus.faith=0"], Area.LEADER, "comebacks", "income_rounds=[7]"),
        (["cost.exchange=999"], Area.UNUSED, "exchanges", "cost.exchange=0"),
        (["buildings.town.value=19", "buildings.city.value=20"], Area.UNUSED, "built_town", "reward.trial.ecus=3"),
        (["buildings.chapel.stock=0"], Area.SHORTAGES, "stock_out", "buildings.chapel.stock=10"),
        (["cubes=4"], Area.SHORTAGES, "cubes_out", "cubes=14"),
        (["deck.religious=0", "deck.military=0"], Area.BOARDS, "income_faith", "bonus.faith=4"),
    ],
)
def test_a_planted_fault_is_found_and_its_command_works(sound, tmp_path, changes, area, metric, cure):
    more = ["--games", 800] if area is Area.UNUSED else []  # it takes many games to be sure of "hardly ever"
    run(tmp_path / "run", *GREEDY, *more, *(word for change in changes for word in ("--set", change)))
    played = open_run(tmp_path / "run")
    audit = Audit(measure(played))
    assert metric in faults(audit)[area]
    assert metric not in faults(Audit(sound)).get(area, [])
    [probe] = [each for result in audit.results for each in result.suspects if each.metric.name == metric]
    command = trial(played, area, probe, scarcest(played, probe))
    assert command[-1] == cure
    works(command, tmp_path / "trial")


def test_a_building_with_no_stock_is_given_some_and_no_reward(tmp_path):
    run(tmp_path, *GREEDY[:-1], 1, "--set", "buildings.town.stock=0")
    probe = Probe(METRICS["built_town"], None, NOTHING_COUNTED)
    assert trial(open_run(tmp_path), Area.UNUSED, probe, "")[-1] == "buildings.town.stock=10"


def test_the_rivals_of_a_trial_take_the_place_of_the_audits_player(tmp_path):
    run(tmp_path, *GREEDY[:-1], 1)
    probe = Probe(Metric("ahead[warlord > abbot]", "a duel", "share", ""), 2, NOTHING_COUNTED)
    command = trial(open_run(tmp_path), Area.STYLE, probe, "")
    assert command[:6] == ["run", "--strategy", "warlord", "--strategy", "abbot", "--players"]


def side_run(folder, name, **keys):
    study = side_studies(load_study("audit", players=2, **keys), folder)[folder / "audit" / name]
    (folder / "side.toml").write_text(study_toml(study).replace("lottery.py", str(keys.get("plugins"))), "utf-8")
    run(folder / name, folder / "side.toml", "--no-learn")
    return measure(open_run(folder / name))


def test_a_win_that_is_drawn_by_lot_is_luck(sound, lottery, tmp_path):
    short = {"rounds": 1, "income_rounds": [1], "house.lottery": True}
    ladder = side_run(tmp_path, "ladder", games=800, plugins=lottery, set=short)
    assert Area.LUCK in faults(Audit(sound, ladder=ladder))


def test_the_one_style_that_a_rule_favours_dominates(sound, lottery, tmp_path):
    rules = {"rounds": 5, "income_rounds": [5], "cost.travel": 0, "house.marches": True}
    audit = Audit(sound, styles=side_run(tmp_path, "styles", games=360, plugins=lottery, set=rules))
    assert audit.equilibrium["warlord"] == 1
    [result] = [each for each in audit.results if each.area is Area.STYLE]
    assert result.verdict is Verdict.BEYOND
    assert result.suspects[0].estimate.value >= 0.55
    command = trial(open_run(tmp_path / "styles"), Area.STYLE, result.suspects[0], "")
    assert command[-1] == "bonus.might=0"
    assert Area.BOARDS in faults(audit)  # no style that wins under this rule makes anything of Reason


def test_seats_that_are_fair_by_construction_are_never_called_unfair(lottery, tmp_path):
    rules = ("--plugin", lottery, "--set", "house.lottery=true", "--set", "rounds=1", "--set", "income_rounds=[1]")
    for seed in range(4):
        run(
            tmp_path / str(seed),
            *rules,
            "--strategy",
            "random",
            "--players",
            "2,4",
            "--games",
            100,
            "--seed",
            seed,
            "--no-learn",
        )
        assert Area.SEATS not in faults(Audit(measure(open_run(tmp_path / str(seed)))))


def test_the_equilibrium_is_that_of_the_textbook():
    rock_paper_scissors = np.array([[0, -1, 2], [1, 0, -1], [-2, 1, 0]])
    assert equilibrium(rock_paper_scissors) == pytest.approx([0.25, 0.5, 0.25])
    assert equilibrium(np.array([[0, 1], [-1, 0]])) == [1, 0]


def test_the_page_ranks_the_faults_and_its_commands_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "house.toml").write_text("start_ecus = [40, 4, 4, 4, 4]\nrounds = 2\nincome_rounds = [2]", "utf-8")
    flags = ("--rules", "house.toml", "--players", 2, "--games", 16, "--workers", 1, "--out", "audit")
    page = invoke("run", "audit", *flags).stdout
    assert "1. Unfair seats. At 2 players the first seat wins 100% of its games" in page
    assert len(page.rpartition("The report")[0].split()) <= MOST_WORDS + 10  # the terminal has the chart as a table
    commands = [shlex.split(line)[1:] for line in page.splitlines() if line.startswith("  chronosim ")]
    assert commands[0] == ["run", "--rules", "house.toml", "--players", "2", "--vary", "start_ecus=4"]
    assert invoke("report", "audit").stdout == page
    assert commands[-1][-2:] == ["--games", "200"]
    invoke(*commands[-1][:-1], 20, "--workers", 1, "--no-report")
    assert open_run("audit/audit/styles").study.games == 20
