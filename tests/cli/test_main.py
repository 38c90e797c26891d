import os
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

import chronosim
from chronosim.cli.main import main
from chronosim.runs.errors import RunError


def test_help_lists_every_command_and_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "chronosim", "--help"], capture_output=True, text=True, check=True
    )
    assert [name for name in main.commands if f"\n  {name} " not in done.stdout] == []
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert imported & {"polars", "numpy", "pydantic", "matplotlib", "jinja2", "chronosim.engine.game"} == set()


def test_version():
    assert CliRunner().invoke(main, ["--version"]).stdout == f"chronosim {chronosim.__version__}\n"


@pytest.mark.parametrize(
    ("error", "code", "message"),
    [
        (chronosim.InputError("a bad key"), 2, "error: a bad key\n"),
        (RunError("a damaged part"), 3, "error: a damaged part\n"),
        (OSError(28, "No space left on device", "a.parquet"), 3, "error: a.parquet: No space left on device\n"),
        (KeyboardInterrupt(), 130, "interrupted\n"),
        (KeyboardInterrupt("resume like this"), 130, "resume like this\n"),
    ],
)
def test_errors_become_a_message_and_an_exit_code(monkeypatch, error, code, message):
    def fail():
        raise error

    monkeypatch.setitem(main.commands, "strategies", click.command("strategies")(fail))
    result = CliRunner().invoke(main, ["strategies"])
    assert (result.exit_code, result.stdout, result.stderr) == (code, "", message)


def test_a_fault_of_our_own_is_not_a_failed_check(monkeypatch):
    monkeypatch.setitem(main.commands, "strategies", click.command("strategies")(lambda: 1 / 0))
    result = CliRunner().invoke(main, ["strategies"])
    assert result.exit_code == 3
    assert "ZeroDivisionError" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rnu"], "Did you mean 'run'?"),
        (["run", "--gmaes", "3"], "--games"),
        (["run", "--games", "many"], "--games"),
        (["run", "--workers", "0"], "--workers"),
        (["run", "--timeout", "nan"], "--timeout"),
        (["run", "--set", "surcharge.forrest=0"], 'did you mean "surcharge.forest"?'),
    ],
)
def test_a_bad_command_line_is_exit_2(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 2
    assert message in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_name_that_the_terminal_cannot_show_is_no_crash(tmp_path):
    plugin = tmp_path / "mine.py"
    source = "import chronosim\nclass Mine(chronosim.Strategy):\n name = '\u57ce'\n def choose(self, view): ..."
    plugin.write_text(source, encoding="utf-8")
    command = [sys.executable, "-m", "chronosim", "strategies", "--plugin", plugin]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, check=True)
    assert b"\\u57ce" in done.stdout
