"""`import`: turn the records of games that people played into a run's folder."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from chronosim.commands.replay import read_plugins, read_record_file
from chronosim.commands.report import report_run
from chronosim.engine import Record, play_back
from chronosim.inputs import InputError, Plugin, find_file, located, read_text
from chronosim.metrics import with_metrics
from chronosim.rules import describe_differences
from chronosim.runs import TableGame, save_table_games
from chronosim.studies import BASELINE, Setting, Study, Variant

_LINE_OF_A_RECORD = re.compile(r"^\s*(players|(seat|player)?\s*\d[^:\n]*):", re.IGNORECASE | re.MULTILINE)


def import_records(sources: Sequence[Path], out: Path | None, plugins: Sequence[str]) -> Iterator[str]:
    """Write the folder and its report, or nothing if any record is bad. Yields what to tell the user."""
    if out and out.exists() and (out.is_file() or any(out.iterdir())):
        raise InputError(f"{out} is in use already. Give a new folder with --out, and import all the records again.")
    found = read_plugins(plugins)
    records, left_out = _read(sources, found)
    if left_out:
        yield "\n  ".join(["Left out:", *left_out]) + "\n"
    if not records:
        raise InputError("there is no finished game to import.")
    _refuse_mixed_rules(records)
    games = _with_one_spelling([TableGame(path.name, record) for path, record in records.items()])
    yield report_run(save_table_games(with_metrics(_study(games, found)), games, out))


def _read(sources: Sequence[Path], plugins: Sequence[Plugin]) -> tuple[dict[Path, Record], list[str]]:
    """The finished games, and a line for each file that is left out. Raises InputError with every bad record."""
    records: dict[Path, Record] = {}
    firsts: dict[object, Path] = {}
    left_out, errors = [], []
    for source in _files(sources):
        try:
            path = find_file(source, Path(), "record")
            if source not in sources and not _LINE_OF_A_RECORD.search(read_text(path)):  # such as a map
                left_out.append(f"{path} is not a record")
                continue
            record = read_record_file(path, plugins)
            with located(path):
                game = play_back(record)[-1].game
        except InputError as error:
            errors.append(str(error))
            continue
        moves = record.players, tuple(str(step.action) for step in game.steps())
        if record.position:
            left_out.append(f"{path} starts from a position, so it is not a whole game")
        elif not game.over:
            left_out.append(f"{path} is unfinished: it stops in round {game.round} of {record.rules.rounds}")
        elif moves in firsts:
            left_out.append(f"{path} is the same game as {firsts[moves]}")
        else:
            firsts[moves], records[path] = path, replace(record, effects=game.effects(), scripted=True)
    if errors:
        raise InputError("\n".join(["nothing was imported. Mend these records, and import again:", *errors]))
    return records, left_out


def _files(sources: Sequence[Path]) -> Iterator[Path]:
    for source in sources:
        if source.is_dir():
            yield from sorted(path for path in source.glob("[!.]*") if path.suffix.lower() == ".txt")
        else:
            yield source


def _refuse_mixed_rules(records: dict[Path, Record]) -> None:
    """An average over games with different rules would describe none of them."""
    first = next(iter(records))
    changes = {path: describe_differences(records[first].rules, record.rules) for path, record in records.items()}
    if others := [f"{path}: {'; '.join(own)}" for path, own in changes.items() if own]:
        raise InputError("\n  ".join([f"these have other rules than {first}. Import each set on its own.", *others]))


def _with_one_spelling(games: list[TableGame]) -> list[TableGame]:
    """Ann and ANN are one person."""
    spellings: dict[str, str] = {}
    for game in games:
        names = {seat: " ".join(name.split()) for seat, name in game.record.names.items() if name.strip()}
        game.record.names = {seat: spellings.setdefault(name.casefold(), name) for seat, name in names.items()}
    return games


def _study(games: Sequence[TableGame], plugins: Sequence[Plugin]) -> Study:
    """A study that describes the games, though nothing can play it."""
    return Study(
        name="playtests",
        players=tuple(sorted({game.record.players for game in games})),
        games=len(games),
        seed=0,
        variants=(Variant(BASELINE, {}, games[0].record.rules),),
        settings=(Setting("", None, tuple(dict.fromkeys(name for game in games for name in game.seats))),),
        plugins=tuple(plugins),
    )
