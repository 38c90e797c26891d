"""The `chronosim` command: finds each subcommand, and turns errors into messages and exit codes."""

import contextlib
import gc
import io
import os
import sys
import traceback
from functools import cache
from importlib import import_module
from typing import Any

import click

import chronosim

COMMANDS = (
    "run",
    "report",
    "compare",
    "import",
    "replay",
    "play",
    "review",
    "map",
    "rules",
    "strategies",
    "check",
    "tune",
    "train",
)
BAD_INPUT = 2
RUN_FAILED = 3
INTERRUPTED = 130
PIPE_CLOSED = 141  # as a shell reports SIGPIPE


class Commands(click.Group):
    """Imports `cli/<name>.py` only when that command is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name.lower() not in COMMANDS:
            return None
        command: click.Command = import_module(f"chronosim.cli.{cmd_name.lower()}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = args[0].lower()
        if name not in COMMANDS and not name.startswith("-") and not ctx.resilient_parsing:
            from chronosim.inputs import near_match, quote

            ctx.fail(f"unknown command {quote(args[0])}{near_match(name, COMMANDS)}")
        _, command, rest = super().resolve_command(ctx, args)
        return name, command, rest

    def invoke(self, ctx: click.Context) -> Any:
        _load_libraries()
        from chronosim.inputs import InputError
        from chronosim.runs import RunError

        _print_any_name()
        try:
            return super().invoke(ctx)
        except InputError as error:
            message, code = f"error: {error}", BAD_INPUT
        except RunError as error:
            message, code = f"error: {error}", RUN_FAILED
        except KeyboardInterrupt as interrupt:
            message, code = str(interrupt) or "interrupted", INTERRUPTED
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # lest the last flush fail too
            ctx.exit(PIPE_CLOSED)
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            message, code = f"error: {place}{error.strerror or error}", RUN_FAILED
        except (click.ClickException, click.exceptions.Exit):
            raise
        except Exception:  # Python's own exit code for this is 1, which here means that a check failed
            message, code = f"{traceback.format_exc()}error: chronosim itself failed, as shown above.", RUN_FAILED
        with contextlib.suppress(OSError):
            click.echo(message, err=True)
        ctx.exit(code)


@cache
def _load_libraries() -> None:
    """They leave no garbage, and searching them for some, as they load and at the exit, takes a third of their time."""
    gc.disable()
    import_module("chronosim.runs")
    gc.freeze()
    gc.enable()


def _print_any_name() -> None:
    """Keep an accent in a name from crashing a terminal or a pipe that cannot encode it."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and stream.errors in ("strict", "surrogateescape"):
            stream.reconfigure(errors="backslashreplace")


@click.group(
    "chronosim", cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(chronosim.__version__, message="chronosim %(version)s")
def main() -> None:
    """Find out what a rule change does to the board game Khronos, from thousands of simulated games.

    Start with: chronosim run surcharges

    Exit codes: 0 done, 1 a check failed, 2 bad input, 3 games failed or data is damaged, 130 interrupted.
    """
