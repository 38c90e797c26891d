"""Users' own metrics, and the metrics of the optional rules, on real games."""

import polars as pl
import pytest

from chronosim import InputError, open_run
from chronosim.metrics import Catalogue, measure, with_questions
from tests.metrics.invented_games import study_of
from tests.runs.helpers import run

STUDY = """
players = 3
games = 24
strategies = "greedy"
plugins = "mine.py"
headline = ["margin", "idle_*", "spread"]

[set]
map = ["ssssffff", "ssssffff", "ss.H..ff", "ss....ff", "........", "..H..H..", "........", "........"]
terrain.swamp = { symbol = "s", surcharge = 1 }

[[variant]]
name = "money"
set = { "surcharge.currency" = "ecus", market = true, turn_order = "snake" }

[[variant]]
name = "idle"
set = { "bonus.civil" = 3, "surcharge.forest.5p" = 2 }

[[metric]]
name = "idle_turns"
table = "turns"
count = "cards_played = 0"
per = "round > 1"

[[metric]]
name = "castles"
table = "Actions"
count = "kind = 'castle' AND verb IN ('build', 'upgrade')"
"""
PLUGIN = """
import chronosim, polars as pl

class Spread(chronosim.Metric):
    "The richest player's écus minus the poorest's."
    name = "spread"
    table = "results"
    count = pl.col("ecus").max() - pl.col("ecus").min()

losses = chronosim.Metric(name="losses", table="turns", count=pl.col("ecus").diff().over("seat").clip(None, 0) / 2)
"""


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    (folder / "study.toml").write_text(STUDY, encoding="utf-8")
    (folder / "mine.py").write_text(PLUGIN, encoding="utf-8")
    run(folder / "run", folder / "study.toml")
    (folder / "mine.py").unlink()
    return open_run(folder / "run"), measure(open_run(folder / "run"))


@pytest.mark.parametrize("label", ["baseline", "money"])
def test_they_equal_plain_queries_and_need_no_plugin_afterwards(played, label):
    folder, measures = played
    results, turns, actions = (
        each.filter(variant=label).collect() for each in (folder.results, folder.turns, folder.actions)
    )
    tiles = actions.filter(pl.col("verb").is_in(["build", "upgrade"]))
    losses = turns.select(pl.col("ecus").diff().over("game", "seat").clip(None, 0).sum()).item()
    expected = {
        "idle_turns": (turns["cards_played"] == 0).sum() / (turns["round"] > 1).sum(),
        "castles": tiles.filter(kind="castle").height / actions.height,
        "spread": results.group_by("game").agg(pl.col("ecus").max() - pl.col("ecus").min())["ecus"].mean(),
        "losses": losses / 2 / turns.height,
        "swamp_share": tiles["swamp"].mean(),
        "swaps": actions.filter(verb="swap").height / results.height,
        "spent_terrain": actions["surcharge_ecus"].sum() / results.height,
        "crowding": turns.group_by("game").last()["covered_faith"].mean() / 64,
    }
    assert {name: measures.values[label, 3][name].value for name in expected} == pytest.approx(expected)
    assert (expected["swaps"] > 0) == (expected["spent_terrain"] > 0) == (label == "money")
    assert expected["swamp_share"] > 0 > expected["losses"]


def test_the_headline_chooses_what_is_primary_and_every_variant_has_effects_on_it(played):
    _, measures = played
    assert measures.headline == ["margin", "idle_turns", "spread"]
    effects = {name: measures.effect(measures.arms["money"], 3, name) for name in ("spread", "ecus", "crowding")}
    assert [each.primary for each in effects.values()] == [True, False, False]
    assert 0.1 <= measures.metrics["spread"].noticeable <= 3


def test_a_changed_rule_that_never_came_into_play_is_known(played):
    _, measures = played
    assert measures.never_in_play((measures.arms["baseline"], measures.arms["idle"]), 3)
    assert not measures.never_in_play((measures.arms["baseline"], measures.arms["money"]), 3)


def test_a_rule_came_into_play_though_another_value_plays_alike_or_its_terrain_stays_empty(tmp_path):
    study = """
        players = 2
        games = 6
        set.map = ["......", "......"]
        variant = [
            { name = "rotate", set.turn_order = "rotate" },
            { name = "snake", set.turn_order = "snake" },
            { name = "sea", set = { terrain.sea = { symbol = "s", only = [] }, map = ["sss...", "sss..."] } },
        ]
    """
    run(tmp_path / "run", study_of(tmp_path, study).path)
    measures = measure(open_run(tmp_path / "run"))
    baseline, *variants = measures.arms.values()
    assert measures.values["rotate", 2] == measures.values["snake", 2]
    assert not any(measures.never_in_play((baseline, arm), 2) for arm in variants)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('count = "card_played = 0"', 'count: turns has no column "card_played"; did you mean "cards_played"'),
        ('count = "1"\nper = "winners"', 'per: turns has no column "winners"'),
        ('count = "ecus >"', "cannot be computed"),
        ('count = "hand + 1"', "cannot be computed"),
        ('count = "hand"', "must give one number"),
        ('count = "2 < round < 5"', "cannot be chained"),
        ('count = "ecus bonus"', "one expression"),
        ('count = "ecus; bonus"', "one expression"),
        ('count = ""', "cannot be computed"),
        ('count = "kind = \'casle\'"\ntable = "actions"', 'kind is never "casle"; did you mean "castle"'),
        ('count = "1"\ntable = "turn"', "table must be"),
        ('count = "1"\nname = "Margin"', "another metric has that name"),
        ('count = "1"\nname = "a b"', "one word"),
        ('cout = "1"', 'did you mean "count"'),
    ],
)
def test_a_bad_metric_is_refused_before_any_game(tmp_path, table, message):
    usual = [line for line in ('name = "mine"', 'table = "turns"') if f"\n{line.split()[0]} =" not in table]
    with pytest.raises(InputError, match=f"study.toml: metric .*{message}"):
        with_questions(study_of(tmp_path, "\n".join(["[[metric]]", *usual, table])))


def test_an_unknown_headline_is_refused(tmp_path):
    with pytest.raises(InputError, match='headline: unknown metric "comeback"; did you mean "comebacks"'):
        Catalogue(study_of(tmp_path, 'headline = ["comeback"]'))
