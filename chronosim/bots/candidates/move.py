# compiled into its importers
"""A move is one card action with the travels that it needs, and sometimes with the tiles that link it to a domain."""

from chronosim.engine import words as w
from chronosim.engine.bits import Char, Long, Short, inline, one_card, struct

MOST_MOVES = 8192


@struct
class Move:
    key: Long = 0  # moves with one key have one effect
    luck: Long = 0  # a random number for each placement; the one with the highest stands for the move
    action: int = 0  # without its surcharge cards
    backer: int = 0  # a small building beside its tile, which wins the tie that the link will cause, or 0
    link: int = 0  # a hamlet to be built last, or 0
    ecus: int = 0  # its price
    bonus: Short = 0  # for laying its tile
    sites: Short = 0  # how many placements it stands for
    bucket: Short = 0  # its place in the hash table of `Candidates`
    colour: Char = 0
    cards: Char = 0  # of that colour
    surcharge: Char = 0  # further cards
    link_cards: Char = 0
    travels: Char = 0  # the fewest that it needs, without a surcharge or a link
    horizon: Char = 0  # the first board on which its echoes don't matter


@inline
def needs_of(move: Move) -> int:
    """Return the cards of a move that must be of their own colour."""
    return move.cards * one_card(move.colour) + move.link_cards * one_card(w.CIVIL)


@inline
def cards_for(move: Move) -> int:
    return move.cards + move.link_cards + move.surcharge
