"""The log's columns against a replay through the public Game."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chronosim import Action, Game, load_rules
from chronosim.bots.players import Greedy, Random
from chronosim.engine.log import Log
from chronosim.engine.notation import spell, spell_cards
from chronosim.engine.story import narrate
from chronosim.rules import ERAS, KINDS
from chronosim.strategies.failure import StrategyFailed
from chronosim.strategies.playing import play
from tests.engine.odd import odd_rules, quick


def rows(log, table):
    columns = log.columns(table)
    return [dict(zip(columns, map(int, row), strict=True)) for row in zip(*columns.values(), strict=True)]


@pytest.mark.parametrize("seed", range(6))
def test_the_log_agrees_with_a_replay(seed):
    rules, log = load_rules(), Log()
    played = play(rules, [Greedy(), Random(), Greedy()], seed, log)
    game, turns = Game(rules, 3, seed), rows(log, "turns")
    for row in rows(log, "actions"):
        action, ecus = Action(spell(row["action"])), game.ecus
        assert (row["round"], row["seat"], spell_cards(row["hand"])) == (game.round, game.actor, game.hands[game.actor])
        events = Counter(event.what for event in narrate(game, action))
        assert (row["joins"], row["echoes"], row["paradoxes"]) == (events["join"], events["echo"], events["paradox"])
        assert (row["stopped"] >= 0) == events["stopped"]
        if action.kind:
            x, y, side = row["column"], row["row"], KINDS.index(action.kind) % 3 + 1
            under = "".join(line[x : x + side] for line in rules.map.rows[y : y + side])
            assert action.at == f"{chr(ord('a') + x)}{y + 1}"
            assert (row["forest"], row["mountain"], row["river"]) == ("f" in under, "m" in under, "~" in under)
            assert (row["surcharge_cards"], row["bonus"]) == (len(action.cards), sum(game.ecus) - sum(ecus))
        if action.verb == "end":
            turn = turns[(row["round"] - 1) * 3 + row["seat"]]
            assert (turn["ecus"], turn["income"]) == (game.ecus[row["seat"]], sum(game.ecus) - sum(ecus))
            assert turn["cards_played"] + turn["cards_wasted"] == 4
            if row["seat"] == 2:
                best_two = sum(sorted(game.income(era)[2] for era in ERAS)[1:])
                assert turn["due"] == (0 if game.over else best_two)
    assert game.position() == played.position()
    for result in rows(log, "results"):
        gained = sum(turn["income"] + turn["bonus"] - turn["spent"] for turn in turns if turn["seat"] == result["seat"])
        assert result["ecus"] == result["start_ecus"] + gained == game.ecus[result["seat"]]
        assert result["winners"] == (result["ecus"] == max(game.ecus)) * game.ecus.count(max(game.ecus))


def test_a_failed_game_leaves_no_rows():
    class Quitter(Random):
        def choose(self, view):
            return "end" if view.round < 3 else None

    log, clean = Log(), Log()
    with pytest.raises(StrategyFailed, match="seat 1 returned nothing"):
        play(load_rules(), [Random(), Quitter()], 1, log)
    for each in log, clean:
        play(load_rules(), [Random(), Random()], 2, each)
    assert all(rows(log, table) == rows(clean, table) for table in ("results", "turns", "actions"))


def surcharge_under(setup, row, kind):
    side, x, y = KINDS.index(kind) % 3 + 1, row["column"], row["row"]
    under = {cell for line in setup.rows[y : y + side] for cell in line[x : x + side]}
    prices = {"f": setup["surcharge.forest"], "m": setup["surcharge.mountain"]}
    prices |= {symbol: setup[f"terrain.{name}.surcharge"] for name, symbol in setup.symbols.items()}
    return (sum if setup["readings.surcharges_add"] else max)([prices.get(cell, 0) for cell in under])


@settings(quick, max_examples=30)
@given(odd_rules(), st.integers(2, 5), st.integers(0, 999))
def test_what_a_turn_spent_is_the_sum_of_its_prices(rules, players, seed):
    log, spent = Log(), Counter()
    play(rules, [Random() for _ in range(players)], seed, log)
    for row in rows(log, "actions"):
        action = Action(spell(row["action"]))
        spent[row["round"], row["seat"]] += getattr(rules.cost, action.verb, 0)
        if action.verb in ("build", "upgrade") and rules.surcharge.currency == "ecus":
            spent[row["round"], row["seat"]] += surcharge_under(rules.at(players), row, action.kind)
    assert Counter({(turn["round"], turn["seat"]): turn["spent"] for turn in rows(log, "turns")}) == spent
