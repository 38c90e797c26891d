# compiled into its importers
"""What the network is told. Every input is a small count, and 0 means that there is nothing to tell.

A model has a row of weights for each value of each input, and its file names them. So an input can be added, or its
limit raised, and older models still play. An input's meaning must never change.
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
MOST_FARES = 4
MOST_ROWS = 512  # for the values of the inputs of one struct


def up_to(limit: int, in_format_1: int | None = None) -> Any:
    """A greater value is read as the limit. Models of format 1 name no inputs, so their limits are kept here."""
    return field(default=0, metadata={"limit": limit, "in_format_1": limit if in_format_1 is None else in_format_1})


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
    incomes: Char = up_to(7, 3)
    turns_to_income: Char = up_to(7, 5)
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
    top_is_echo: Char = up_to(1, 0)  # so it shares the fate of its twin on Might
    own_reserve: Char = up_to(2, 0)  # the side of the owner's next highest building of that colour
    rival_reserve: Char = up_to(2, 0)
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
    turns_left: Char = up_to(16, 12)
    incomes: Char = up_to(8, 4)
    turns_to_income: Char = up_to(8, 5)
    rival_turns: Char = up_to(14)
    is_fixed: Char = up_to(1)  # it plays a strategy that the network was trained against
    cubes: Char = up_to(6)
    might_closed: Char = up_to(1)
    faith_closed: Char = up_to(1)
    reason_closed: Char = up_to(1)
    bonuses_to_come: Char = up_to(14, 0)  # the best bonus times its turns left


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
    fares: Char = up_to(MOST_FARES, 0)  # the travels that it can pay for


@struct
class Setting:
    """The rules' numbers, how far the game has gone, and what the next player can do.

    Prices, bonuses and rounds are counted one by one at first, and beyond that in steps that grow.
    """

    rivals: Char = up_to(4)
    turns_left: Char = up_to(10)
    rounds_left: Char = up_to(16, 12)
    incomes_left: Char = up_to(8, 4)
    hand_size: Char = up_to(8)
    cards_per_pawn: Char = up_to(5)
    watchtower: Char = up_to(3, 2)  # each kind's value
    keep: Char = up_to(5)
    castle: Char = up_to(7)
    chapel: Char = up_to(3, 2)
    monastery: Char = up_to(5)
    abbey: Char = up_to(7)
    hamlet: Char = up_to(3, 2)
    town: Char = up_to(5)
    city: Char = up_to(7)
    might_military: Char = up_to(11, 6)  # bonuses
    might_religious: Char = up_to(11, 6)
    might_civil: Char = up_to(11, 6)
    faith_military: Char = up_to(11, 6)
    faith_religious: Char = up_to(11, 6)
    faith_civil: Char = up_to(11, 6)
    renovate: Char = up_to(10, 5)
    exchange: Char = up_to(10, 5)  # costs
    travel: Char = up_to(10, 5)
    demolish: Char = up_to(8, 4)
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


@struct
class Sketch:
    """A move as the filter sees it, before it is played out."""

    on_faith: Char = up_to(1)
    on_reason: Char = up_to(1)
    side: Char = up_to(3)  # of the new tile
    leads: Char = up_to(1)  # that tile is of the colour that collects on its board
    military: Char = up_to(1)
    religious: Char = up_to(1)
    upgrades: Char = up_to(1)
    demolishes: Char = up_to(1)
    links: Char = up_to(1)
    travels: Char = up_to(2)
    cards: Char = up_to(4)
    bonus: Char = up_to(8)  # for a medium tile on its board
    turns_left: Char = up_to(6)
    rivals: Char = up_to(4)
    collects: Char = up_to(1)  # in this turn
    incomes: Char = up_to(3)  # after this turn
    turns_to_income: Char = up_to(4)
    # The building on Reason that gets a cube, and its domain.
    paying: Char = up_to(12)
    ruin_value: Char = up_to(12)
    civil: Char = up_to(8)
    own_cubes: Char = up_to(2)
    behind: Char = up_to(3)
    shares_lead: Char = up_to(1)
    target_value: Char = up_to(5)
    target_cubes: Char = up_to(2)


@struct
class Contact:
    """What a move would touch and cover on Might, or on Faith."""

    reaches: Char = up_to(1)
    domains: Char = up_to(3)
    buildings: Char = up_to(3)
    own_civil: Char = up_to(12)  # in the domains that the player leads
    rival_civil: Char = up_to(14)
    free_civil: Char = up_to(10)
    own_top: Char = up_to(3)  # the side of its strongest leader there, which may be the new tile
    rival_top: Char = up_to(3)
    overtakes: Char = up_to(1)
    gives_way: Char = up_to(1)
    rival_incomes: Char = up_to(3)  # of the strongest rival there
    rival_turns_to_income: Char = up_to(3)
    other_top: Char = up_to(3)  # of the colour that doesn't collect here
    other_tie: Char = up_to(1)
    covers_own: Char = up_to(4)  # the sum of the sides
    covers_rival: Char = up_to(4)
    covers_civil: Char = up_to(4)
    covers_own_leader: Char = up_to(1)
    covers_rival_leader: Char = up_to(1)
    # The other domains that one hamlet could link it to.
    near_own: Char = up_to(1)
    near_rival_top: Char = up_to(3)
    near_rival_civil: Char = up_to(8)
    near_free_civil: Char = up_to(5)


def _limits(which: str) -> dict[str, dict[str, int]]:
    return {
        inputs.__name__.lower(): {each.name: each.metadata[which] for each in fields(inputs) if each.metadata[which]}
        for inputs in (Summary, Seat, Purse, Setting, Sketch, Contact)
    }


LIMITS, FORMAT_1_LIMITS = _limits("limit"), _limits("in_format_1")
