"""The built-in players do what a person would call sensible."""

from functools import partial

import numpy as np
import pytest

from chronosim import Game, load_rules
from chronosim.bots.players import Abbot, Greedy, Guildmaster, Master, Planner, Random, Saboteur, Warlord
from chronosim.engine.log import Log
from chronosim.rules import KINDS
from chronosim.strategies.playing import play
from chronosim.strategies.view import view_of

OPEN = ["........", "........", "........", "........", "........", "........"]
QuickMaster = partial(Master, effort=1)
thinkers = pytest.mark.parametrize("player", [Greedy, Planner, QuickMaster, Master])
searchers = pytest.mark.parametrize("player", [Planner, Master])


def building(text):
    era, kind, at, *rest = text.split()
    more = {"ruin": rest == ["ruin"]} if rest in (["ruin"], ["renovated"]) else {"owner": int(rest[0])} if rest else {}
    return {"era": era, "kind": kind, "at": at, **more}


def turn(player, hand, buildings=(), round_=7, seat=1, pawns=("might", "might"), ecus=4, seed=0, **changes):
    """Play one turn of a 2-player game, with exchanges priced out. Returns the game and the actions."""
    position = {
        "round": round_,
        "seat": seat,
        "ecus": [ecus, ecus],
        "hands": [hand, hand],
        "pawns": [list(pawns)] * 2,
        "buildings": [building(text) for text in buildings],
    }
    game = Game.from_position(load_rules(None, {"map": OPEN, "cost.exchange": 99} | changes), position, seed)
    views, actions = {}, []
    seats = [player(), player()]
    while game.seat == seat and not game.over:
        view = views.setdefault(game.actor, view_of(game, seed))
        actions.append(str(seats[game.actor].choose(view)))
        game.apply(actions[-1])
    return game, actions


@thinkers
def test_it_puts_its_pawns_where_they_collect(player):
    held = ["faith chapel a1 1", "faith city b1", "might watchtower a5 1", "might town b5"]
    game, _ = turn(player, "MMMM", held, **{"bonus.might": 0, "bonus.faith": 0})
    assert game.position()["pawns"][1] == ["might", "faith"]
    assert game.ecus[1] == 4 - 1 + 5 + 3


@thinkers
def test_it_collects_while_its_other_pawn_stays_on_a_barred_board(player):
    held = ["faith chapel a1 1", "faith city b1", "might watchtower a5 1", "might town b5"]
    barred = partial(player, without="might+build+upgrade")
    game, _ = turn(barred, "MMMM", held, pawns=("might", "reason"))
    assert game.position()["pawns"][1] == ["might", "faith"]


@thinkers
def test_it_stays_put_when_travel_costs_more_than_it_brings(player):
    _, actions = turn(player, "MMMM", ["faith chapel a1 1", "faith town b1"], ecus=9, **{"cost.travel": 8})
    assert not any(action.startswith("travel") for action in actions)


@thinkers
def test_it_outbuilds_a_rival_in_the_richest_domain(player):
    theirs = ["might watchtower a1 0", "might city b1", "might watchtower h6 0", "might hamlet g6"]
    game, _ = turn(player, "MMRC", theirs, round_=4, seat=1)
    assert game.income("might")[0] == 1
    assert game.income("might")[1] >= 5


@thinkers
def test_it_pays_a_surcharge_only_when_the_site_is_worth_it(player):
    wooded = {"map": ["ffffff..", "ffffff..", "ffffff..", "ffffff..", "........", "........"]}
    for seed in range(5):
        _, actions = turn(player, "MMMM", seed=seed, ecus=0, **wooded)
        assert [action.split()[2] for action in actions[:-1]] == ["keep", "keep"]
        assert "+" not in " ".join(actions)
    game, actions = turn(player, "MRRR", ["might city a1"], ecus=0, **wooded)
    assert actions[0].endswith("+R")
    assert game.ecus[1] == 5


@searchers
def test_it_spends_several_cards_on_reason_before_any_pays(player):
    ruins = ["reason town a1", "reason monastery c1 ruin", "reason monastery a3 ruin", "reason keep c3 ruin"]
    game, actions = turn(player, "MRRC", ruins)
    assert sorted(action.split()[0] for action in actions) == ["end", "populate", *["renovate"] * 3, *["travel"] * 2]
    assert game.ecus[1] == 4 - 2 + 8


@searchers
def test_it_takes_a_domain_by_a_join(player):
    domains = ["might keep a1 1", "might watchtower a3 1", "might city d1", "might keep g1 0"]
    game, _ = turn(player, "RRRC", domains, round_=4)
    assert game.income("might") == [0, 6]


def wins(player, rival, deals):
    ecus = [
        play(load_rules(), [player(), rival()][::way], seed).ecus[::way] for seed in range(deals) for way in (1, -1)
    ]
    return np.mean([(own > theirs) + (own == theirs) / 2 for own, theirs in ecus])


def test_the_ladder_rises():
    assert wins(Greedy, Random, 50) >= 0.98
    assert wins(Planner, Greedy, 60) >= 0.62  # docs/players.md measures it on many more games
    assert wins(QuickMaster, Planner, 50) >= 0.55


@pytest.mark.parametrize(("player", "games"), [(Greedy, 400), (QuickMaster, 150)])
def test_a_map_turned_half_way_round_gives_the_same_figures(player, games):
    rows = ["mmmmffff....H...", "mmmfffff........", "mmffHf......~~..", "ffff........~..H", "ff..H.......~..."] * 2
    figures = []
    for way in (1, -1):
        rules = load_rules(None, {"map": [row[::way] for row in rows[::way]]})
        per_game = []
        for seed in range(games):
            log = Log()
            game = play(rules, [player(), player()], seed, log)
            turns, tiles = log.columns("turns"), game.position()["buildings"]
            sides = np.array([KINDS.index(tile["kind"]) % 3 for tile in tiles])
            across = np.mean([ord(tile["at"][0]) - ord("a") for tile in tiles] + sides / 2) - 7.5
            down = np.mean([int(tile["at"][1:]) - 1 for tile in tiles] + sides / 2) - 4.5
            per_game.append([sum(game.ecus), turns["surcharge_cards"].sum(), way * across, way * down])
        figures.append(np.array(per_game))
    difference = figures[0] - figures[1]
    assert (abs(difference.mean(axis=0)) < 3.5 * difference.std(axis=0) / games**0.5).all()


@pytest.fixture(scope="module")
def styles():
    """Each style's sums over the same games against planners."""
    sums = {}
    for style in (Planner, Warlord, Abbot, Guildmaster, Saboteur):
        log = Log()
        for seed in range(30):
            play(load_rules(), [style(nodes=1500), Planner(nodes=1500), Planner(nodes=1500)], seed, log)
        tables = [log.columns("turns"), log.columns("actions")]
        sums[style] = {name: column[t["seat"] == 0].sum() for t in tables for name, column in t.items()}
    return sums


@pytest.mark.parametrize(
    ("style", "column"),
    [
        (Warlord, "income_might"),
        (Abbot, "income_faith"),
        (Guildmaster, "income_reason"),
        (Saboteur, "joins"),
        (Saboteur, "paradoxes"),
    ],
)
def test_a_style_plays_as_its_name_says(styles, style, column):
    assert max(styles, key=lambda other: styles[other][column]) is style


@pytest.mark.parametrize("player", [Greedy, partial(Planner, 600), QuickMaster])
def test_it_plays_on_legally_when_a_strategy_that_wraps_it_travels_by_itself(player):
    strayed = []

    class Wrapper(Random):
        def __init__(self):
            self.inner = player()

        def choose(self, view):
            advice = self.inner.choose(view)
            travels = [each for each in view.legal_actions() if each.verb == "travel" and each != advice]
            if advice.verb == "travel" and travels and view.rng.random() < 0.5:
                strayed.append(advice)
                return view.rng.choice(travels)
            return advice

    for seed in range(6):
        assert play(load_rules(), [Wrapper(), Wrapper()], seed).over
    assert len(strayed) > 20


def test_a_plan_stops_before_an_action_that_a_tie_has_spoiled():
    assert play(load_rules(), [Warlord(), Guildmaster()], 4894173763339296).over
