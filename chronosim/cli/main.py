"""The `chronosim` command: it lists the subcommands, and turns errors into messages and exit codes."""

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
from chronosim.cli import listings, pages, results, studies

COMMANDS = [
    studies.run,
    results.report,
    results.compare,
    results.import_games,
    results.replay,
    pages.play,
    results.review,
    pages.paint_map,
    listings.rules,
    listings.strategies,
    studies.check,
    studies.tune,
    studies.train,
]
BAD_INPUT = 2
RUN_FAILED = 3
INTERRUPTED = 130
PIPE_CLOSED = 141  # as a shell reports SIGPIPE


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in our order, not the alphabet's

    def invoke(self, ctx: click.Context) -> Any:
        _load_libraries()
        from chronosim.inputs import InputError
        from chronosim.runs import RunError

        _print_any_name()
        try:
            return super().invoke(ctx)
        except InputError as error:
            message, code = f"error: {error}", BAD_INPUT
        except KeyboardInterrupt as interrupt:
            message, code = str(interrupt) or "interrupted", INTERRUPTED
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # lest the last flush fail too
            ctx.exit(PIPE_CLOSED)
        except RunError as error:
            message, code = f"error: {error}", RUN_FAILED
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
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # on a busy machine, its threads mostly wait for each other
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
    "chronosim",
    cls=Commands,
    commands=COMMANDS,
    context_settings={
        "help_option_names": ["-h", "--help"],
        "max_content_width": 110,
        "token_normalize_func": str.lower,
    },
)
@click.version_option(chronosim.__version__, message="chronosim %(version)s")
def main() -> None:
    """Find out what a rule change does to the board game Khronos, from thousands of simulated games.

    Start with: chronosim run surcharges

    Exit codes: 0 done, 1 a check failed, 2 bad input, 3 games failed or data is damaged, 130 interrupted.
    """
