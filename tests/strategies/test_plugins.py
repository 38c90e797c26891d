import multiprocessing
import sys
import textwrap
import traceback
from concurrent.futures import ProcessPoolExecutor

import polars as pl
import pytest
from click.testing import CliRunner

from chronosim import InputError, open_run
from chronosim.bots.players import BUILT_IN
from chronosim.cli.main import main
from chronosim.inputs import Plugin, read_plugin
from chronosim.studies import registry_for

HEAD = "import chronosim\n"
PASSER = """
class Passer(chronosim.Strategy):
    name = "passer"
    def choose(self, view):
        return "end"
"""
TYPED = '''
from __future__ import annotations
import dataclasses
from typing import Annotated, ClassVar, Literal
import pydantic
import chronosim

class Base(chronosim.Strategy):
    depth: int = 1
    table: ClassVar[dict] = {}
    _private: int = 0
    def choose(self, view):
        return 1 // 0

class Mine(Base):
    """Plays it safe.

    And more."""
    name = "Mine"
    def __init__(self, caution: int = 1, rate: float = 0.5, bold: bool = False, label: str = "",
                 era: Literal["might", "faith"] = "might", limit: int | None = 3, order: list[int] = [],
                 share: Annotated[float, pydantic.Field(le=1)] = 0, bare=2):
        if caution < 0:
            raise ValueError("caution cannot be negative")
        self.got = {**locals(), "depth": self.depth}

class Heir(Mine):
    name = "heir"
    def __init__(self, wealth: int, **options):
        super().__init__(**options)

@dataclasses.dataclass
class Record(Base):
    name = "record"
    size: int = 2
'''


@pytest.fixture(autouse=True)
def own_import_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.fixture
def write(tmp_path):
    def write(source, name="mine.py", encoding="utf-8"):
        (tmp_path / name).write_text(textwrap.dedent(source), encoding=encoding)
        return tmp_path / name

    return write


@pytest.fixture
def typed(write):
    return registry_for([read_plugin(write(TYPED))])


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("caution=2", 2),
        ("rate=2", 2.0),
        ("rate=.25", 0.25),
        ("bold=True", True),
        ("label=12", "12"),
        ('label="a,b:c"', "a,b:c"),
        ("era=Faith", "faith"),
        ("limit=none", None),
        ("order=[2,1]", [2, 1]),
        ("bare=7", 7),
        ("depth=4", 4),
    ],
)
def test_options_take_their_annotated_types(typed, option, value):
    got = typed.factory(f"mine:{option}")().got[option.partition("=")[0]]
    assert (got, type(got)) == (value, type(value))


def test_each_instance_starts_afresh(typed):
    factory = typed.factory("mine:order=[1],depth=5")
    factory().got["order"].append(2)
    assert factory().got["order"] == [1]
    assert typed.factory("mine")().depth == 1


def test_inherited_and_dataclass_options(typed):
    assert typed.check(" HEIR: Wealth=1, caution = 3") == "heir:wealth=1,caution=3"
    assert typed.factory("heir:wealth=1,caution=3")().got["caution"] == 3
    assert typed.factory("record:size=5")().size == 5


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("mien", 'unknown strategy "mien"; did you mean "Mine"?'),
        ("zzz", "add your own with --plugin"),
        ("mine:cation=2", 'unknown option "cation"; did you mean "caution"?'),
        ("mine:table=1", 'unknown option "table"'),
        ("random:depth=2", 'unknown option "depth"'),
        ("mine:caution", "the option caution needs a value"),
        ("mine:caution=1,caution=2", "given twice"),
        ("mine:caution=high", 'caution cannot be "high": it should be a valid integer'),
        ("mine:caution=1.5", "caution cannot be 1.5"),
        ("mine:caution=true", "caution cannot be true"),
        ("mine:bare=x", "it should be a valid integer"),
        ("mine:rate=nan", "finite"),
        ("mine:bold=2", "it should be a valid boolean"),
        ("mine:era=reason", "'might' or 'faith'"),
        ("mine:share=2", "less than or equal to 1"),
        ("heir", "the option wealth has no default"),
        ("mine:caution=-1", 'line 24: raise ValueError("caution cannot be negative")'),
    ],
)
def test_a_bad_spec_is_named(typed, spec, message):
    with pytest.raises(InputError) as caught:
        typed.check(spec)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("source", "messages"),
    [
        (HEAD + "class Mine(chronosim.Strategy)\n", ["SyntaxError", "line 2: class Mine(chronosim.Strategy)"]),
        (HEAD + "import no_such_library\n", ["ModuleNotFoundError", "line 2: import no_such_library"]),
        ("def f():\n    return 1 / 0\nf()\n", ["ZeroDivisionError", "line 3: f()", "line 2: return 1 / 0"]),
        ("import json\njson.loads('')\n", ["JSONDecodeError", "line 2: json.loads('')"]),
        ("import sys\nsys.exit(0)\n", ["SystemExit", "line 2: sys.exit(0)"]),
        (HEAD, ["defines no strategy"]),
        (HEAD + PASSER.replace('name = "passer"', "pass"), ['Passer needs a name of its own, such as name = "passer"']),
        (HEAD + PASSER.replace("choose", "decide"), ["Passer has no choose(self, view) method"]),
        (HEAD + PASSER.replace('"passer"', '"Random"'), ['duplicate strategy name "Random"', "built in"]),
        (HEAD + PASSER + PASSER.replace("Passer", "Other"), ['duplicate strategy name "passer"', "Passer", "Other"]),
    ],
)
def test_a_bad_plugin_is_exit_2_before_any_game(write, tmp_path, source, messages):
    path = write(source)
    result = CliRunner().invoke(main, ["run", "--plugin", str(path), "--out", str(tmp_path / "run")])
    assert result.exit_code == 2
    assert [message for message in [str(path), *messages] if message not in result.stderr] == []
    assert not (tmp_path / "run").exists()


@pytest.mark.skipif(sys.version_info < (3, 14), reason="before 3.14 such a file cannot be imported at all")
def test_an_annotation_may_name_what_only_a_type_checker_imports(write):
    options = (
        "    tree: Tree | None = None\n    def __init__(self, root: Tree = None, depth: int = 1): self.depth = depth\n"
    )
    assert registry_for([read_plugin(write(HEAD + PASSER + options))]).factory("passer:depth=2")().depth == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_plugin_in_any_encoding_and_of_any_file_name(write, encoding):
    path = write(HEAD + PASSER.replace('"passer"', '"écuyer"'), "random (copy).py", encoding)
    assert registry_for([read_plugin(path)]).check("ÉCUYER") == "écuyer"


def test_a_plugin_may_import_its_neighbour_and_shadows_nothing(write):
    write("WORD = 'end'", "passers_words.py")
    path = write(HEAD + "import random, passers_words\n" + PASSER.replace('"end"', "passers_words.WORD"), "random.py")
    assert registry_for([read_plugin(path)]).factory("passer")().choose(None) == "end"
    assert hasattr(sys.modules["random"], "Random")


def traceback_in_a_worker(plugin):
    try:
        registry_for([plugin]).factory("mine")().choose(None)
    except ZeroDivisionError:
        return traceback.format_exc()


def test_a_spawned_worker_needs_only_the_bytes(write):
    path = write(TYPED)
    plugin = read_plugin(path)
    path.unlink()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        text = pool.submit(traceback_in_a_worker, plugin).result(timeout=60)
    assert f'"{path}", line 13, in choose\n    return 1 // 0' in text


def test_a_plugin_read_again_must_be_unchanged(write):
    path = write(HEAD + PASSER + "# as first written")
    remembered = Plugin(str(path), read_plugin(path).sha256)
    write(HEAD + PASSER)
    with pytest.raises(InputError, match="has changed"):
        registry_for([remembered])


@pytest.fixture
def installed(write, tmp_path):
    """A distribution with one good entry point and one that cannot be imported."""
    write(HEAD + PASSER, "khronos_bots.py")
    (tmp_path / "khronos_bots-1.0.dist-info").mkdir()
    write("Metadata-Version: 2.1\nName: khronos-bots\nVersion: 1.0\n", "khronos_bots-1.0.dist-info/METADATA")
    points = "[chronosim.strategies]\npasser = khronos_bots:Passer\nlost = khronos_lost:Lost\n"
    write(points, "khronos_bots-1.0.dist-info/entry_points.txt")
    sys.path.append(str(tmp_path))


def test_a_broken_entry_point_stops_only_those_who_ask_for_it(installed):
    assert registry_for().check("passer") == "passer"
    with pytest.raises(InputError, match="entry point lost = khronos_lost:Lost: failed to import"):
        registry_for().check("lost")


def test_an_entry_point_and_a_file_may_not_share_a_name(installed, write):
    with pytest.raises(InputError, match='duplicate strategy name "passer"'):
        registry_for([read_plugin(write(HEAD + PASSER))]).check("random")


def test_a_flag_a_study_and_an_entry_point_all_play_in_workers(installed, write, tmp_path):
    traveller = PASSER.replace('"passer"', '"traveller"\n    to: str = "faith"').replace(
        '"end"', 'f"travel might {self.to}" if view.ecus[view.seat] == 4 else "end"'
    )
    study = write('plugins = ["thrifty"]\nstrategies = ["thrifty", "passer", "traveller:to=reason"]', "study.toml")
    flags = ["--plugin", str(write(HEAD + traveller)), "--players", "3", "--games", "3", "--workers", "1"]
    result = CliRunner().invoke(main, ["run", str(study), *flags, "--no-report", "--out", str(tmp_path / "run")])
    assert result.exit_code == 0, result.output
    run = open_run(tmp_path / "run")
    played = run.actions.join(run.results, on=["game", "seat"]).group_by("strategy").agg(pl.col("action")).collect()
    actions = {strategy: set(actions) for strategy, actions in played.iter_rows()}
    assert actions["passer"] == {"end"}
    assert actions["traveller:to=reason"] == {"end", "travel might reason"}
    assert any(action.startswith("build") for action in actions["thrifty"])


def test_the_strategies_command_lists_everything_with_its_options(installed, write):
    result = CliRunner().invoke(main, ["strategies", "--plugin", str(write(TYPED))])
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert result.exit_code == 0
    assert "warning: entry point lost" in result.stderr
    assert {f"{each.name} {each.__doc__.splitlines()[0]}" for each in BUILT_IN} < set(lines)
    assert {
        "Mine Plays it safe.",
        "caution: int = 1",
        'era: "might" | "faith" = "might"',
        "limit: int | None = 3",
        "wealth: int (required)",
        "from entry point passer = khronos_bots:Passer",
    } < set(lines)
