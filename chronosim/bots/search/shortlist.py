# compiled
"""Cuts the candidates down to the most promising ones, before any is played out."""

from chronosim.bots.candidates.move import MOST_MOVES, Move
from chronosim.bots.candidates.moves import Candidates
from chronosim.bots.evaluators.evaluator import ECU, Evaluator
from chronosim.engine import words as w
from chronosim.engine.bits import Long, era_in, inline, verb_in, zeros
from chronosim.engine.pawns import fare
from chronosim.engine.payoffs import needs_trial, payoff_of, payoff_per
from chronosim.engine.state import State

CACHED_GUESSES = 2048
GROUPS = 2 * w.COLOURS * (w.MOST_CARDS + 1) * 2 * w.ERAS
SLACK = ECU // 3  # for each place on the list, how far a move may be behind the best of its group
NO_GUESS = -1_000_000_000
LUCK_BITS = 15  # the low bits of a guess, in which luck decides between equal ones
EXTRA_CARD = ECU // 2  # what a move must promise for each card that it takes for a surcharge or a link


class Shortlist:
    """Moves compete in groups, of which each keeps its best `length`.

    Moves that take extra cards form odd-numbered groups of their own, since the hand may have none to spare. They must
    also come close to the best of the even group before, which does the same without them.
    """

    def __init__(self, evaluator: Evaluator) -> None:
        self.cached_keys, self.cached = zeros(CACHED_GUESSES, Long), zeros(CACHED_GUESSES)
        self.guesses, self.groups, self.near_best = zeros(MOST_MOVES), zeros(MOST_MOVES), zeros(MOST_MOVES)
        self.best = zeros(GROUPS)
        self.evaluator = evaluator
        self.length = 0
        self.generation: Long = 0  # a guess is cached until this is raised

    def apply(self, state: State, candidates: Candidates) -> None:
        """Drop the moves that are far behind the best of their group, and then those that too many others beat."""
        for group in range(GROUPS):
            self.best[group] = NO_GUESS
        for index in range(candidates.count):
            group, guess = group_of(state, candidates.moves[index]), self._guess(state, candidates.moves[index])
            self.groups[index], self.guesses[index] = group, guess
            self.best[group] = max(self.best[group], guess)
        count: int = 0
        for index in range(candidates.count):
            group, guess = self.groups[index], self.guesses[index]
            self.near_best[count], self.groups[count], self.guesses[count] = index, group, guess
            count += guess + SLACK * self.length >= max(self.best[group], self.best[group & ~1])
        candidates.count = 0
        for index in range(count):
            better: int = 0
            for other in range(count):
                better += (self.groups[other] == self.groups[index]) & (self.guesses[other] > self.guesses[index])
            if better < self.length:
                candidates.moves[candidates.count] = candidates.moves[self.near_best[index]]
                candidates.count += 1

    @inline
    def _guess(self, state: State, move: Move) -> int:
        key, slot = move.key ^ (self.generation * 4 + move.travels) << 12, move.key & CACHED_GUESSES - 1
        if self.cached_keys[slot] != key:
            self.cached_keys[slot], self.cached[slot] = key, self.evaluator.guess(state, move)
        guess = self.cached[slot] + ECU * sure_gain(state, move) - EXTRA_CARD * (move.surcharge + move.link_cards)
        return guess & ~LUCK_BITS | move.luck & LUCK_BITS


def group_of(state: State, move: Move) -> int:
    """Moves that need the same cards compete, except that demolitions and moves on Reason are groups of their own.

    Those two kinds pay only in a later move, if at all. Where only a trial shows what a house rule pays, each board
    is a group too.
    """
    era = era_in(move.action)
    stands_apart: bool = era == w.REASON or (state.foresight is not None and needs_trial(state, move.action))
    board: int = era if stands_apart else w.MIGHT
    suit = move.colour * (w.MOST_CARDS + 1) + move.cards
    group: int = (suit * w.ERAS + board) * 2 + (verb_in(move.action) == w.DEMOLISH)
    return group * 2 + (move.surcharge + move.link_cards > 0)


def sure_gain(state: State, move: Move) -> int:
    """Return the écus that the engine says a move would earn, less those that it would cost."""
    ecus = move.bonus - move.ecus - fare(state, move.travels)
    if state.law.reward_count or state.foresight is not None:
        ecus += payoff_of(state, move.action) + payoff_per(state, move.action, w.PER_BUILDING)
    return ecus
