"""A record's text: lines of `key: value`, and a line for each turn."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path, PureWindowsPath
from typing import Any

from chronosim.engine.house.effects import Effect
from chronosim.engine.notation import VERBS
from chronosim.engine.position import count_players
from chronosim.engine.record.model import Move, Record
from chronosim.engine.record.typed import in_order, tidy
from chronosim.inputs import InputError, Plugin, located, near_match, parse_value, quote, spell, wrong_type
from chronosim.rules import (
    RULES_FILES,
    Draft,
    apply_file,
    check_key,
    differences,
    find_rules_file,
    from_data,
    published,
)

FORMAT = 1
CLOSING_KEYS = ("hands", "discards", "draws")  # they stand together, after the last turn
KEYS = ("format", "players", "seed", "rules", "set", "position", "name", "strategy", "house", *CLOSING_KEYS)
UNFINISHED = "..."
NO_CARDS = "-"
EXAMPLE = '"0 MMRC: build might keep c4, travel might faith"'

_TURN = re.compile(r"(?:seat|player)?\s*+([0-9]{1,3})([^:]*+):(.*)", re.IGNORECASE)
_ROUND = re.compile(r"round\s*([0-9]{1,3})\s*:?", re.IGNORECASE)
_ENTRY = re.compile(r"([a-z]++)\s*+([0-9]?)\s*+[:=]\s*+(.*)", re.IGNORECASE)
_NOTED = re.compile(r"\s*(?:\(([^()]*)\))?(.*)")
_COMMENT = re.compile(r"""("(?:\\.|[^"\\])*+"?)|#.*""")  # text in quotes, which is kept, or a comment


def spell_record(record: Record) -> str:
    lines = ["# A game of Khronos, recorded by chronosim", f"format: {FORMAT}", f"players: {record.players}"]
    lines += [f"seed: {record.seed}"] if record.seed is not None else []
    lines += [f"set: {key} = {spell(value)}" for key, (_, value) in differences(published(), record.rules).items()]
    lines += [f"position: {json.dumps(record.position)}"] if record.position else []
    lines += [f"name {seat}: {spell(name)}" for seat, name in record.names.items()]
    lines += [f"strategy {seat}: {spell(spec)}" for seat, spec in record.strategies.items()]
    lines += _turn_lines(record)
    if record.hands:
        lines += ["", f"hands: {', '.join(hand or NO_CARDS for hand in record.hands)}"]
        lines += [f"discards: {record.discards or NO_CARDS}", f"draws: {record.draws}"]
    return "\n".join([*lines, ""])


def _turn_lines(record: Record) -> Iterator[str]:
    """A line for each turn. What house rules did in a turn is written after it, before the next turn's line."""
    line, round_, effects = "", None, record.effects[:]
    for step, move in enumerate(record.moves):
        if move.round != round_:
            round_ = move.round
            yield from ("", f"round {round_}")
        while not line and effects and effects[0].step <= step:
            yield f"house: {effects.pop(0)}"
        hand = None if move.hand is None else move.hand or NO_CARDS
        if line:
            line += f", ({hand}) {move.action}" if hand else f", {move.action}"
        else:
            line = f"{move.seat} {hand}: {move.action}" if hand else f"{move.seat}: {move.action}"
        if move.action.startswith("end"):
            yield line
            line = ""
    if line:
        yield f"{line}, {UNFINISHED}"
    yield from (f"house: {effect}" for effect in effects)


def parse_record(text: str, folder: Path = Path(), plugins: Sequence[Plugin] = ()) -> Record:
    """Read the text, without playing it. A rules file is looked for from `folder`."""
    if not isinstance(text, str):
        raise wrong_type("a record", "text", text)
    reader = _Reader(folder, plugins)
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff")), 1):
        with located(f"line {number}"):
            reader.read(_COMMENT.sub(r"\1", line).strip(), number)
    return reader.finish()


class _Reader:
    def __init__(self, folder: Path, plugins: Sequence[Plugin]) -> None:
        self.folder, self.plugins = folder, plugins
        self.record = Record(published(), players=0, typed=True)
        self.draft = Draft(plugins=plugins)
        self.sets: dict[str, Any] = {}
        self.lines: dict[str, int] = {}  # where each key stands
        self.is_unfinished = False  # the last turn read stops short of its end
        self.round: int | None = None  # of a heading, until its first turn

    def read(self, line: str, number: int) -> None:
        if turn := _TURN.fullmatch(line):
            self._add_turn(int(turn[1]), turn[2], turn[3], number)
        elif heading := _ROUND.fullmatch(line):
            self.round = int(heading[1])
        elif entry := _ENTRY.fullmatch(line):
            key = entry[1].lower()
            if key not in ("set", "house") and self.lines.setdefault(f"{key} {entry[2]}".strip(), number) != number:
                raise InputError(f"{quote(key)} is given twice; a record holds one game")
            self._add_entry(key, entry[2], entry[3])
        elif line:
            raise InputError(f"cannot read {quote(line)}; write a turn like {EXAMPLE}, and begin a comment with #")

    def _add_turn(self, seat: int, hand: str, actions: str, number: int) -> None:
        moves = self.record.moves
        if self.is_unfinished:
            raise InputError(f'the turn before this one stops at "{UNFINISHED}", which only the last turn may')
        unfinished = actions.endswith((UNFINISHED, "\u2026"))
        turn, noted = [], None
        for part in re.split(r"[,;]", actions.rstrip(".\u2026")):
            noted, action = _NOTED.fullmatch(part).groups()  # type: ignore[union-attr]
            if action := tidy(action):
                turn.append(Move(seat, action, None if noted is None else _cards(noted), number, self.round))
        if any(move.action.startswith("end") for move in turn[:-1]):
            raise InputError('"end" must be the last action of its line; give each turn a line of its own')
        if not unfinished and not (turn and turn[-1].action.startswith("end")):
            turn.append(Move(seat, "end", None, number, self.round))
        if turn and hand.strip():
            turn[0] = turn[0]._replace(hand=_cards(hand))
        if unfinished and not action and (last := noted or (not turn and hand.strip())):
            self.record.last_hand = Move(seat, "", _cards(last), number, None if turn else self.round)
        self.is_unfinished = not (turn and turn[-1].action.startswith("end"))
        moves += turn
        self.round = None

    def _add_entry(self, key: str, seat: str, value: str) -> None:
        record = self.record
        if key not in KEYS and value.lower().startswith(tuple(VERBS)):
            raise InputError(f"a turn begins with its seat's number, from 0, and not {quote(key)}: {EXAMPLE}")
        if key not in KEYS:
            raise InputError(f"unknown key {quote(key)}{near_match(key, KEYS)}\n  Begin a comment with #.")
        if bool(seat) != (key in ("name", "strategy")):
            raise InputError(f'write "{key}: VALUE"' if seat else f'name the seat, as in "{key} 0: {value}"')
        if key == "format":
            if _number(key, value) > FORMAT:
                raise InputError(f"the record is in format {value}, and this chronosim reads {FORMAT}; upgrade it")
            if len(self.lines) > 1 or self.sets:
                raise InputError("the format stands first, as chronosim wrote it")
            record.typed, self.draft = False, Draft(from_data({}, self.plugins))
        elif key in ("players", "seed", "draws"):
            setattr(record, key, _number(key, value))
        elif key in ("name", "strategy"):
            (record.names if key == "name" else record.strategies)[int(seat)] = _unquoted(value)
        elif key == "house":
            record.effects.append(Effect.parse(" ".join(value.lower().split())))
        elif key == "hands":
            record.hands = [_cards(hand) for hand in value.split(",")]
        elif key == "discards":
            record.discards = _cards(value)
        elif key == "rules":
            apply_file(self.draft, self._rules_file(_unquoted(value)))
        elif key == "set":
            rule, equals, setting = value.partition("=")
            if not equals:
                raise InputError('write a changed rule like "set: cost.travel = 2"')
            self.sets[check_key(rule.strip())] = parse_value(setting)
            if isinstance(name := self.sets.get("map"), str):
                _require_beside(name)
        else:
            try:
                record.position = json.loads(value)
            except (ValueError, RecursionError) as error:
                raise InputError(f"a position is JSON on one line: {error}") from None

    def _rules_file(self, name: str) -> Path:
        """A record can come from anyone, so it opens only what is named like a rules file."""
        if name.lower() not in RULES_FILES and ".toml" not in name.lower():
            raise InputError(f"{quote(name)} is no rules file; name a .toml file, or {' or '.join(RULES_FILES)}")
        _require_relative(name)
        return find_rules_file(name, self.folder)

    def finish(self) -> Record:
        record = self.record
        if "players" not in self.lines:
            raise InputError(f'a record begins with a line such as "players: 2", and has turns such as {EXAMPLE}')
        with located(self.sets and "set"):
            self.draft.update(self.sets, self.folder)
            record.rules = self.draft.finish()
        # Lines that a person added say nothing of what the house rules did in them.
        firsts = [next(turn) for _, turn in groupby(record.moves, key=lambda move: move.line)]
        record.scripted = not record.typed and (bool(record.hands) or all(move.hand is not None for move in firsts))
        with located(f"line {self.lines['players']}"):
            record.rules.at(record.players)
            if record.position is not None and count_players(record.position) != record.players:
                raise InputError(f"the position has {count_players(record.position)} players, not {record.players}")
        for key, line in self.lines.items():
            if key[-1].isdigit() and int(key[-1]) >= record.players:
                raise InputError(f"line {line}: there is no seat {key[-1]}; seats count from 0")
        closing = [self.lines[key] for key in CLOSING_KEYS if key in self.lines]
        if closing and (len(closing) < 3 or not 0 <= (record.draws or 0) < 2**63):
            raise InputError(f"line {closing[0]}: hands, discards and draws go together, as chronosim wrote them")
        if closing and record.moves and record.moves[-1].line > closing[0]:
            raise InputError(f"line {closing[0]}: hands, discards and draws stand last; delete them to add turns")
        return record


def _require_relative(name: str) -> None:
    if PureWindowsPath(name).anchor or name.startswith("~"):
        raise InputError(f"a record names a file by its path from the record's folder, which {quote(name)} is not")


def _require_beside(name: str) -> None:
    """A map's name doesn't tell it from any other file, so a record may only name one in its own folder or below."""
    if "\n" not in name:
        _require_relative(name)
        if ".." in PureWindowsPath(name).parts:
            raise InputError(f"the map {quote(name)} is outside the record's folder; copy it there")


def _number(key: str, text: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,200}", text):
        raise InputError(f"{key} must be a whole number, not {quote(text)}")
    return int(text)


def _unquoted(text: str) -> str:
    return str(parse_value(text)) if text.startswith('"') else text


def _cards(text: str) -> str:
    cards = re.sub(rf"[\s()\[\]{NO_CARDS}]", "", text.upper())
    if not re.fullmatch("[MRC?]*", cards):
        raise InputError(f"{quote(text.strip())} is no hand; write M, R or C for each card, or ? for one not noted")
    return in_order(cards)
