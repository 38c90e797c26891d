"""Reading a page of the manual, and doing what its blocks show.

A page's blocks run in order, in a folder of their own. A fence gives its language, and may then give a file's name:

    ```sh              each line is run; a comment that begins `exit N` expects that code
    ```toml FILE       is saved under that name, in any language; a .py file is also run, with its test_ functions
    ```toml            must be a study or a rules file
    ```python          is run, as a doctest if it has prompts
    ```sql             is run by DuckDB; json and yaml are parsed; text is output, and is left alone

Commands play few games, unless the line before their fence is `<!-- uncapped -->`, which a reader doesn't see.
"""

import contextlib
import doctest
import json
import os
import re
import runpy
import shlex
import socket
import subprocess
from pathlib import Path
from typing import NamedTuple

import duckdb
import psutil
import yaml

import chronosim
from chronosim.cli.main import main
from chronosim.studies import load_study
from tests.runs.helpers import gone, invoke, started, wait_for

ROOT = Path(__file__).parent.parent
MOST_GAMES = 8
SILENT = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


class Block(NamedTuple):
    line: int
    language: str
    file: str
    text: str
    uncapped: bool


def blocks(page):
    text = page.read_text(encoding="utf-8")
    return [
        Block(
            text.count("\n", 0, found.start()) + 1,
            found[2],
            found[3],
            re.sub(rf"(?m)^{found[1]}", "", found[4]),
            text.endswith("<!-- uncapped -->\n", 0, found.start()),
        )
        for found in re.finditer(r"^( *)```(\w*) ?(\S*)\n(.*?)^\1```$", text, re.MULTILINE | re.DOTALL)
    ]


def flags_of(command):
    return {flag: option for option in main.get_command(None, command).params for flag in option.opts}


def check_names(words):
    """For a command that is not run: what it names exists."""
    if "chronosim" in words and words[0] not in ("git", "cd"):
        command, *rest = [*words[words.index("chronosim") + 1 :], "--help"]
        if not command.startswith("-"):
            assert main.get_command(None, command), f"no command {command}"
            assert {word.partition("=")[0] for word in rest if word.startswith("--")} <= {*flags_of(command), "--help"}
    elif scripts := [word for word in words if word.startswith("scripts/") and word != "scripts/launch.py"]:
        source = (ROOT / scripts[0]).read_text(encoding="utf-8")
        assert [word for word in words if word.startswith("--") and word not in source] == []
    assert [
        word for word in words if word.startswith(("scripts/", "tests/", ".ci/")) and not (ROOT / word).exists()
    ] == []


class Reader(contextlib.ExitStack):
    """Follows one page in the current folder. What it starts in the background ends with the `with` block."""

    def __init__(self):
        super().__init__()
        self.names = {"__name__": "__main__"}
        self.ports = {}

    def follow(self, block):
        if block.file:
            Path(block.file).parent.mkdir(parents=True, exist_ok=True)
            Path(block.file).write_text(block.text, encoding="utf-8")
        assert block.language, "every fence needs a language"
        getattr(self, block.language)(block)

    def text(self, block):
        pass

    def json(self, block):
        json.loads(block.text)

    def yaml(self, block):
        yaml.safe_load(block.text)

    def sql(self, block):
        assert duckdb.execute(block.text).fetchall()

    def toml(self, block):
        file = Path(block.file or "example.toml")
        file.write_text(block.text, encoding="utf-8")
        try:
            load_study(file)
        except chronosim.InputError:
            chronosim.load_rules(file)

    def python(self, block):
        if block.file:
            names = runpy.run_path(block.file)
        elif ">>>" in block.text:
            example = doctest.DocTestParser().get_doctest(block.text, self.names, "the page", None, block.line)
            complaints = []
            doctest.DocTestRunner().run(example, out=complaints.append, clear_globs=False)
            self.names = example.globs
            assert not complaints, "".join(complaints)
            return
        else:
            known = set(self.names)
            exec(block.text, self.names)
            names = {name: value for name, value in self.names.items() if name not in known}
        for name, test in names.items():
            if name.startswith("test_"):
                test()

    def sh(self, block):
        for line in block.text.replace("\\\n", " ").splitlines():
            comment = line.partition(" # ")[2]
            words = [re.sub(r"\b878\d\b", self.free_port, word) for word in shlex.split(line, comments=True)]
            if words[:3] == ["python3", "scripts/launch.py", "chronosim"]:
                words = words[2:]
            match words:
                case ["chronosim", "play" | "map", *_] | ["dask", *_]:
                    self.serve(words)
                case ["chronosim", *rest]:
                    expected = re.match(r"exit (\d+)", comment)
                    invoke(*(rest if block.uncapped else capped(rest)), code=int(expected[1]) if expected else 0)
                case ["cd", folder] if Path(folder).is_dir():
                    os.chdir(folder)
                case ["cp" | "mkdir" | "mv" | "cat", *_]:
                    subprocess.run(words, check=True, capture_output=True)
                case ["python" | "python3", script, *_] if Path(script).is_file():
                    runpy.run_path(script, run_name="__main__")
                case ["python" | "python3" | "pip" | "pytest" | "git" | "cd" | ".ci/run", *_]:
                    check_names(words)
                case _:
                    assert not words, f"nothing here can run: {line}"

    def free_port(self, found):
        """In place of one of Dask's usual ports, where a reader's own cluster may be."""
        if found[0] not in self.ports:
            with socket.create_server(("127.0.0.1", 0)) as server:
                self.ports[found[0]] = str(server.getsockname()[1])
        return self.ports[found[0]]

    def serve(self, words):
        """Start a server, and see that it listens on the loopback address alone. Dask's stay for later lines."""
        program, *rest = words
        if program == "dask":
            assert all(rest[rest.index(flag) + 1].startswith("127.0.0.1") for flag in ("--host", "--dashboard-address"))
        with contextlib.ExitStack() as own:
            stack = self if program == "dask" else own
            process = stack.enter_context(started(*rest, module=program, env={"BROWSER": "true"}, **SILENT))

            def listening():
                assert not gone(process), "it ended"
                sockets = [each for one in (process, *process.children()) for each in one.net_connections()]
                return {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN}

            assert wait_for(listening) == {"127.0.0.1"}


def capped(words):
    """Few games on one worker. A resumed run keeps its games, unless the line extends it."""
    flags = flags_of(words[0]) if main.get_command(None, words[0]) else {}
    resumed = "--resume" in words
    more = ["--workers", "1"] if "--workers" in flags else []
    if "--games" in flags and ("--games" in words or not resumed):
        given = int(words[words.index("--games") + 1]) if "--games" in words else MOST_GAMES
        more += ["--games", str(min(given, MOST_GAMES * (1 + resumed)))]
    if "--budget" in words:
        more += ["--budget", str(4 * MOST_GAMES)]
    return [*words, *more]
