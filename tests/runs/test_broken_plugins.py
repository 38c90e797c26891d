import re
import subprocess

import pytest

import chronosim
from chronosim.studies.plan import deal_seed
from tests.runs.helpers import PATIENCE, PLUGIN, invoke, offered_command, posix_only, run, started


def fail(folder, fault, *flags):
    strategies = ("--strategy", "random", "--strategy", f"moody:fault={fault}")
    return run(folder, "--plugin", PLUGIN, *strategies, "--players", 2, "--games", 50, "--quiet", *flags, code=3).stderr


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("raise", ['raise ValueError("too many swords")', "in misbehave"]),
        ("illegal", ["illegal action", "rule 4.1"]),
        ("nothing", ["returned"]),
        ("exit", ["sys.exit(0)"]),
        ("interrupt", ["raise KeyboardInterrupt"]),
        pytest.param("vanish", ["exit code 0"], marks=posix_only),
        pytest.param("crash", ["crashed the interpreter (SIGSEGV)", "in misbehave"], marks=posix_only),
        pytest.param("kill", ["4 workers in a row", "SIGKILL"], marks=posix_only),
        pytest.param("spin", ["--timeout (2 s)", "in misbehave"], marks=posix_only),
    ],
)
def test_the_run_ends_and_names_the_strategy_the_game_and_the_seed(tmp_path, fault, said):
    message = fail(tmp_path, fault, *(["--timeout", 2] if fault == "spin" else []))
    for words in [f'strategy "moody:fault={fault}" in seat 1', "--one-game", *said]:
        assert words in message
    assert "worker.py" not in message
    game, seed = map(int, re.search(r"game (\d+) \(seed (\d+)", message).groups())
    assert seed == deal_seed(1, 2, game // 2)
    assert chronosim.open_run(tmp_path).results.collect()["game"].unique().sort().to_list() == list(range(game))


def test_the_offered_command_fails_alike_in_one_process_and_opens_the_debugger(tmp_path):
    (tmp_path / "tiny map.txt").write_text("..f.H\n.m~..\n.....\n", encoding="utf-8")
    message = fail(tmp_path / "run", "raise", "--set", f"map={tmp_path / 'tiny map.txt'}", "--set", "start_ecus=[1,9]")
    words = offered_command(message)
    (tmp_path / "tiny map.txt").unlink()
    again = invoke(*words, code=3).stderr
    assert again[again.index("Traceback") :] in message

    with started(*words, "--pdb", stdin=subprocess.PIPE) as process:
        out, _ = process.communicate("up\np view.rules.map.rows, view.rules.at(2)['start_ecus']\nquit\n", PATIENCE)
    assert "(('..f.H', '.m~..', '.....'), (1, 9))" in out


def test_one_game_is_the_game_of_the_run(unbroken):
    seats = chronosim.open_run(unbroken).results.filter(variant="cost.travel=2", players=3, deal=4).collect()
    flags = ("--plugin", PLUGIN, "--strategy", "moody", "--players", 3, "--set", "cost.travel=2")
    text = invoke("run", "--one-game", seats["seed"][0], *flags).stdout
    assert [int(ecus) for ecus in re.findall(r"(\d+) écus", text)] == seats["ecus"].to_list()


def test_the_timeout_is_for_a_game_and_not_for_a_chunk(tmp_path):
    flags = ("--plugin", PLUGIN, "--strategy", "moody", "--players", 2, "--games", 20, "--timeout", 1.2)
    run(tmp_path, *flags, env={"MOODY_SLEEP": "0.08"})
    assert chronosim.open_run(tmp_path).results.collect().height == 40
