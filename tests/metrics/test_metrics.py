"""The metrics against plain polars queries of real games, and the tension metrics on games worked by hand."""

import numpy as np
import polars as pl
import pytest

from chronosim import open_run
from chronosim.metrics.games import Games
from chronosim.metrics.registry import METRICS, deal_sums
from chronosim.metrics.sites import Places
from chronosim.rules import ERAS, KINDS, published
from chronosim.stats import DealSums, Pairing
from tests.metrics.invented_games import metrics_at
from tests.runs.helpers import run

SPENDING = ("spent_exchange", "spent_travel", "spent_demolish", "spent_terrain")
STRATEGIES = ["greedy", "random"]
TILE = pl.col("verb").is_in(["build", "upgrade"])


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    folder = tmp_path_factory.mktemp("metrics") / "run"
    run(folder, "--players", 3, "--games", 18, "--strategy", "greedy", "--strategy", "random", "--vary", "rounds=9")
    (batch,) = open_run(folder).batches()
    return batch


def values(tables, metrics, label="baseline"):
    sums = deal_sums(Games(*tables), metrics)[label]
    pairs = zip(metrics, sums.numerators.sum(axis=0), sums.denominators.sum(axis=0), strict=True)
    return {metric.name: top / bottom for metric, top, bottom in pairs if bottom}


@pytest.mark.parametrize(("label", "rounds"), [("baseline", 7), ("rounds=9", 9)])
def test_metrics_equal_plain_queries(batch, label, rounds):
    found = values(batch, metrics_at(3, 9, STRATEGIES), label)
    results, turns, actions = (table.filter(variant=label) for table in batch)
    tiles, last, seats = actions.filter(TILE), turns.filter(round=rounds, seat=2), results.height
    clashes = actions.select(pl.sum_horizontal("joins", "downsizings", "paradoxes", pl.col("verb") == "demolish").sum())
    margins = results.group_by("game").agg(pl.col("ecus").sort().diff().last())["ecus"]
    pairs = results.filter(strategy="greedy").join(results.filter(strategy="random"), on="game")
    expected = {
        "ecus": results["ecus"].mean(),
        "margin": margins.mean(),
        "win_seat_1": results.filter(seat=1)["win"].mean(),
        "edge_seat_2": results.filter(seat=2)["ecus"].mean() - results["ecus"].mean(),
        "conflict": clashes.item() / seats,
        **{f"{land}_share": tiles[land].mean() for land in ("forest", "mountain", "river")},
        **{name: turns[name].sum() / seats for name in ("surcharge_cards", "bonus", "income_faith", "cards_wasted")},
        **{name: actions[name].sum() / seats for name in ("joins", "downsizings", "paradoxes", "echoes")},
        **{f"built_{kind}": tiles.filter(kind=kind).height / seats for kind in KINDS},
        "tiles_faith": tiles.filter(era="faith").height / seats,
        "populates": actions.filter(verb="populate").height / seats,
        "renovations": actions["renovated"].sum() / seats,
        "stopped_dominion": actions.filter(stopped="dominion").height / seats,
        "covered_faith": last["covered_faith"].mean(),
        "contested_share": last["contested"].sum() / last["domains"].sum(),
        "stock_out": turns.group_by("game").agg((pl.col("empty_stocks") > 0).any())["empty_stocks"].mean(),
        "cubes_out": turns.group_by("game").agg((pl.col("cubes") == 0).any())["cubes"].mean(),
        "ecus_round_4": turns.filter(round=4)["ecus"].mean(),
        "win[random]": results.filter(strategy="random")["win"].mean(),
        "income_might[greedy]": turns.filter(strategy="greedy")["income_might"].mean() * rounds,
        "ahead[greedy > random]": ((pairs["ecus"] - pairs["ecus_right"]).sign().mean() + 1) / 2,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert ("ecus_round_9" in found) == ("leader_wins_round_7" in found) == (rounds == 9)
    assert found["spent"] == pytest.approx(sum(found[name] for name in SPENDING))
    earned = found["bonus"] + sum(found[f"income_{era}"] for era in ERAS)
    assert found["ecus"] == pytest.approx(4 + earned - found["spent"])


def test_a_deal_sums_all_its_rotations(batch):
    sums = deal_sums(Games(*batch), [METRICS["ecus"]])["baseline"]
    expected = batch.results.filter(variant="baseline").group_by("deal").agg(pl.col("ecus").sum()).sort("deal")
    assert sums.deals.tolist() == list(range(6))
    assert sums.games.tolist() == [3] * 6
    assert sums.numerators[:, 0].tolist() == expected["ecus"].to_list()


def test_places_count_every_cell_of_every_tile(batch):
    games, places, expected = Games(*batch), Places(published().map), np.zeros((3, 16, 20))
    places.add(games, np.arange(5))
    used = batch.actions.filter(pl.col("game") < 5, TILE | pl.col("verb").is_in(["populate", "renovate"]))
    for era, kind, row, column in used.select("era", "kind", "row", "column").iter_rows():
        side = KINDS.index(kind) % 3 + 1
        expected[ERAS.index(era), row : row + side, column : column + side] += 1
    assert expected.any(axis=(1, 2)).all()
    assert (places.counts == expected).all()


def by_hand(*games):
    """Two-player games from each round's (écus, due) by seat."""
    turns = [
        {"game": game, "round": number, "seat": seat, "ecus": ecus, "due": due}
        for game, rounds in enumerate(games)
        for number, seats in enumerate(rounds, 1)
        for seat, (ecus, due) in enumerate(seats)
    ]
    results = pl.DataFrame(turns).group_by("game", "seat").last()
    won = pl.col("ecus") == pl.col("ecus").max()
    results = results.with_columns(winners=(won * won.sum()).over("game"))
    results = results.with_columns(players=2, variant=pl.lit("baseline"), deal="game")
    return results, pl.DataFrame(turns), results.select("game", "seat").clear()


COMEBACK = [[(9, 0), (4, 6)], [(9, 1), (4, 6)], [(9, 5), (4, 6)], [(20, 0), (9, 6)], [(21, 0), (23, 0)]]
WIRE_TO_WIRE = [[(5, 0), (4, 0)]] * 4 + [[(30, 0), (10, 0)]]
DRAW = [[(5, 0), (4, 0)]] * 3 + [[(7, 0), (7, 0)]] * 2


@pytest.mark.parametrize(
    ("game", "expected"),
    [(COMEBACK, [2, 2, 1, 5, 0, 1]), (WIRE_TO_WIRE, [20, 0, 0, 1, 0, 1]), (DRAW, [0, 0, 0.5, 4, 1, 0.5])],
)
def test_tension_is_measured_on_ecus_plus_income_due(game, expected):
    names = ["margin", "lead_changes", "comebacks", "decided_round", "shared_wins", "leader_wins_round_1"]
    found = values(by_hand(game), [metric for metric in metrics_at(2, 2) if metric.name in names])
    assert [found[name] for name in names] == expected


def test_the_winner_is_the_log_s_and_the_last_turn_is_the_last_row_whoever_played_it():
    results, turns, actions = by_hand(WIRE_TO_WIRE)
    poorer = results.with_columns(winners="seat", strategy=pl.col("seat").replace_strict([0, 1], STRATEGIES))
    turns = turns.sort("round", "seat", descending=[False, True]).with_row_index("covered_faith")
    names = ["win_seat_1", "comebacks", "shared_wins", "lead_changes", "ahead[random > greedy]", "covered_faith"]
    found = values((poorer, turns, actions), [each for each in metrics_at(2, 5, STRATEGIES) if each.name in names])
    assert [found[name] for name in names] == [1, 1, 0, 1, 1, 9]


def test_a_reward_is_counted_and_no_surcharge_moves_the_denominator_of_crowding(tmp_path):
    reward = ("--set", "reward.fare.for=travel", "--set", "reward.fare.ecus=2", "--vary", "surcharge.mountain=0,99")
    run(tmp_path, *reward, "--players", 2, "--games", 4, "--strategy", "greedy")
    found = open_run(tmp_path).metrics.pivot("metric", index="variant", values="value")
    assert found["reward_ecus"].to_list() == pytest.approx((2 * found["travels"]).to_list())
    assert found["crowding"].to_list() == pytest.approx((found["covered_faith"] / 320).to_list())


def test_a_downsizing_counts_for_the_player_who_caused_the_tie():
    results, turns, _ = by_hand(DRAW)
    steps = {"game": 0, "seat": [0, 0, 1, 0], "verb": ["build", "choose", "shrink", "end"], "downsizings": [0, 0, 1, 0]}
    assert Games(results, turns, pl.DataFrame(steps)).caused("downsizings").tolist() == [[1, 0]]


def test_every_metric_has_its_own_name_and_a_one_line_definition():
    metrics = metrics_at(5, 7, STRATEGIES)
    assert len({metric.name for metric in metrics}) == len({metric.definition for metric in metrics}) == len(metrics)
    assert all(metric.definition.endswith(".") and "\n" not in metric.definition for metric in metrics)
    assert {metric.name for metric in metrics_at(2, 1) if metric.primary} == {
        *(
            "ecus",
            "win_seat_0",
            "win_seat_1",
            "forest_share",
            "mountain_share",
            "surcharge_cards",
            "margin",
            "conflict",
        ),
        "crowding",
    }


@pytest.mark.parametrize(("same_seed", "shared"), [(True, 3), (False, 0)])
def test_pairing_lines_up_deals_that_arrive_in_unlike_batches(same_seed, shared):
    def sums(*deals):
        return DealSums(np.array(deals), np.ones(len(deals)), np.array(deals)[:, None] + 1, np.ones((len(deals), 1)))

    pairing, rows = Pairing(same_seed), []
    for side, batch in [(0, sums(0, 1)), (1, sums(0)), (0, sums(2)), (0, None), (1, sums(1, 2, 3)), (1, None)]:
        rows += zip(*(each.numerators[:, 0].tolist() for each in pairing.add(side, batch)), strict=True)
    unpaired = [(0, 1), (0, 2), (0, 3), (0, 4), (1, 0), (2, 0), (3, 0)]
    assert sorted(rows) == ([(0, 4), (1, 1), (2, 2), (3, 3)] if same_seed else unpaired)
    assert pairing.shared == shared
