import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from chronosim import InputError
from chronosim.cli.main import main
from chronosim.engine import parse_record
from chronosim.play import Review, mistake_text, mistakes_in, review_lines
from chronosim.play.review import judge_turn
from chronosim.report import Replay
from tests.play.records import starting, tile

# In the last round, seat 0 trails by 4 écus, and a watchtower beside the city would earn 5.
CITY = [tile("might", "city", "m6")]


def last_round(hands, lines, ecus=(4, 8), seed=1):
    return Replay(parse_record(starting(hands, CITY, lines, round=7, ecus=ecus, seed=seed)), "game")


def play_the_hints(table):
    while not table.state["outcome"]:
        answer = table.send("rival") if table.state["rival"] else table.send("act", table.send("hint")["hint"][0])
        assert "state" in answer, answer


def test_a_thrown_away_win_is_found_with_the_turn_that_keeps_it():
    replay = last_round(["MRRC", "CCCC"], "0: end\n1: end", ecus=(30, 32))
    review = Review(replay)
    first, last = review.turns
    assert first.loss > 0.2
    assert [*first.worst.better, *first.worst.then][-1].game.ecus[0] > 32
    assert (last.loss, review.chances[2]) == (0, [0, 1])
    assert all(sum(chances) == pytest.approx(1, abs=0.01) for chances in review.chances.values())


def test_in_a_lost_game_a_turn_still_costs_ecus():
    review = Review(last_round(["MRRC", "CCCC"], "0: end", ecus=(4, 90)))
    assert (review.turns[0].loss, review.turns[0].worst.ecus >= 5) == (0, True)
    assert re.search(
        r"Round 7, seat 0, holding MRRC: \d+ écus\n    Played, for a chance of <1%", "\n".join(review_lines(review))
    )


def test_a_chance_moves_by_the_cards_and_the_play():
    opening = "0 MMRC: travel might faith, build might keep e3, build faith chapel e6, end"
    review = Review(Replay(parse_record(f"players: 2\n{opening}\n1 RRRC: end"), "game"))
    for before, turn in zip(review.chances.values(), review.turns, strict=False):
        moved = review.chances[turn.worst.end][turn.worst.seat] - before[turn.worst.seat]
        assert moved == pytest.approx(turn.luck - turn.loss, abs=0.08)


def test_the_better_turn_costs_nothing_when_it_is_played():
    better = judge_turn(last_round(["MRRC", "CCCC"], "0: end", ecus=(1, 3)).moments, 0, 1).worst.better[1:]
    moments = last_round(["MRRC", "CCCC"], f"0: {', '.join(str(each.action) for each in better)}", ecus=(1, 3)).moments
    assert judge_turn(moments, 0, len(moments) - 1).loss == 0


@pytest.mark.parametrize("seed", [1, 2])
def test_a_review_finds_no_fault_with_the_hints(sit, seed):
    table = sit(seed=seed, strategies=["greedy"], sets=["rounds=4", "income_rounds=[2, 4]", "market=true"])
    play_the_hints(table)
    assert mistakes_in(table.sitting.replay().moments, [0]) == []


def test_the_mistakes_of_some_seats_are_those_of_the_whole_review():
    replay = Replay(parse_record("players: 2\n0 MMRC: end\n1 RRRC: end"), "game")
    found = [(each.seat, each.played[0].hands[1], each.cost) for each in mistakes_in(replay.moments, [1])]
    assert found == [(1, "RRRC", Review(replay).turns[1].worst.cost)]


def test_a_turn_is_judged_only_by_what_its_player_could_see():
    def judged(other_hand, seed):
        turn = Review(last_round(["MRRC", other_hand], "0: build might chapel f8 +R", seed=seed)).turns[0]
        return turn.loss, turn.luck, [moment.action for moment in turn.worst.better]

    assert judged("MMMM", 1) == judged("RCCC", 2)


def test_an_exchange_is_judged_before_its_draw_and_the_draw_is_luck():
    def judged(drawn):
        better = judge_turn(last_round([drawn, "CCCC"], "0: end", ecus=(0, 2)).moments, 0, 1).worst.better[1:]
        lines = f"0: exchange CCCC, ({drawn}) {', '.join(str(each.action) for each in better)}"
        return Review(last_round(["CCCC", "CCCC"], lines, ecus=(2, 2))).turns[0]

    lucky, unlucky = judged("MMMM"), judged("CCCC")
    assert lucky.luck > unlucky.luck + 0.1
    assert lucky.loss == pytest.approx(unlucky.loss, abs=0.03)


def test_without_a_hand_only_the_cards_played_are_used():
    replay = Replay(parse_record("players: 2\n0: build might chapel f10\n1: end\n0: exchange MM"), "game")
    chapel, nothing, exchange = Review(replay).turns
    assert {moment.action.kind for moment in chapel.worst.better[1:]} <= {"chapel", None}
    assert [moment.action.verb for moment in nothing.worst.better[1:] + exchange.worst.better[1:]] == ["end", "end"]
    assert (chapel.luck, nothing.loss, exchange.loss) == (None, 0, 0)


def test_the_cards_get_no_figure_from_some_of_a_seats_hands():
    text = "players: 2\n0 MMRC: end\n1 MMRC: end\n0: end\n1 RRCC: end"
    row = next(line for line in review_lines(Review(Replay(parse_record(text), "game"))) if "cards  " in line)
    assert [figure == "?" for figure in row.split()[-2:]] == [True, False]


@pytest.mark.parametrize("turns", ["", "0: travel might faith, ...", "0 MMRC: end\n1: end"])
def test_an_unfinished_game_is_reviewed_as_far_as_it_goes(tmp_path, monkeypatch, turns):
    monkeypatch.chdir(tmp_path)
    Path("game.txt").write_text(f"players: 2\nname 0: <i>Ann\n{turns}", encoding="utf-16")
    result = CliRunner().invoke(main, ["review", "game.txt", "--html", "new/game.html"])
    assert (result.exit_code, "The game is unfinished" in result.stdout) == (0, True), result.output
    assert ("Round 1, seat 0 (<i>Ann), holding MMRC" in result.stdout) == ("MMRC" in turns)
    assert "<i>" not in Path("new/game.html").read_text(encoding="utf-8")


def test_a_game_with_a_house_rule_is_played_resumed_and_reviewed_with_its_plugin(sit):
    rules = ["house.catch_up=true", "start_ecus=[1, 4]", "rounds=2", "income_rounds=[2]", "market=true"]
    table = sit(plugins=["catch_up"], sets=rules, seed=1)
    assert len(table.state["hand"]) == 5
    table.send("act", "end")
    with pytest.raises(InputError, match="add --plugin catch_up"):
        sit(resume=True)
    table = sit(resume=True, plugins=["catch_up"])
    play_the_hints(table)
    assert CliRunner().invoke(main, ["replay", "games/001.txt"]).exit_code == 0
    assert "add --plugin catch_up" in CliRunner().invoke(main, ["review", "games/001.txt"]).stderr
    assert "after round 2" in CliRunner().invoke(main, ["review", "games/001.txt", "--plugin", "catch_up"]).stdout


def test_a_house_rule_that_rolls_dice_is_reviewed_and_named_as_a_limit(sit):
    Path("storm.py").write_text(
        "import chronosim\nclass Storm(chronosim.HouseRule):\n name = 'storm'\n"
        " def after_action(self, table, action):\n"
        "  if action.verb == 'build': table.pay(table.seat, table.rng.choice([-9, 2]))\n"
        "  if action.verb == 'build' and table.rng.random() < 0.2: table.draw(1)",
        encoding="utf-8",
    )
    table = sit(plugins=["storm.py"], sets=["house.storm=true", "rounds=1", "income_rounds=[1]"], seed=1)
    play_the_hints(table)
    assert table.sitting.replay().moments[-1].game.throws > 0
    assert mistakes_in(table.sitting.replay().moments, [0]) == []
    status, page = table.request("/review")
    assert (status, "not what they will do" in page, "further off under other rules" in page) == (200, True, True)


def test_a_mistake_after_the_last_card_says_that_the_hand_is_empty():
    faith = [tile("faith", "city", "m6"), tile("faith", "chapel", "p8", 0)]
    record = parse_record(starting(["", "CCCC"], faith, "0: end", round=7))
    assert "holding no cards:" in mistake_text(mistakes_in(Replay(record, "game").moments, [0])[0], "Ann")
