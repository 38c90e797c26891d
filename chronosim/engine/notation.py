"""Actions, cells and cards as text (rule 10)."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations_with_replacement, permutations, product
from typing import NamedTuple

from chronosim.engine import words as w
from chronosim.engine.bits import (
    cards_in,
    cards_of,
    cell_at,
    cell_in,
    column_of,
    encode,
    era_in,
    kind_in,
    one_card,
    row_of,
    taken_in,
    verb_in,
)
from chronosim.engine.refusal import IllegalAction, NotAnAction
from chronosim.rules import ERAS, KINDS

STOPS = ("stock", "cubes", "dominion", "hierarchy")
LETTERS = "MRC"

_ERA = f"(?P<era>{'|'.join(ERAS)})"
_AT = "(?P<at>[a-z](?:1[0-9]|2[0-6]|[1-9]))"
_CARDS = "(?P<cards>(?=[MRC])M{0,8}R{0,8}C{0,8})"
_TILE = rf" {_ERA} (?P<kind>{'|'.join(KINDS)}) {_AT}(?: \+{_CARDS})?"
_FORMS = {  # in the order in which the engine numbers the verbs: what follows each, and an example
    "exchange": (f" {_CARDS}", "exchange MMC"),
    "travel": (f" {_ERA} (?P<to>{'|'.join(ERAS)})", "travel might faith"),
    "build": (_TILE, "build faith town h9 +R"),
    "upgrade": (_TILE, "upgrade might keep a1 +RC"),
    "demolish": (f" {_ERA} {_AT}", "demolish faith d7"),
    "populate": (f" {_AT}", "populate c4"),
    "renovate": (f" {_AT}", "renovate c4"),
    "choose": (f" {_ERA} {_AT}", "choose might c4"),
    "shrink": (f" {_ERA} {_AT}", "shrink might d5"),
    "end": (f"(?: {_CARDS})?", "end"),
    "swap": (f" (?P<taken>M{{1,3}}|R{{1,3}}|C{{1,3}}) {_CARDS}", "swap MM RC"),
}
VERBS = tuple(_FORMS)


class Parts(NamedTuple):
    verb: str
    era: str | None
    kind: str | None
    at: str | None
    cards: str


@lru_cache(maxsize=w.CELLS)
def spell_cell(cell: int) -> str:
    return f"{chr(ord('a') + column_of(cell) - w.MARGIN)}{row_of(cell) - w.MARGIN + 1}"


def parse_cell(text: object) -> int | None:
    if not isinstance(text, str) or not re.fullmatch(_AT, text):
        return None
    return cell_at(int(text[1:]) - 1 + w.MARGIN, ord(text[0]) - ord("a") + w.MARGIN)


@lru_cache(maxsize=1024)
def spell_cards(cards: int) -> str:
    return "".join(letter * cards_of(cards, colour) for colour, letter in enumerate(LETTERS))


def parse_cards(text: str) -> int:
    return sum(text.count(letter) * one_card(colour) for colour, letter in enumerate(LETTERS))


@lru_cache(maxsize=1 << 15)
def parts(code: int) -> Parts:
    verb = verb_in(code)
    on_board = verb not in (w.EXCHANGE, w.TRAVEL, w.END, w.SWAP)
    return Parts(
        VERBS[verb],
        ERAS[era_in(code)] if on_board else ERAS[kind_in(code)] if verb == w.TRAVEL else None,
        KINDS[kind_in(code)] if verb in (w.BUILD, w.UPGRADE) else None,
        spell_cell(cell_in(code)) if on_board else None,
        spell_cards(cards_in(code)),
    )


@lru_cache(maxsize=1 << 15)
def spell(code: int) -> str:
    verb, era, kind, at, cards = parts(code)
    if verb == "travel":
        return f"travel {ERAS[era_in(code)]} {era}"
    if verb == "swap":
        return f"swap {spell_cards(taken_in(code))} {cards}"
    if verb in ("populate", "renovate"):
        return f"{verb} {at}"
    return " ".join(filter(None, (verb, era, kind, at, f"+{cards}" if kind and cards else cards)))


def parse(text: object) -> int:
    if not isinstance(text, str):
        raise NotAnAction(f"an action is an Action or its text (rule 10), not {text!r:.80}")
    return _parse(text)


@lru_cache(maxsize=1 << 15)
def _parse(text: str) -> int:
    verb = text.partition(" ")[0]
    if verb not in _FORMS:
        raise IllegalAction(f"{text!r:.80} is no action: one begins with {', '.join(VERBS)} (rule 10)")
    form, example = _FORMS[verb]
    match = re.fullmatch(verb + form, text)
    if match is None:
        raise IllegalAction(f'{text!r:.80} is misspelt: write it like "{example}", cards in the order MRC (rule 10)')
    found = match.groupdict("")
    if taken := found.get("taken"):
        return encode(w.SWAP, len(taken) - 1, LETTERS.index(taken[0]), 0, parse_cards(found["cards"]))
    era = ERAS.index(found["era"]) if "era" in found else w.REASON if "at" in found else 0
    kind = KINDS.index(found["kind"]) if "kind" in found else ERAS.index(found["to"]) if "to" in found else 0
    return encode(VERBS.index(verb), era, kind, parse_cell(found.get("at")) or 0, parse_cards(found.get("cards", "")))


def all_hands() -> list[str]:
    """Every hand that there can be, from the smallest."""
    sizes = range(w.MOST_CARDS + 1)
    return ["".join(cards) for size in sizes for cards in combinations_with_replacement(LETTERS, size)]


def all_actions(height: int, width: int) -> Iterator[list[str]]:
    """Every action that a map of this size could ever allow, without surcharge cards, as a list for each head."""
    cells = [spell_cell(cell_at(w.MARGIN + row, w.MARGIN + column)) for row in range(height) for column in range(width)]
    built_on, hands = ERAS[: w.REASON], all_hands()
    heads = [f"build {era} {kind}" for era, kind in product(built_on, KINDS)]
    heads += [f"upgrade {era} {kind}" for era, kind in product(built_on, KINDS) if kind not in KINDS[::3]]
    heads += [f"{verb} {era}" for verb, era in product(("demolish", "choose", "shrink"), built_on)]
    for head in [*heads, "populate", "renovate"]:
        yield [f"{head} {cell}" for cell in cells]
    for origin, destination in permutations(ERAS, 2):
        yield [f"travel {origin} {destination}"]
    for count, letter in product(range(1, w.COLOURS + 1), LETTERS):
        yield [f"swap {letter * count} {hand}" for hand in hands if len(hand) == count]
    yield [f"exchange {hand}" for hand in hands[1:]]
    yield [f"end {hand}".strip() for hand in hands]
