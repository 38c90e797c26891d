# compiled
"""Rewards and fines (rule 11.7).

A set of rewards is a bit for each, in the order of their names.
"""

from chronosim.engine import words as w
from chronosim.engine.bits import Array, cell_in, cubes_of, era_in, has_bit, kind_in, lays_tile, side_of, verb_in
from chronosim.engine.law import Law, Prize
from chronosim.engine.state import State


def applies(prize: Prize, era: int, kind: int, terrain: int) -> bool:
    return has_bit(prize.eras, era) and has_bit(prize.kinds, kind) and prize.terrains & terrain != 0


def rewards_for(state: State, action: int) -> int:
    """The rewards whose era, kind and terrain fit an action that is about to be taken, whatever they are for."""
    law, verb, cell = state.law, verb_in(action), cell_in(action)
    era: int = kind_in(action) if verb == w.TRAVEL else era_in(action)
    kind: int = 0
    terrain: int = w.PLAIN
    if w.BUILD <= verb <= w.RENOVATE:
        board = state.board(era)
        kind = kind_in(action) if lays_tile(action) else board.tiles[board.grid[cell]].kind
        terrain = law.land.terrain(cell, side_of(kind))
    rewards: int = 0
    for reward in range(law.reward_count):
        rewards |= applies(law.prizes[reward], era, kind, terrain) << reward
    return rewards


def sum_of(law: Law, rewards: int, trigger: int) -> int:
    """What those of a set of rewards that are for this trigger pay together, each time that it happens."""
    ecus = 0
    for reward in range(law.reward_count):
        if has_bit(rewards, reward) and law.prizes[reward].trigger == trigger:
            ecus += law.prizes[reward].ecus
    return ecus


def before_action(state: State, action: int) -> None:
    """Note which rewards the action can earn. An answer in a tie continues the action that caused the tie."""
    if state.law.reward_count:
        if verb_in(action) != w.CHOOSE and verb_in(action) != w.SHRINK:
            state.rewarded = rewards_for(state, action)
        state.tally_before[:] = state.tally


def after_action(state: State, action: int) -> None:
    """Pay the rewards for an action and for what it set off. In a trial, the house rules then pay as well."""
    for reward in range(state.law.reward_count):
        if has_bit(state.rewarded, reward):
            pay_reward(state, reward, state.seat, occurrences(state, state.law.prizes[reward].trigger, action))
    if state.foresight is not None:
        state.foresight.after_action(state, action)


def occurrences(state: State, trigger: int, action: int) -> int:
    if trigger <= w.RENOVATE:
        return 1 if trigger == verb_in(action) else 0
    if trigger >= w.PER_BUILDING:
        return 0
    event: int = w.JOIN if trigger == w.PER_JOIN else w.PARADOX if trigger == w.PER_PARADOX else w.DOWNSIZING
    return state.tally[event] - state.tally_before[event]


def pay_reward(state: State, reward: int, seat: int, times: int) -> None:
    """A fine takes no more than the seat has."""
    ecus = max(times * state.law.prizes[reward].ecus, -state.ecus[seat])
    if ecus:
        state.pay(seat, ecus, w.REWARD)
        state.note(w.REWARDED, reward, seat, ecus)


def pay_final_rewards(state: State) -> None:
    for reward in range(state.law.reward_count):
        if has_bit(state.law.final_rewards, reward):
            for seat in range(state.law.players):
                state.counts[seat] = 0
            add_holdings(state, state.law.prizes[reward], state.counts, 1)
            for seat in range(state.law.players):
                pay_reward(state, reward, seat, state.counts[seat])


def add_final_rewards(state: State, ecus: Array[int]) -> None:
    """Add, by seat, what the rewards for buildings and cubes would pay if the game ended now."""
    for reward in range(state.law.reward_count):
        if has_bit(state.law.final_rewards, reward):
            add_holdings(state, state.law.prizes[reward], ecus, state.law.prizes[reward].ecus)


def add_holdings(state: State, prize: Prize, totals: Array[int], each: int) -> None:
    """Add `each` to a seat's total for every building or cube of that seat that the reward counts."""
    for era in range(w.ERAS):
        board = state.board(era)
        is_counted: bool = (era == w.REASON) == (prize.trigger == w.PER_CUBE)
        for slot in range(1, board.slots if is_counted else 0):
            kind = board.tiles[slot].kind
            if not has_bit(prize.kinds, kind) or not board.tiles[slot].domain:
                continue
            tile = board.tiles[slot]
            if applies(prize, era, kind, board.land.terrain(tile.cell, side_of(kind))):
                if tile.owner != w.NONE:
                    totals[tile.owner] += each
                for seat in range(state.law.players if tile.cubes else 0):
                    totals[seat] += each * cubes_of(tile.cubes, seat)
