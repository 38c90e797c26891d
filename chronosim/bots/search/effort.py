"""How much a search of whole turns does. It is never a time, so games are the same on every machine."""

from chronosim.engine.bits import struct


@struct
class Effort:
    shortlist: int  # the sites of each offer that are played out, or 0 for all of them
    width: int  # the lines that are followed for each number of cards played
    exchange_width: int  # the same for the hands that an exchange could bring, when the choice is close
    drafts: int  # the best lines, which are judged as whole turns
    polished: int  # the best drafts, which are tried at other sites
    retries: int  # the other sites for each of their tiles
    answered: int  # the best drafts, for which the next player's answer is searched
    answer_shortlist: int
    answer_width: int
    trust: int  # how far that search overrules the evaluator, in 256ths
    slack: int
    doubt: int
    lead: int
    glance: int
