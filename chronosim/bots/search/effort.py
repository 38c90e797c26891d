# compiled into its importers
"""How much a search of whole turns does. It is never a time, so games are the same on every machine."""

from chronosim.engine.bits import struct


@struct
class Effort:
    shortlist: int  # the moves that are played out for each use of the cards, or 0 for all of them
    glance: int  # the shortlist for a search of single moves, and for the answers
    width: int  # the lines that are followed
    exchange_width: int  # the width for the hands that an exchange could bring, when the choice is close
    drafts: int  # the best lines, which are judged as whole turns
    polished: int  # the best drafts, which are tried at other sites
    retries: int  # the other sites for each of their tiles
    answered: int  # the best drafts, for which the next player's answer is searched
    answer_width: int  # the lines that are followed for each answer
