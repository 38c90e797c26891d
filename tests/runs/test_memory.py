"""A game depends on its seed, rules and players alone, whatever a plugin keeps from an earlier game."""

import importlib

import pytest

import chronosim
from tests.runs.helpers import assert_same_rows, run

GIFT = """
import collections, functools, itertools, os, random, types
import chronosim, numpy
{top}

class Gift(chronosim.HouseRule):
    name = "{name}"
    KEPT = set()

    def before_turn(self, table, default=[]):
        {body}
        if first:
            table.pay(table.seat, 5)
"""
SEEN = "first = table.seat not in {0}; {0}.add(table.seat)"
COUNTED = "{0} += 1; first = {0} <= table.players"
# Each pays a seat on its first turn, and would do so only in a worker's first game.
PUT_BACK = {
    "a_set": ("paid = set()", SEEN.format("paid")),
    "a_global": ("turns = 0", "global turns; " + COUNTED.format("turns")),
    "a_new_global": ("", "first = f'seat{table.seat}' not in globals(); globals()[f'seat{table.seat}'] = 1"),
    "a_constant": ("", SEEN.format("self.KEPT")),
    "a_default": ("", "first = table.seat not in default; default.append(table.seat)"),
    "a_class": ("class Books: turns = 0", COUNTED.format("Books.turns")),
    "an_object": ("class Books: turns = 0\nbooks = [Books()]", COUNTED.format("books[0].turns")),
    "a_namespace": ("books = types.SimpleNamespace(turns=0)", COUNTED.format("books.turns")),
    "a_counter": ("books = ({'all': collections.Counter(turns=0)},)", COUNTED.format("books[0]['all']['turns']")),
    "an_array": ("turns = numpy.zeros(1)", COUNTED.format("turns[0]")),
    "a_read_only": ("ON = chronosim.load_rules().house; paid = set()", SEEN.format("paid")),
    "a_closure": ("get = (lambda paid: lambda: paid)(set())", SEEN.format("get()")),
    "a_helper": ("import books", SEEN.format("books.paid")),
    "a_late_helper": ("", "import books; " + SEEN.format("books.paid")),
    "the_environment": ("", "first = f'P{table.seat}' not in os.environ; os.environ[f'P{table.seat}'] = '1'"),
}


def gifts(folder, kinds):
    (folder / "books.py").write_text("paid = set()", encoding="utf-8")
    flags = ["--strategy", "random", "--players", 2, "--set", "rounds=2", "--set", "income_rounds=[2]"]
    for name, (top, body) in kinds.items():
        (folder / f"{name}.py").write_text(GIFT.format(name=name, top=top, body=body), encoding="utf-8")
        flags += ["--plugin", folder / f"{name}.py", "--set", f"house.{name}=true"]
    return flags


def paid(folder):
    return set(chronosim.open_run(folder).results.collect()["house_ecus"])


def test_whatever_a_plugin_keeps_in_its_variables_is_put_back(tmp_path):
    run(tmp_path / "run", *gifts(tmp_path, PUT_BACK), "--games", 4)
    assert paid(tmp_path / "run") == {5 * len(PUT_BACK)}


def test_a_large_file_is_loaded_once(tmp_path):
    load = "def load():\n    with open(__file__ + '.loads', 'a') as f: f.write('x')\n    return list(range(10**5))\n"
    first = "first = table.round == 1"
    kinds = {
        "at_import": (f"{load}TABLE = load()", first),
        "cached": (f"@functools.cache\n{load}", f"load(); {first}"),
        "when_needed": (f"{load}TABLE = None", f"global TABLE; TABLE = TABLE or load(); {first}"),
        "kept_open": (f"{load}LOG = None", f"global LOG; LOG = LOG or (load() and open(__file__)); {first}"),
    }
    run(tmp_path / "run", *gifts(tmp_path, kinds), "--games", 5)
    loads = {name: len((tmp_path / f"{name}.py.loads").read_bytes()) for name in kinds}
    assert loads == dict.fromkeys(kinds, 1) | {"at_import": 2}  # the command itself imports a plugin too
    assert paid(tmp_path / "run") == {20}


@pytest.mark.parametrize(
    "kind",
    [
        ("turns = itertools.count()", "first = next(turns) < 2"),
        ("", "mark = f'{__file__}{table.seat}'; first = not os.path.exists(mark); open(mark, 'w').close()"),
    ],
    ids=["an iterator", "a file"],
)
def test_what_cannot_be_put_back_stops_the_run_and_names_the_plugin(tmp_path, kind):
    message = run(tmp_path / "run", *gifts(tmp_path, {"gift": kind}), "--games", 4, code=3).stderr
    assert 'the house rule "gift" keeps something from one game to the next' in message
    assert "--resume" not in message
    assert paid(tmp_path / "run") == set()


def test_a_plugins_own_generators_differ_between_games_and_repeat_between_runs(tmp_path):
    top = "dice, more = random.Random(1), numpy.random.default_rng()"
    flags = gifts(tmp_path, {"dice": (top, "first = dice.random() < 0.8 and more.random() < 0.8")})
    run(tmp_path / "whole", *flags, "--games", 12)
    run(tmp_path / "halves", *flags, "--games", 5)
    run(tmp_path / "halves", "--resume", "--games", 12)
    assert_same_rows(tmp_path / "halves", tmp_path / "whole")
    assert paid(tmp_path / "whole") == {0, 5, 10}


def test_a_class_of_the_program_plays_the_settings_of_the_moment_and_forgets_too(tmp_path, monkeypatch):
    for name in ("early_settings", "late_settings"):
        (tmp_path / f"{name}.py").write_text("ECUS = 0", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    early, late = map(importlib.import_module, ("early_settings", "late_settings"))
    seen = set()

    class Grant(chronosim.HouseRule):
        name = "grant"

        def before_turn(self, table):
            import late_settings

            if table.seat not in seen:
                seen.add(table.seat)
                table.pay(table.seat, early.ECUS + late_settings.ECUS)

    early.ECUS, late.ECUS = 3, 4
    study = chronosim.load_study(
        None, players=2, games=3, strategies="random", plugins=Grant, set={"house.grant": True}
    )
    chronosim.run_study(study, tmp_path / "run", workers=1, report=False, quiet=True)
    assert paid(tmp_path / "run") == {7}
