from collections import Counter, namedtuple

from chronosim.rules.load import load_rules
from chronosim.studies.plan import Plan, Series, deal_seed

Arm = namedtuple("Arm", "label rules strategies")
PUBLISHED = load_rules()
NO_FOREST = load_rules(None, {"surcharge.forest": 0})  # the same as the published rules with 4 or 5 players


def plan_for(*tables, players=(2, 3, 4, 5)):
    arms = [[Arm(f"a {table}", PUBLISHED, table), Arm(f"b {table}", NO_FOREST, table)] for table in tables]
    return Plan(1, [Series(pair, count) for count in players for pair in arms])


def games_of(plan, games):
    return [
        (match.game + copy, label, len(match.seats), match.deal, match.seed, match.seats)
        for match in plan.matches(range(plan.size(games)))
        for copy, label in enumerate(match.labels)
    ]


def test_seeds_are_fixed_for_ever():
    assert deal_seed(1, 4, 0) == 2792702644344885
    assert (
        len({deal_seed(seed, players, deal) for seed in range(12) for players in (2, 3) for deal in range(12)}) == 288
    )


def test_games_are_numbered_from_zero_and_keep_their_numbers_when_a_run_grows():
    plan = plan_for(("greedy",), ("greedy", "random"))
    longest = games_of(plan, 130)
    assert [game[0] for game in longest] == list(range(len(longest)))
    for games in (1, 2, 7, 59, 60, 61):
        shorter = games_of(plan, games)
        assert shorter == longest[: len(shorter)]
        for (label, players), count in Counter(game[1:3] for game in shorter).items():
            assert count == (-(-games // players) * players if "random" in label else games)


def test_every_variant_plays_every_rotation_of_the_same_deals():
    games = games_of(plan_for(("x", "y", "z"), players=[3]), 6)
    first, second = ([game[3:] for game in games if game[1].startswith(variant)] for variant in "ab")
    assert first == second
    assert [seats for deal, _, seats in first if deal == 0] == [("x", "y", "z"), ("y", "z", "x"), ("z", "x", "y")]
    assert [seed for _, seed, _ in first] == [deal_seed(1, 3, 0)] * 3 + [deal_seed(1, 3, 1)] * 3


def test_variants_that_are_equal_at_a_player_count_share_a_match():
    plan = plan_for(("greedy",))
    shares = [(len(match.seats), len(match.labels)) for match in plan.matches(range(plan.size(1)))]
    assert shares == [(2, 1), (2, 1), (3, 1), (3, 1), (4, 2), (5, 2)]


def test_whole_deals_leaves_out_the_broken_ones_at_both_ends():
    plan = plan_for(("x", "y"), players=[2])  # four games to a deal
    assert plan.whole_deals(range(1, 15)) == range(4, 12)
    assert plan.whole_deals(range(4, 12)) == range(4, 12)
    assert not plan.whole_deals(range(5, 7))
