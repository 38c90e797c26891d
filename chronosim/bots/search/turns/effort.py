"""How much `master` does in a turn. It is never a time, so games are the same on every machine."""

from chronosim.engine.bits import struct


@struct
class Effort:
    width: int  # the lines that are followed at each number of cards, for its own hand
    exchange_width: int  # and for the hands that an exchange could bring
    content: int  # no exchange is weighed if the hand beats a usual one at that price by so many half écus
    drafts: int  # lines that are judged whole
    polished: int  # the best of those, which are tried at other sites
    retries: int  # for each of their tiles
    answered: int  # the best of those, for which the next player's answer is searched
    answer_width: int
    trust: int  # in that search over the network alone, in 256ths
    minds_reason: bool  # whether its own sites are told apart by their echoes on Reason


EFFORTS = {
    1: Effort(2, 0, 0, 3, 1, 6, 0, 0, 0, False),
    2: Effort(24, 3, 10, 12, 4, 10, 3, 0, 160, False),
    3: Effort(120, 16, 99, 48, 20, 40, 16, 10, 192, True),
}
