"""What the network is told. Every input is a small count, and 0 means that there is nothing to tell.

A change here needs a new model format, since a model file has a row of weights for each value of each input.
"""

from dataclasses import field, fields
from typing import Any

from chronosim.engine.bits import Char, struct

HIDDEN = 64  # units that each summary feeds
SCALED = HIDDEN // 2  # the first of those that grow with a domain's civil value
HEAD = 32  # units for each seat
OWNER, BYSTANDER, CHALLENGER, ROLES = range(4)  # what a seat is to a summary
SHARES = ROLES * HEAD
MOST_CIVIL = 24
MOST_ROWS = 512  # for the values of the inputs of one struct


def up_to(most: int) -> Any:
    """A greater value is read as this one."""
    return field(default=0, metadata={"most": most})


@struct
class Summary:
    """One domain, or one seat's buildings on one board. An *ease* is 8 less the cards that it takes."""

    on_might: Char = up_to(1)
    on_faith: Char = up_to(1)
    on_reason: Char = up_to(1)
    civil: Char = up_to(MOST_CIVIL)
    top: Char = up_to(3)  # the side of the building that collects
    backing: Char = up_to(7)  # the power behind it
    # Its owner, or on Reason the first seat that leads it.
    wait: Char = up_to(9)
    incomes: Char = up_to(3)
    turns_to_income: Char = up_to(5)
    rival_turns: Char = up_to(14)  # before that income
    is_fixed: Char = up_to(1)
    # How it can be taken or held.
    outbuild_ease: Char = up_to(7)
    outbuild_sites: Char = up_to(4)  # in doublings
    challenger_ease: Char = up_to(7)
    challenger_side: Char = up_to(2)
    fortify_ease: Char = up_to(7)
    cut: Char = up_to(10)  # the civil value that one demolition would take from it
    top_exposed: Char = up_to(2)  # to a paradox
    civil_exposed: Char = up_to(8)
    # Links, by their closeness: 4 for one card, down to 1 for a town and a surcharge.
    to_stronger: Char = up_to(4)
    to_equal: Char = up_to(4)
    to_same_size: Char = up_to(4)  # but weaker
    to_one_smaller: Char = up_to(4)
    to_own: Char = up_to(4)
    to_own_stronger: Char = up_to(4)
    gain_by_one: Char = up_to(8)  # the civil value of a domain that nobody holds
    gain_by_three: Char = up_to(8)
    steal_by_one: Char = up_to(12)  # and of a weaker one
    steal_by_two: Char = up_to(12)
    steal_by_three: Char = up_to(12)
    # Room to grow.
    hamlet_sites: Char = up_to(6)
    town_sites: Char = up_to(3)
    growing_hamlets: Char = up_to(4)
    growing_towns: Char = up_to(3)
    # Reason.
    lead: Char = up_to(3)
    most_cubes: Char = up_to(4)
    sharers: Char = up_to(2)
    room: Char = up_to(6)
    paying: Char = up_to(18)
    military_ruins: Char = up_to(4)
    religious_ruins: Char = up_to(4)
    ruin_value: Char = up_to(16)
    # A seat's buildings that have room to be upgraded.
    watchtowers: Char = up_to(4)
    keeps: Char = up_to(3)
    chapels: Char = up_to(4)
    monasteries: Char = up_to(3)


@struct
class Seat:
    wait: Char = up_to(9)  # turns until it plays
    turns_left: Char = up_to(12)
    incomes: Char = up_to(4)
    turns_to_income: Char = up_to(5)
    rival_turns: Char = up_to(14)
    is_fixed: Char = up_to(1)  # it plays a strategy that the network was trained against
    cubes: Char = up_to(6)
    might_closed: Char = up_to(1)
    faith_closed: Char = up_to(1)
    reason_closed: Char = up_to(1)


@struct
class Purse:
    """What a seat can change about itself in a turn."""

    ecus: Char = up_to(8)
    pawns_on_faith: Char = up_to(2)
    pawns_on_reason: Char = up_to(2)
    pawns_apart: Char = up_to(1)
    kept_military: Char = up_to(4)
    kept_religious: Char = up_to(4)
    kept_civil: Char = up_to(4)


@struct
class Setting:
    """The rules' numbers, how far the game has gone, and what the next player can do."""

    rivals: Char = up_to(4)
    turns_left: Char = up_to(10)
    rounds_left: Char = up_to(12)
    incomes_left: Char = up_to(4)
    hand_size: Char = up_to(8)
    cards_per_pawn: Char = up_to(5)
    watchtower: Char = up_to(2)  # each kind's value
    keep: Char = up_to(5)
    castle: Char = up_to(7)
    chapel: Char = up_to(2)
    monastery: Char = up_to(5)
    abbey: Char = up_to(7)
    hamlet: Char = up_to(2)
    town: Char = up_to(5)
    city: Char = up_to(7)
    might_military: Char = up_to(6)  # bonuses
    might_religious: Char = up_to(6)
    might_civil: Char = up_to(6)
    faith_military: Char = up_to(6)
    faith_religious: Char = up_to(6)
    faith_civil: Char = up_to(6)
    renovate: Char = up_to(5)
    exchange: Char = up_to(5)  # costs
    travel: Char = up_to(5)
    demolish: Char = up_to(4)
    cheap_land: Char = up_to(12)  # the free cells of Might without a surcharge, in 24s
    dear_land: Char = up_to(6)  # and those with a small one
    surcharge_in_ecus: Char = up_to(1)
    military_cards: Char = up_to(8)  # sixteenths of the deck
    religious_cards: Char = up_to(8)
    civil_cards: Char = up_to(8)
    keeps_left: Char = up_to(10)
    monasteries_left: Char = up_to(10)
    towns_left: Char = up_to(10)
    hamlets_left: Char = up_to(6)
    medium_renovation: Char = up_to(3)
    large_renovation: Char = up_to(3)
    ruins_score: Char = up_to(1)
    keep_cards: Char = up_to(1)
    market: Char = up_to(1)
    market_military: Char = up_to(3)
    market_religious: Char = up_to(3)
    collects_everywhere: Char = up_to(1)
    next_ecus: Char = up_to(4)
    next_on_faith: Char = up_to(2)  # pawns
    next_on_reason: Char = up_to(2)
    two_military: Char = up_to(7)  # the chance, in eighths, that a hidden hand has so many
    two_religious: Char = up_to(7)
    two_civil: Char = up_to(7)
    three_military: Char = up_to(6)  # in sixteenths
    three_religious: Char = up_to(6)
    three_civil: Char = up_to(6)


LIMITS = {
    inputs.__name__.lower(): [each.metadata["most"] for each in fields(inputs)]
    for inputs in (Summary, Seat, Purse, Setting)
}
CIVIL_INPUT = [each.name for each in fields(Summary)].index("civil")
