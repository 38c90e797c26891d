"""Show or review one game, from a record or from a run's folder."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from chronosim.engine import Record, parse_record
from chronosim.inputs import InputError, Plugin, find_file, located, read_plugin, read_text
from chronosim.outputs import check_file, write_file
from chronosim.report import Replay, replay_game, replay_page, replay_text
from chronosim.rules import from_data, to_data
from chronosim.runs import Run

WIDE_ENOUGH = 200  # for three boards of any size, when the text goes to a file or a pipe
REPLAY_MARK = b'<script id="game" type="application/json">'  # every page of a replay or a review has this
REVIEW_MARK = b'<section id="review"'


def show_game(source: Path, game: int | None, plugins: Sequence[str], html: Path | None, review: bool) -> str:
    """The replay or the review as text. With `html` it is written as a page, and a replay is then not printed."""
    found = read_plugins(plugins)
    record, title = _game_in(source, game, found)
    with located(source):
        replay = Replay(with_live_house_rules(record, found) if review else record, title)
    if html:
        with located("--html"):
            _check_replaceable(html, review)
    if review:
        from chronosim.play import Review, review_lines, review_page

        judged = Review(replay)
        text = "\n".join(review_lines(judged))
        return f"{text}\n{_write(html, review_page(judged))}" if html else text
    if html:
        return _write(html, replay_page(replay))
    return replay_text(replay, shutil.get_terminal_size(fallback=(WIDE_ENOUGH, 0)).columns)


def _write(path: Path, page: str) -> str:
    write_file(path, page)
    return f"Wrote {path}"


def _game_in(source: Path, game: int | None, plugins: Sequence[Plugin]) -> tuple[Record, str]:
    """The record and the title of a run's game, or of the game in a file."""
    if game is not None:
        if source.is_file():
            raise InputError(f"{source} is a file, and a record holds one game, so leave out the number {game}")
        logged = replay_game(Run(source), game)
        return logged.record, logged.title
    if source.is_dir():
        raise InputError(f"{source} is a folder. For a game of a run, give its number too, as in: {source} 0")
    return read_record_file(find_file(source, Path(), "record"), plugins), source.name


def _check_replaceable(path: Path, reviewing: bool) -> None:
    """A page may replace an earlier replay, and a review may replace a review. Any other file is the user's."""
    check_file(path)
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
