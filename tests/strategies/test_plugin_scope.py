"""A plugin's imports, folder, defaults and chance never reach another plugin or the program."""

import copy
import io
import os
import pickle
import random
import shutil
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import chronosim
from chronosim import InputError, load_rules, load_study
from chronosim.inputs import Plugin, read_plugin
from chronosim.studies import Study, player_flags, registry_for


def bot(name, choose="return 'end'", top="", body=""):
    return (
        f"import chronosim\n{top}\nclass Bot(chronosim.Strategy):\n    name = {name!r}\n    {body}\n"
        f"    def choose(self, view):\n        {choose}\n"
    )


@pytest.fixture
def write(tmp_path):
    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(textwrap.dedent(text), encoding="utf-8")
        return tmp_path / next(iter(files))

    return write


def choices(paths, *specs):
    registry = registry_for(map(read_plugin, paths))
    return [registry.factory(spec)().choose(None) for spec in specs]


IMPORTS = {
    "at the top": ("import util", "return util.WORD"),
    "in a game": ("", "from util import WORD; return WORD"),
    "by name": ("import importlib", "return importlib.import_module('util').WORD"),
    "by a name worked out": ("", "return __import__('ut' + 'il').WORD"),
    "through a pickle": ("import pickle", r"return pickle.loads(b'cutil\nWORD\n.')"),
    "through another helper": ("import middle", "return middle.word()"),
    "in a circle": ("import first", "return first.second.first.util.WORD"),
    "from a folder": ("", "from tools.deep import WORD; return WORD"),
    "from its own path": ("import sys; sys.path.insert(0, __file__[:-6] + 'tools')", "import deep; return deep.WORD"),
    "from a path set in a game": (
        "import sys",
        "sys.path.append(__file__[:-6] + 'tools'); import deep; return deep.WORD",
    ),
    "from its own current folder": ("import os; os.chdir(__file__[:-6])", "return open('util.py').read()[8:10]"),
}


@pytest.mark.parametrize(("top", "choose"), IMPORTS.values(), ids=IMPORTS)
def test_each_plugin_has_its_own_helpers(write, top, choose):
    middle = "def word():\n    import util\n    return util.WORD"
    paths = []
    for name in ("v1", "v2"):
        word = f"WORD = {name!r}"
        files = {"bot.py": bot(name, choose, top), "util.py": word, "tools/deep.py": word, "middle.py": middle}
        files |= {"first.py": "import second, util", "second.py": "import first"}
        paths.append(write({f"{name}/{file}": text for file, text in files.items()}))
    before = sys.path[:], Path.cwd()
    assert choices(paths, "v1", "v2", "v1", "v2") == ["v1", "v2", "v1", "v2"]
    assert (sys.path, Path.cwd()) == before
    assert not {"bot", "util", "middle", "tools", "deep"} & set(sys.modules)


SETTINGS = {
    "variable": ("os.environ.setdefault('STYLE', {!r})", "os.environ.get('STYLE')", ["bold", "shy"]),
    "warnings": ("warnings.simplefilter({!r})", "warnings.filters[0][0]", ["module", "once"]),
    "log level": ("logging.getLogger().setLevel({})", "logging.getLogger().level", [1, 2]),
    "log handlers": (
        "logging.root.addHandler(logging.Handler({}))",
        "sum(each.level for each in logging.root.handlers if each.level < 10)",
        [1, 2],
    ),
    "no logs": ("logging.disable({})", "logging.root.manager.disable", [40, 50]),
    "recursion": ("sys.setrecursionlimit({})", "sys.getrecursionlimit()", [5001, 5002]),
    "arithmetic": ("numpy.seterr(divide={!r})", "numpy.geterr()['divide']", ["raise", "ignore"]),
    "stdout": (
        "sys.stdout = io.TextIOWrapper(sys.stdout.buffer, {!r})",
        "sys.stdout.encoding",
        ["latin-1", "cp1252"],
    ),
}


@pytest.mark.parametrize("when", ["top", "body"])
@pytest.mark.parametrize(("change", "read", "values"), SETTINGS.values(), ids=SETTINGS)
def test_each_plugin_has_its_own_settings(write, monkeypatch, change, read, values, when):
    monkeypatch.setattr(sys, "stderr", io.TextIOWrapper(io.BytesIO(), "utf-8"))
    imports, program = "import io, logging, numpy, os, sys, warnings\n", {}
    exec(imports, program)
    before, paths = eval(read, program), []
    for name, value in zip("ab", values, strict=True):
        line = change.format(value)
        parts = {"top": imports + line} if when == "top" else {"top": imports, "body": f"def __init__(self): {line}"}
        paths.append(write({f"{name}.py": bot(name, f"return {read}", **parts)}))
    assert choices(paths, "a", "b") == values
    assert eval(read, program) == before
    assert not sys.stderr.closed


def test_a_plugin_cannot_take_over_ctrl_c_as_it_is_imported(write):
    before = signal.getsignal(signal.SIGINT)
    choices([write({"mine.py": bot("mine", top="import signal; signal.signal(signal.SIGINT, print)")})], "mine")
    assert signal.getsignal(signal.SIGINT) is before


def test_the_programs_own_module_is_neither_used_nor_replaced(write, monkeypatch):
    monkeypatch.setitem(sys.modules, "util", os)
    path = write({"bot.py": bot("mine", "import util; return util.WORD"), "util.py": "WORD = 'end'"})
    assert choices([path], "mine") == ["end"]
    assert sys.modules["util"] is os


def test_a_plugin_may_be_named_like_a_library_that_it_imports(write, tmp_path, monkeypatch):
    write({"elsewhere/openings.py": "WORD = 'end'"})
    monkeypatch.syspath_prepend(tmp_path / "elsewhere")
    assert choices([write({"openings.py": bot("mine", "return openings.WORD", "import openings")})], "mine") == ["end"]


TEAM = {
    "team/__init__.py": "from .bot import Bot",
    "team/bot.py": bot("team", "from team import helper; return pick() + helper.pick()", "from .helper import pick"),
    "team/helper.py": "def pick(): return 'a'",
    "front.py": "from team.bot import Bot",
}


@pytest.mark.parametrize("name", ["team", "team/", "team/__init__.py", "team/bot.py", "front.py"])
def test_a_package_loads_and_so_does_a_class_that_a_file_exports_again(write, tmp_path, name):
    write(TEAM)
    assert choices([f"{tmp_path}/{name}"], "team") == ["aa"]


def test_a_plugin_may_build_on_another_that_is_loaded_too(write):
    heir = "from elder import Bot\nclass Heir(Bot):\n    name = 'heir'"
    paths = [write({"heir.py": heir}), write({"elder.py": bot("elder")})]
    assert choices(paths, "heir", "elder") == choices(paths[:1], "heir", "elder") == ["end", "end"]


def test_helpers_travel_with_the_plugin_and_count_in_its_digest(write, tmp_path):
    path = write(TEAM).parent.parent / "front.py"
    write({"notes.py": "1"})
    plugin = read_plugin(path)
    write({"notes.py": "2"})
    assert not read_plugin(path).differs_from(plugin)
    write({"team/helper.py": "def pick(): return 'b'"})
    edited = read_plugin(path)
    assert edited.differs_from(Plugin.from_data(plugin.to_data()))
    assert edited.digest != plugin.digest
    assert not edited.differs_from(Plugin.from_data({"path": plugin.path, "sha256": plugin.sha256}))  # of version 0.1
    shutil.rmtree(tmp_path / "team")
    sent = pickle.loads(pickle.dumps([plugin, edited]))
    assert [registry_for([each]).factory("team")().choose(None) for each in sent] == ["aa", "bb"]


def test_an_import_prints_to_stderr_and_draws_the_same_everywhere(write, capsys):
    top = "import random; print('loading'); DRAWN = random.random(); random.seed(1)"
    paths = [write({f"{name}.py": bot(name, "return DRAWN", top)}) for name in ("one", "two")]
    state = random.getstate()
    assert len(set(choices(paths, "one", "two"))) == 1
    assert random.getstate() == state
    assert capsys.readouterr() == ("", "loading\n" * 2)


@pytest.mark.parametrize("how", ["", "slots=True", "frozen=True", "slots=True, frozen=True, kw_only=True"])
def test_a_dataclass_plays(write, how):
    source = f"""
        from __future__ import annotations
        import dataclasses, typing, chronosim
        if typing.TYPE_CHECKING:
            from nowhere import Tree
        @dataclasses.dataclass({how})
        class Mine(chronosim.Strategy):
            name: str = "mine"
            depth: int = 1
            tree: Tree | None = None
            seen: list[int] = dataclasses.field(default_factory=list)
            def choose(self, view):
                self.seen.append(self.depth)
                return self.seen
    """
    assert choices([write({"mine.py": source})], "mine", "mine", "mine:depth=2,seen=[0]") == [[1], [1], [0, 2]]


@pytest.mark.parametrize("body", ["seen = []", "seen: list = []", "def __init__(self, seen=[]): self.seen = seen"])
def test_a_mutable_default_is_new_for_each_game(write, body):
    path = write({"mine.py": bot("mine", "self.seen.append(1); return self.seen", body=body)})
    assert choices([path], "mine", "mine") == [[1], [1]]


def test_a_house_rule_with_its_own_classes_is_copied_and_pickled_whole(write):
    source = """
        import chronosim, books
        class Tax(chronosim.HouseRule):
            name = "tax"
            def __init__(self):
                self.book = books.Book()
            def after_turn(self, table):
                self.book.paid += 1
                return self.book.paid
    """
    path = write({"tax.py": source, "books.py": "class Book:\n    paid = 0"})
    rules = load_rules(None, {"house.tax": True}, plugins=path)
    (rule,) = rules.house_rules()
    rule.after_turn(None)
    assert [each.after_turn(None) for each in (copy.deepcopy(rule), pickle.loads(pickle.dumps(rule)), rule)] == [2] * 3
    pickled = pickle.dumps((rules, rule))
    path.unlink()
    script = "import pickle, sys; rules, rule = pickle.load(sys.stdin.buffer); "
    script += "print(rules.house_rules()[0].after_turn(None), rule.after_turn(None))"
    assert subprocess.run([sys.executable, "-c", script], input=pickled, capture_output=True).stdout.split() == [
        b"1",
        b"3",
    ]


def test_a_file_that_an_option_names_is_found_from_the_study_and_travels_with_it(write, tmp_path):
    reader = bot("reader", "return self.book.read_text()", body="book: chronosim.File | None = None")
    keys = 'plugins = ["reader.py"]\nstrategies = ["reader:book=moves.txt"]'
    path = write({"a/study.toml": keys, "a/reader.py": reader, "a/moves.txt": "end"})
    study = load_study(path)
    stored = Study.from_data(study.to_data())
    flags = player_flags(study.settings[0].strategies, study.plugins)
    assert flags == ["--strategy", f"reader:book={tmp_path / 'a/moves.txt'}", "--plugin", str(tmp_path / "a/reader.py")]
    write({"a/moves.txt": "travel might faith"})
    assert registry_for(study.plugins).factory("reader:book=moves.txt")().choose(None) == "end"
    assert [now.differs_from(was) for now, was in zip(load_study(path).plugins, stored.plugins, strict=True)] == [
        False,
        True,
    ]
    with pytest.raises(InputError, match=r"moves\.txt: has changed"):
        registry_for(stored.plugins).factory("reader:book=moves.txt")
    with pytest.raises(InputError, match=r'there is no file "moves\.txt"'):
        load_study(path, strategies="reader:book=moves.txt")


def test_a_plugin_may_wrap_a_built_in_player(write):
    body = "def __init__(self): self.inner = chronosim.strategy('planner:nodes=50')"
    player = chronosim.strategy("mine", plugins=write({"mine.py": bot("mine", "return self.inner.name", body=body)}))
    assert player.choose(None) == "planner"
