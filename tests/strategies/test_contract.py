import itertools
from pathlib import Path

import pytest

from chronosim import Game, InputError, Strategy, load_rules
from chronosim.bots.players import BUILT_IN
from chronosim.inputs import options_of, read_plugin
from chronosim.strategies.playing import play
from chronosim.strategies.view import view_of
from chronosim.studies import registry_for
from chronosim.testing import check_strategy
from chronosim.testing import strategy as _contract


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("strategy", BUILT_IN, ids=lambda strategy: strategy.name)
def test_every_built_in_keeps_the_contract(strategy):
    check_strategy(strategy, **({"nodes": 300} if "nodes" in options_of(strategy) else {}))


@pytest.mark.filterwarnings("error")
def test_the_example_plugin_keeps_the_contract_and_beats_random():
    registry = registry_for([read_plugin("thrifty")])
    thrifty, random = registry.factory("thrifty:caution=2"), registry.factory("random")
    check_strategy(thrifty)
    games = [play(load_rules(), [random(), thrifty()], seed) for seed in range(10)]
    assert sum(game.ecus[1] > game.ecus[0] for game in games) >= 9


def test_an_attribute_is_an_option_here_too():
    class Mine(Strategy):
        word: str = "nothing legal"

        def choose(self, view):
            return self.word

    check_strategy(Mine, word="end")
    with pytest.raises(InputError, match='did you mean "word"'):
        check_strategy(Mine, words="end")


def test_a_strategy_that_knows_only_the_published_rules_passes_with_a_warning():
    class Old(Strategy):
        def choose(self, view):
            return "end" if set("".join(view.rules.map.rows)) <= set(".fm~H") else None

    with pytest.warns(UserWarning, match="under the optional rules, Old returned nothing"):
        check_strategy(Old)


class Silent(Strategy):
    def choose(self, view):
        pass


class Lawless(Strategy):
    def choose(self, view):
        return "build reason keep a1"


class AssumesTheBoard(Strategy):
    def choose(self, view):
        return "end" if view.rules.map.rows[15][19] else None


class Remembers(Strategy):
    calls = itertools.count()

    def choose(self, view):
        actions = view.legal_actions()
        return actions[next(self.calls) % len(actions)]


@pytest.mark.parametrize(
    ("strategy", "breach"),
    [
        (Silent, "Silent returned nothing"),
        (Lawless, "Lawless returned an illegal action"),
        (AssumesTheBoard, "AssumesTheBoard raised IndexError"),
        (Remembers, "from the same seed"),
    ],
)
def test_each_breach_is_caught_and_named(strategy, breach):
    with pytest.raises(AssertionError, match=breach):
        check_strategy(strategy)


def test_a_strategy_that_sees_hidden_cards_is_caught(monkeypatch):
    class Peeks(Strategy):
        def choose(self, view):
            actions = view.legal_actions()
            return actions[leaked.get(view, unseen).hands[view.seat - 1].count("M") % len(actions)]

    def leaky_view_of(game, seed):
        leaked[view := view_of(game, seed)] = game
        return view

    leaked, unseen = {}, Game(load_rules(), 5)
    monkeypatch.setattr(_contract, "view_of", leaky_view_of)
    with pytest.raises(AssertionError, match="once the hidden cards were dealt anew"):
        check_strategy(Peeks)


def test_drawing_from_rng_and_sample_leaves_the_deal_alone():
    class Restless(Strategy):
        def choose(self, view):
            hands.append(view.hand)
            for _ in range(len(hands) % 5):
                view.rng.random()
                view.sample().apply("end")
            return "end"

    hands, untouched = [], []
    play(load_rules(), [Restless() for _ in range(3)], 5)
    game = Game(load_rules(), 3, 5)
    while not game.over:
        untouched.append(game.hands[game.seat])
        game.apply("end")
    assert hands == untouched
    assert len(set(hands)) > 5


def test_the_manual_shows_the_example_as_it_is_shipped():
    manual = (Path(__file__).parents[2] / "docs" / "strategies.md").read_text(encoding="utf-8")
    example = Path(read_plugin("thrifty").path).read_text(encoding="utf-8")
    assert example.partition("\n")[2] in manual
