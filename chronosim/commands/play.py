"""Set up a table: a new game or a saved one, who sits where, and the server."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from os.path import getmtime
from pathlib import Path

from chronosim.commands.replay import read_plugins, read_record_file, with_live_house_rules
from chronosim.engine import Game, Record, record_of
from chronosim.inputs import InputError, Plugin, find_file, located
from chronosim.outputs import check_file
from chronosim.play import ADVISER, Sitting, TableServer
from chronosim.rules import Rules, describe_differences
from chronosim.studies import registry_for, shell_line, study_from_flags

FOLDER = Path("games")
ALONE = "you"  # the name of a lone person who gave none


@dataclass(frozen=True)
class TableFlags:
    players: int | None = None
    seats: Sequence[int] = ()
    names: Sequence[str] = ()
    strategies: Sequence[str] = ()
    plugins: Sequence[str] = ()
    rules: str | None = None
    sets: Sequence[str] = ()
    seed: int | None = None
    port: int = 0
    out: Path | None = None
    resume: bool = False


def open_table(flags: TableFlags) -> TableServer:
    """A server that is listening, with its game saved. No file is written if a flag is wrong."""
    plugins = read_plugins(flags.plugins)
    registry = registry_for(plugins)
    games = [path for path in FOLDER.glob("*.txt") if path.stem.isdecimal()]
    path = FOLDER / f"{max((int(path.stem) for path in games), default=0) + 1:03}.txt"
    seed = secrets.randbits(63) if flags.seed is None else flags.seed
    if flags.resume:
        if not (flags.out or games):
            raise InputError(f"--resume: there is no game in {FOLDER}/. Name its record with --out.")
        source = find_file(flags.out or max(games, key=getmtime), Path(), "record")
        record = _saved_game(source, flags, plugins)
        if not record.typed:  # what a person typed stays as it is
            path = source
        elif record.seed is None:
            record.seed = seed
    else:
        source, path = None, flags.out or path
        if path.exists() and not path.is_dir():
            raise InputError(f"--out: {path} exists already. Carry on with --resume, or give another path.")
        people = len(set(flags.seats)) or len(flags.names) or 1
        players = flags.players or max(2, people + len(flags.strategies), max(flags.seats, default=0) + 1)
        record = record_of(Game(_rules(flags, players), players, seed))
    _seat(record, flags)
    record.strategies = {seat: registry.check(spec) for seat, spec in record.strategies.items()}
    with located(source):
        sitting = Sitting(with_live_house_rules(record, plugins), path, registry)
    with located("--out"):
        check_file(path)
    plugin_flags = (word for plugin in flags.plugins for word in ("--plugin", plugin))
    carry_on = shell_line(["chronosim", "play", "--resume", "--out", str(path), *plugin_flags])
    server = TableServer(flags.port, sitting, carry_on)
    sitting.save(sitting.game)
    return server


def _rules(flags: TableFlags, players: int) -> Rules:
    return study_from_flags(players=players, plugins=flags.plugins, rules=flags.rules, sets=flags.sets).rules


def _saved_game(path: Path, flags: TableFlags, plugins: Sequence[Plugin]) -> Record:
    """The flags that began the game may be given again, but not changed."""
    record = read_record_file(path, plugins)
    given = {"players": (flags.players, record.players), "seed": (flags.seed, record.seed)}
    changes = [f"--{flag} {new} (was {old})" for flag, (new, old) in given.items() if new not in (None, old)]
    people = _people_in(record)
    if flags.seats and people and not record.typed and set(flags.seats) != set(people):
        changes.append(f"--seat (was {' and '.join(map(str, people))})")
    if flags.rules or flags.sets:
        changes += describe_differences(record.rules, _rules(flags, record.players))
    if changes:
        raise InputError(f"--resume: the game in {path} cannot change: {'; '.join(changes)}. Leave those flags out.")
    return record


def _people_in(record: Record) -> list[int]:
    """The seats that people have played so far."""
    if record.strategies:
        return [seat for seat in range(record.players) if seat not in record.strategies]
    return sorted(record.names)


def _seat(record: Record, flags: TableFlags) -> None:
    """People keep their seats and their names. A new name goes to a person who has none yet."""
    people = list(dict.fromkeys(flags.seats or _people_in(record) or range(len(flags.names)) or [0]))
    others = [seat for seat in range(record.players) if seat not in people]
    if absent := set(people) - set(range(record.players)):
        raise InputError(
            f"--seat: there is no seat {min(absent)}; {record.players} players sit in 0 to {record.players - 1}"
        )
    names = {seat: record.names.get(seat, "" if people[1:] else ALONE) for seat in people}
    unnamed = [seat for seat in people if names[seat] in ("", ALONE)]
    newcomers = [name for name in flags.names if name not in names.values()]
    for flag, given, free in ("--name", newcomers, unnamed), ("--strategy", flags.strategies, others):
        if len(given) > len(free):
            raise InputError(f"{flag} {given[-1]}: every seat is taken. Leave the flag out.")
    record.names = names | dict(zip(unnamed, newcomers, strict=False))
    specs = cycle(flags.strategies or [None])
    record.strategies = {seat: next(specs) or record.strategies.get(seat, ADVISER) for seat in others}
