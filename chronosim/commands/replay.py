"""Show one game, from a record or from a run's folder."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from chronosim.engine import Record, parse_record
from chronosim.inputs import InputError, Plugin, find_file, located, read_plugin, read_text
from chronosim.outputs import check_file, write_file
from chronosim.report import Replay, replay_game, replay_of, replay_page, replay_text
from chronosim.rules import from_data, to_data
from chronosim.runs import open_run
from chronosim.studies import shell_line

WIDE_ENOUGH = 200  # for three boards of any size, when the text goes to a file or a pipe
REPLAY_MARK = b'<script id="game" type="application/json">'  # every page of a replay or a review has this
REVIEW_MARK = b'<section id="review"'


def show_replay(source: Path, game: int | None, plugins: Sequence[str], html: Path | None) -> str:
    """The game as text, or with `html` a line that says where its page is."""
    replay = open_replay(source, game, plugins, html)
    width = shutil.get_terminal_size(fallback=(WIDE_ENOUGH, 0)).columns
    return write_page(html, replay_page(replay)) if html else replay_text(replay, width)


def open_replay(
    source: Path, game: int | None, plugins: Sequence[str], html: Path | None, *, live: bool = False
) -> Replay:
    """With `live`, as for a review, house rules are played and not read. It also checks that `html` may be written."""
    if source.is_dir() and game is None:
        raise InputError(f"{source} is a folder. For a game of a run, give its number too, as in: {source} 0")
    if source.is_file() and game is not None:
        raise InputError(f"{source} is a file, and a record holds one game, so leave out the number {game}")
    found = read_plugins(plugins)
    if game is None:
        source = find_file(source, Path(), "record")
        record, title = read_record_file(source, found), source.name
    else:
        logged = replay_game(open_run(source), game)
        record, title = logged.record, logged.title
    with located(source):
        replay = replay_of(with_live_house_rules(record, found) if live else record, title)
    if html:
        with located("--html"):
            check_file(html)
            _refuse_to_lose(html, reviewing=live)
    return replay


def _refuse_to_lose(path: Path, reviewing: bool) -> None:
    """A page may replace an earlier replay, and a review may replace a review. Any other file is the user's."""
    old = path.read_bytes() if path.is_file() else b""
    if old and (REPLAY_MARK not in old or (REVIEW_MARK in old and not reviewing)):
        raise InputError(f"{path} exists already, and is not an earlier page of this command. Give another path.")


def with_live_house_rules(record: Record, plugins: Sequence[Plugin]) -> Record:
    return replace(record, rules=from_data(to_data(record.rules), plugins), scripted=False)


def read_record_file(path: Path, plugins: Sequence[Plugin]) -> Record:
    text = read_text(path)
    with located(path):
        return parse_record(text, path.parent, plugins)


def read_plugins(names: Sequence[str]) -> list[Plugin]:
    with located("--plugin"):
        return list(dict.fromkeys(map(read_plugin, names)))


def command_line(plugins: Sequence[str], *words: str) -> str:
    """A command for the user to copy, with the plugins that the game needs."""
    return shell_line(["chronosim", *words, *(word for plugin in plugins for word in ("--plugin", plugin))])


def write_page(path: Path, page: str) -> str:
    write_file(path, page)
    return f"Wrote {path}"
