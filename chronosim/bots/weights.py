# compiled into its importers
"""What the built-in players think things are worth. weights.json holds the values, which scripts/fit.py fits."""

import json
from functools import cache
from importlib import resources

from chronosim.engine.bits import struct


@struct
class Weights:
    """Every weight is in 256ths: of an écu, of a probability, or of the thing that it scales."""

    # How a domain on Might or Faith changes hands in one turn.
    eager_poor: int  # a rival who can outbuild a poor domain does so
    eager_rich: int  # the same for a rich one
    stake: int  # the civil value that is half way from poor to rich
    urgency: int  # more eager on a turn that pays
    crowd: int  # less eager for each further player
    fortify: int  # an owner who can upgrade does so
    link_small: int  # a rival takes it by a join, by the size of its highest building
    link_medium: int
    link_large: int
    echo_threat: int  # on Faith, a rival takes it by an echo
    challenger: int  # a rival with a lower building in it upgrades that
    fade: int  # it is broken up
    # What else a building is good for.
    growth_small: int  # civil value that a domain will gain, by its highest building
    growth_medium: int
    growth_large: int
    upgrade: int  # of the bonus that upgrading a building would earn
    # Reason: the chance to collect from a domain.
    hold_tied: int
    hold_lead: int
    hold_safe: int  # nobody has room to overtake
    catch_up: int  # from one cube behind
    vacant: int  # it has no cubes yet
    ruin: int  # of a ruin's value
    # Adding it up.
    might: int  # of each board's income to come
    faith: int
    reason: int
    third: int  # of the poorest board, where no pawn may be left to collect
    rival_two: int  # of the rival's income, with two players
    rival_many: int  # of each rival's, with more, before it is divided among them
    leader: int  # more for a rival who is 16 écus ahead of the others
    together: int  # of a travel, for pawns that stand together
    on_faith: int  # of a travel, for each pawn there
    on_reason: int
    purse: int  # of each écu short of two travels
    # What `greedy` makes of cards.
    card: int  # an ordinary card
    rest: int  # of the best use seen for the other cards in hand
    hope: int  # of ruins that the rest of this turn could renovate
    poor_hand: int  # what a card should bring, or an exchange is worth a thought
    exchange: int  # the least that an exchange must promise
    # A style's tastes.
    love_might: int  # more for each board's income, now and to come
    love_faith: int
    love_reason: int
    love_join: int  # for each such event
    love_ruin: int  # for each paradox and downsizing
    love_demolition: int


@cache
def fitted(name: str) -> Weights:
    """A player's entry lists only what differs from the planner's."""
    entries = json.loads(resources.files("chronosim.bots").joinpath("weights.json").read_text(encoding="utf-8"))
    return Weights(**entries["planner"] | entries.get(name, {}))
