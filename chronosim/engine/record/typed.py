"""Actions as people type them, and what to tell somebody whose action is refused."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from heapq import nsmallest

from chronosim.engine.actions import Action
from chronosim.engine.base_game import BaseGame
from chronosim.engine.notation import LETTERS, VERBS
from chronosim.engine.refusal import IllegalAction
from chronosim.rules import ERAS, KINDS

MOST_SUGGESTED = 3
_SQUEEZED = re.compile(
    rf"({'|'.join(VERBS)})({'|'.join(ERAS)})?({'|'.join((*ERAS, *KINDS))})?([a-z][0-9]+)?\+?([mrc]*)"
)
_CELL = re.compile(r"\b([a-z]) ?([0-9]{1,2})\b")


def in_order(cards: Iterable[str]) -> str:
    """Cards in the order MRC, and then any others."""
    return "".join(sorted(cards, key=lambda card: (LETTERS + card).index(card)))


def tidy(text: str) -> str:
    """Spell an action as rule 10 does, whatever its letter case, spaces and order of cards. Other text is kept."""
    squeezed = "".join(text.lower().split())
    match = _SQUEEZED.fullmatch("end" if squeezed in ("pass", "endturn", "-") else squeezed)
    if match is None:
        return " ".join(text.lower().split())
    verb, *words, cards = match.groups("")
    cards = cards.upper()
    if verb == "swap":
        words += [in_order(cards[: len(cards) // 2]), in_order(cards[len(cards) // 2 :])]
    elif cards:
        words.append(f"+{in_order(cards)}" if words[-1] else in_order(cards))
    if verb in ("populate", "renovate") and words[0] == "reason":
        del words[0]
    return " ".join(filter(None, [verb, *words]))


def without_surcharge(action: Action | str) -> str:
    return str(action).partition(" +")[0]


def read_action(text: str) -> Action:
    return Action(tidy(text))


def with_nearest_moves(error: IllegalAction, text: str, games: Iterable[BaseGame]) -> IllegalAction:
    """The error, with the moves nearest to `text` that are legal in any of the games."""
    wanted = tidy(text)[:80]
    moves = dict.fromkeys(move for game in games for move in _legal_moves(game, wanted))
    likeness: dict[str, float] = {}

    def distance(move: str) -> float:
        """The words count for more than the cell, and the cell for more than a travel or a surcharge."""
        *travels, action = move.split(", ")
        words = _CELL.sub("", without_surcharge(action))
        if words not in likeness:
            likeness[words] = SequenceMatcher(None, _CELL.sub("", without_surcharge(wanted)), words).ratio()
        repaid = action.partition("+")[2] != wanted.partition("+")[2]
        return 20 * (1 - likeness[words]) + _cells_apart(wanted, action) + len(travels) / 2 + repaid / 4

    nearest = nsmallest(MOST_SUGGESTED, moves, key=distance)
    return IllegalAction(f"{error}\n  The nearest legal moves: {'; '.join(nearest)}" if nearest else str(error))


def _legal_moves(game: BaseGame, wanted: str) -> Iterator[str]:
    """The legal actions, and the wanted one after any travel that would allow it."""
    for action in game.legal_actions():
        yield str(action)
        if action.verb == "travel":
            travelled = game.copy()
            travelled.apply(action)
            ways = (way for way in travelled.legal_actions() if without_surcharge(way) == without_surcharge(wanted))
            yield from (f"{action}, {way}" for way in ways)


def _cells_apart(one: str, other: str) -> int:
    first, second = _CELL.search(one), _CELL.search(other)
    if not first or not second:
        return 2 if first or second else 0
    return abs(ord(first[1]) - ord(second[1])) + abs(int(first[2]) - int(second[2]))
