"""What the built-in players think things are worth. weights.json holds the values, which scripts/fit.py fits."""

import json
from collections.abc import Mapping
from functools import cache
from importlib import resources


class Weights:
    """Every weight is in 256ths: of an écu, of a probability, or of the thing that it scales."""

    def __init__(self, values: Mapping[str, int]) -> None:
        # How a domain on Might or Faith changes hands in one turn.
        self.eager_poor = values["eager_poor"]  # a rival who can outbuild a poor domain does so
        self.eager_rich = values["eager_rich"]  # the same for a rich one
        self.stake = values["stake"]  # the civil value that is half way from poor to rich
        self.urgency = values["urgency"]  # more eager on a turn that pays
        self.crowd = values["crowd"]  # less eager for each further player
        self.fortify = values["fortify"]  # an owner who can upgrade does so
        self.link_small = values["link_small"]  # a rival takes it by a join, by the size of its highest building
        self.link_medium = values["link_medium"]
        self.link_large = values["link_large"]
        self.echo_threat = values["echo_threat"]  # on Faith, a rival takes it by an echo
        self.challenger = values["challenger"]  # a rival with a lower building in it upgrades that
        self.fade = values["fade"]  # it is broken up
        # What else a building is good for.
        self.growth_small = values["growth_small"]  # civil value that a domain will gain, by its highest building
        self.growth_medium = values["growth_medium"]
        self.growth_large = values["growth_large"]
        self.upgrade = values["upgrade"]  # of the bonus that upgrading a building would earn
        # Reason: the chance to collect from a domain.
        self.hold_tied = values["hold_tied"]
        self.hold_lead = values["hold_lead"]
        self.hold_safe = values["hold_safe"]  # nobody has room to overtake
        self.catch_up = values["catch_up"]  # from one cube behind
        self.vacant = values["vacant"]  # it has no cubes yet
        self.ruin = values["ruin"]  # of a ruin's value
        # Adding it up.
        self.might = values["might"]  # of each board's income to come
        self.faith = values["faith"]
        self.reason = values["reason"]
        self.third = values["third"]  # of the poorest board, where no pawn may be left to collect
        self.rival_two = values["rival_two"]  # of the rival's income, with two players
        self.rival_many = values["rival_many"]  # of each rival's, with more, before it is divided among them
        self.leader = values["leader"]  # more for a rival who is 16 écus ahead of the others
        self.together = values["together"]  # of a travel, for pawns that stand together
        self.on_faith = values["on_faith"]  # of a travel, for each pawn there
        self.on_reason = values["on_reason"]
        self.purse = values["purse"]  # of each écu short of two travels
        # Cards.
        self.card = values["card"]  # an ordinary card
        self.rest = values["rest"]  # of the best use seen for the other cards in hand
        self.hope = values["hope"]  # of ruins that the rest of this turn could renovate
        self.poor_hand = values["poor_hand"]  # what a card should bring, or an exchange is worth a thought
        self.exchange = values["exchange"]  # the least that an exchange must promise
        # The planner's look at the next turns.
        self.beam = values["beam"]  # of its nodes go to finding turns, the rest to this
        self.threat_two = values["threat_two"]  # of what the next rival's cards can take
        self.threat_many = values["threat_many"]
        self.prospect = values["prospect"]  # of what the next hand can gain
        # A style's tastes.
        self.love_might = values["love_might"]  # more for each board's income, now and to come
        self.love_faith = values["love_faith"]
        self.love_reason = values["love_reason"]
        self.love_join = values["love_join"]  # for each such event
        self.love_ruin = values["love_ruin"]  # for each paradox and downsizing
        self.love_demolition = values["love_demolition"]


def fitted_values(name: str) -> dict[str, int]:
    """A player's entry lists only what differs from the planner's."""
    entries = json.loads(resources.files("chronosim.bots").joinpath("weights.json").read_text(encoding="utf-8"))
    return {**entries["planner"], **entries[name]}


@cache
def fitted(name: str) -> Weights:
    return Weights(fitted_values(name))
