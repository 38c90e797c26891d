# compiled
"""What a player that tries moves may ask about rewards and house rules.

Whatever they pay at once is paid in the trial itself. These functions tell the rest: what is still owed, and what an
action would be paid before it is tried. In a game without rewards or house rules, each takes a test or two.
"""

from chronosim.engine import words as w
from chronosim.engine.bits import (
    Array,
    Long,
    blend,
    cell_at,
    cell_in,
    column_of,
    era_in,
    has_bit,
    kind_in,
    lowest_bit,
    side_of,
    verb_in,
    with_cell,
    zeros,
)
from chronosim.engine.house.foresight import NEUTRAL, Foresight
from chronosim.engine.law import rewarded_rows
from chronosim.engine.rewards import add_final_rewards, rewards_for, sum_of
from chronosim.engine.sites import Sites
from chronosim.engine.state import State


def foresight_of(state: State) -> Foresight:
    return state.foresight  # type: ignore[return-value]


def owes(state: State) -> bool:
    """Can `count_owed` or `count_claims` give anything but zeros?"""
    return state.law.final_rewards != 0 or state.foresight is not None


def count_owed(state: State, owed: Array[int]) -> None:
    """Fill in, by seat, the rewards for the boards as they stand, and what hooks would pay if the turn ended now."""
    for seat in range(w.SEATS):
        owed[seat] = 0
    if state.winners:
        return
    add_final_rewards(state, owed)
    if state.foresight is not None:
        foresight = foresight_of(state)
        closing = foresight.closing(state, state.turn != foresight.turn)
        for seat in range(w.SEATS if closing.pays else 0):
            owed[seat] += closing.ecus[seat]


def count_claims(state: State, claims: Array[int], thorough: bool) -> None:
    """Fill in -1 for a seat that would lose even as the richest, 1 for one that would win even as the poorest, else 0.

    Only a house rule's hook `winners` makes a difference. Say `thorough` of a whole turn, which is worth more time.
    """
    bits: int = NEUTRAL if state.foresight is None else foresight_of(state).claims(state, not thorough)
    for seat in range(w.SEATS):
        claims[seat] = has_bit(bits, seat) + has_bit(bits, w.SEATS + seat) - 1 if seat < state.law.players else 0


def payoff_of(state: State, action: int) -> int:
    """The écus that the player on turn would be paid for an action, at once or as the turn ends. A fine is negative.

    It leaves out what the action sets off, and hooks that read the boards.
    """
    ecus: int = payoff_per(state, action, verb_in(action)) if verb_in(action) <= w.RENOVATE else 0
    if state.foresight is not None:
        foresight, rule_state = foresight_of(state), state.rule_state
        payoff = foresight.payoff(state, action, True)
        ecus += payoff.ecus[state.seat]
        if payoff.rule_state != w.NONE:
            ecus -= foresight.closing(state, True).ecus[state.seat]
            state.rule_state = payoff.rule_state
            ecus += foresight.closing(state, True).ecus[state.seat]
            state.rule_state = rule_state
    return ecus


def payoff_per(state: State, action: int, trigger: int) -> int:
    """What rewards would pay for each PER_JOIN, PER_PARADOX or PER_DOWNSIZING of an action, or for its PER_BUILDING."""
    return sum_of(state.law, rewards_for(state, action), trigger) if state.law.reward_count else 0


def needs_trial(state: State, action: int) -> bool:
    """Does a hook read the boards after this action, so that only trying it shows what is paid?"""
    return state.foresight is not None and foresight_of(state).payoff(state, action, True).read & w.READS_BOARDS != 0


def payoff_hash(state: State, action: int) -> Long:
    """Actions that do the same to the boards are also paid the same, if they have the same hash here."""
    key: Long = 0
    minds_purse: bool = False
    law = state.law
    if law.reward_count:
        rewards = rewards_for(state, action)
        for reward in range(law.reward_count):
            trigger = law.prizes[reward].trigger
            if trigger == verb_in(action) or trigger > w.RENOVATE:
                minds_purse = minds_purse or has_bit(rewards & law.fines & ~law.final_rewards, reward)
            if trigger > w.RENOVATE and has_bit(law.terrain_rewards, reward):
                key ^= blend(reward, covers(state, reward, action))
        key ^= sum_of(law, rewards, verb_in(action))
    if state.foresight is not None:
        foresight = foresight_of(state)
        key ^= foresight.hash(state, action)
        minds_purse = minds_purse or foresight.minds_purse
    return blend(key, state.ecus[state.seat] if minds_purse else w.NONE) if key or minds_purse else 0


def covers(state: State, reward: int, action: int) -> bool:
    """Does the action's tile cover terrain that the reward names?"""
    return state.law.land.terrain(cell_in(action), side_of(kind_in(action))) & state.law.prizes[reward].terrains != 0


class Zones:
    """Splits the sites of a tile into zones, within each of which rewards and hooks pay alike."""

    def __init__(self) -> None:
        self.left = zeros(w.ROWS)

    def begin(self, state: State, action: int, sites: Sites) -> None:
        self.action, self.sites = action, sites
        self.rewards = 0  # those that tell its sites apart
        for reward in range(state.law.reward_count):
            prize = state.law.prizes[reward]
            fits = has_bit(prize.kinds, kind_in(action))
            pays_here = prize.trigger == verb_in(action) and has_bit(prize.eras, era_in(action))
            if fits and (prize.trigger > w.RENOVATE or pays_here):
                self.rewards |= state.law.terrain_rewards & 1 << reward
        self.is_whole: bool = not self.rewards and state.foresight is None
        self.has_more = True
        if not self.is_whole:
            self.left[:] = sites.rows

    def advance(self, state: State) -> bool:
        """Narrow the rows of the sites to the next zone, if there is one."""
        if self.is_whole:
            had_more: bool = self.has_more
            self.has_more = False
            return had_more
        law, sites = state.law, self.sites
        first_row: int = w.MARGIN
        while first_row < law.end_row and not self.left[first_row]:
            first_row += 1
        if first_row == law.end_row:
            return False
        first = with_cell(self.action, cell_at(first_row, lowest_bit(self.left[first_row])))
        sites.rows[:] = self.left
        for reward in range(law.reward_count):
            if has_bit(self.rewards, reward):
                rows = rewarded_rows(reward, side_of(kind_in(first)))
                outside: int = 0 if covers(state, reward, first) else -1
                for row in range(w.MARGIN, law.end_row):
                    sites.rows[row] &= law.terrain_rows[rows + row] ^ outside
        if state.foresight is not None:
            foresight_of(state).keep_alike(state, first, sites.rows)
        for row in range(w.MARGIN, law.end_row):
            self.left[row] &= ~sites.rows[row]
        self.left[first_row] &= ~(1 << column_of(cell_in(first)))
        return True
