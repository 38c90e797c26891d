"""Cuts the candidates down to the most promising sites of each offer, before any is played out."""

from chronosim.bots.candidates.moves import MOST_MOVES, Candidates, Move
from chronosim.bots.evaluators.evaluator import ECU, Evaluator
from chronosim.engine import words as w
from chronosim.engine.bits import head_of, zeros
from chronosim.engine.payoffs import payoff_of, payoff_per
from chronosim.engine.state import State

CACHED = 2048
EXTRA_CARD = ECU // 2  # what a site must promise for each card that it costs beyond another's


class Shortlist:
    """Every offer keeps at least one site, so the evaluator sees all that the rules pay for."""

    def __init__(self, evaluator: Evaluator) -> None:
        if not w.COMPILED:
            self.cached_keys, self.cached = zeros(CACHED), zeros(CACHED)
            self.guesses, self.extra_cards = zeros(MOST_MOVES), zeros(MOST_MOVES)
        self.evaluator = evaluator
        self.length = 0  # the sites that an offer keeps
        self.generation = 0  # a guess is cached until this is raised

    def apply(self, state: State, candidates: Candidates) -> None:
        kept = first = 0
        while first < candidates.count:
            end = first + 1
            while end < candidates.count and same_offer(candidates.moves[first], candidates.moves[end]):
                end += 1
            for index in range(first, end if end > first + 1 else 0):
                self._guess(state, index, candidates.moves[index])
            for index in range(first, end):
                if end == first + 1 or self._is_listed(index, first, end):
                    candidates.moves[kept] = candidates.moves[index]
                    kept += 1
            first = end
        candidates.count = kept

    def _guess(self, state: State, index: int, move: Move) -> None:
        slot = move.key & CACHED - 1
        if self.cached_keys[slot] != move.key ^ self.generation << 12:
            self.cached_keys[slot] = move.key ^ self.generation << 12
            self.cached[slot] = self.evaluator.guess(state, move)
        self.extra_cards[index] = move.surcharge + move.link_cards
        guess = self.cached[slot] - ECU * move.ecus - EXTRA_CARD * self.extra_cards[index]
        if state.law.reward_count or state.foresight is not None:
            guess += ECU * (payoff_of(state, move.action) + payoff_per(state, move.action, w.PER_BUILDING))
        self.guesses[index] = guess & ~15 | move.luck & 15

    def _is_listed(self, index: int, first: int, end: int) -> bool:
        """A site competes only with those that take no more cards, since the hand may have none to spare."""
        better = 0
        for other in range(first, end):
            lead = self.guesses[other] - self.guesses[index] + (other < index)
            if lead > 0 and self.extra_cards[other] <= self.extra_cards[index]:
                better += 1
                if better == self.length or lead > self.slack:
                    return False
        return True


def same_offer(one: Move, other: Move) -> bool:
    return head_of(one.action) == head_of(other.action) and one.colour == other.colour and one.cards == other.cards
