# compiled
"""The network's inputs that hold for a whole turn: the rules, and each seat's turns to come."""

from chronosim.bots.candidates.routes import pawns_in_pair
from chronosim.bots.evaluators.network.inputs import MOST_FARES, Purse, Seat, Setting
from chronosim.bots.evaluators.network.layout import Prices
from chronosim.engine import words as w
from chronosim.engine.bits import cards_of, count_bits, inline, records
from chronosim.engine.deck import in_all
from chronosim.engine.income import incomes_from
from chronosim.engine.odds import chance_in_hidden_hand
from chronosim.engine.order import next_turn_of, round_of, seat_on, usual_terms
from chronosim.engine.pawns import pawn_pair
from chronosim.engine.state import State
from chronosim.engine.terms import Terms, one_card_offer, tile_offer


class Context:
    def __init__(self) -> None:
        self.setting, self.seats = Setting(), records(Seat, w.SEATS)
        self.prices = Prices()

    def prepare(self, state: State, learner: int) -> None:
        """Describe the game once this turn is over. `learner` is the one seat that plays no fixed strategy, or NONE."""
        self.fare: int = state.law.terms.travel_cost
        if self.prices.terms is not state.law.terms:
            self.prices.take_up(state.law.terms)
        self._describe_setting(state)
        for seat in range(state.law.players):
            self._describe_seat(state, seat)
            self.seats[seat].is_fixed = learner != w.NONE and seat != learner

    def _describe_setting(self, state: State) -> None:
        law, terms, deck = state.law, state.law.terms, in_all(state.law.deck)
        follower = seat_on(state, min(state.turn + 1, law.turns))
        pawns = pawn_pair(state, follower)
        cheap = fair = 0
        for row in range(w.MARGIN, law.end_row):
            cheap += count_bits(self.prices.cheap[w.HAMLET * w.ROWS + row] & ~state.might.taken[row])
            fair += count_bits(self.prices.fair[w.HAMLET * w.ROWS + row] & ~state.might.taken[row])
        self.setting = Setting(
            rivals=law.players - 1,
            turns_left=as_input(law.turns - state.turn),
            rounds_left=in_steps(law.rounds - state.round, 12),
            incomes_left=incomes_from(law, state.round + 1),
            hand_size=law.hand_size,
            cards_per_pawn=terms.cards_per_pawn,
            watchtower=law.value[0],
            keep=law.value[1],
            castle=law.value[2],
            chapel=law.value[3],
            monastery=law.value[4],
            abbey=law.value[5],
            hamlet=law.value[6],
            town=law.value[7],
            city=law.value[8],
            might_military=in_steps(bonus_for(terms, w.MIGHT, w.MILITARY), 6),
            might_religious=in_steps(bonus_for(terms, w.MIGHT, w.RELIGIOUS), 6),
            might_civil=in_steps(bonus_for(terms, w.MIGHT, w.CIVIL), 6),
            faith_military=in_steps(bonus_for(terms, w.FAITH, w.MILITARY), 6),
            faith_religious=in_steps(bonus_for(terms, w.FAITH, w.RELIGIOUS), 6),
            faith_civil=in_steps(bonus_for(terms, w.FAITH, w.CIVIL), 6),
            renovate=in_steps(terms.offers[one_card_offer(w.REASON, w.MILITARY)].bonus, 5),
            exchange=in_steps(terms.exchange_cost, 5),
            travel=in_steps(terms.travel_cost, 5),
            demolish=in_steps(terms.offers[one_card_offer(w.MIGHT, w.CIVIL)].ecus, 4),
            cheap_land=cheap // 24,
            dear_land=(fair - cheap) // 24,
            surcharge_in_ecus=terms.in_ecus,
            military_cards=16 * law.deck[w.MILITARY] // deck,
            religious_cards=16 * law.deck[w.RELIGIOUS] // deck,
            civil_cards=16 * law.deck[w.CIVIL] // deck,
            keeps_left=state.stock[1],
            monasteries_left=state.stock[4],
            towns_left=state.stock[7],
            hamlets_left=state.stock[w.HAMLET],
            medium_renovation=law.renovation[w.MEDIUM],
            large_renovation=law.renovation[w.LARGE],
            ruins_score=law.ruins_score,
            keep_cards=law.keep_cards,
            market=law.market,
            market_military=cards_of(state.market, w.MILITARY),
            market_religious=cards_of(state.market, w.RELIGIOUS),
            collects_everywhere=not law.income_needs_pawn,
            next_ecus=as_input(state.ecus[follower]),
            next_on_faith=pawns_in_pair(pawns, w.FAITH),
            next_on_reason=pawns_in_pair(pawns, w.REASON),
            two_military=chance_in_hidden_hand(state, state.seat, w.MILITARY, 2) >> 5,
            two_religious=chance_in_hidden_hand(state, state.seat, w.RELIGIOUS, 2) >> 5,
            two_civil=chance_in_hidden_hand(state, state.seat, w.CIVIL, 2) >> 5,
            three_military=chance_in_hidden_hand(state, state.seat, w.MILITARY, 3) >> 4,
            three_religious=chance_in_hidden_hand(state, state.seat, w.RELIGIOUS, 3) >> 4,
            three_civil=chance_in_hidden_hand(state, state.seat, w.CIVIL, 3) >> 4,
        )

    def _describe_seat(self, state: State, seat: int) -> None:
        law, closed = state.law, ~usual_terms(state, seat).open_boards
        next_turn = next_turn_of(state, seat)
        next_round = round_of(law, next_turn)
        incomes: int = incomes_from(law, next_round)
        turns_left = law.rounds + 1 - next_round
        bonus = max(bonus_for(law.terms, w.MIGHT, w.MILITARY), bonus_for(law.terms, w.FAITH, w.MILITARY))
        turns = rivals = 0
        for turn in range(state.turn + 1, law.turns + 1 if incomes else 0):
            if seat_on(state, turn) != seat:
                rivals += 1
                continue
            turns += 1
            if law.pays[round_of(law, turn)]:
                break
        self.seats[seat] = Seat(
            wait=next_turn - state.turn if next_turn <= law.turns else 0,
            turns_left=in_steps(turns_left, 12),
            incomes=incomes,
            turns_to_income=turns,
            rival_turns=as_input(rivals),
            is_fixed=0,
            cubes=state.cubes[seat],
            might_closed=closed >> w.MIGHT & 1,
            faith_closed=closed >> w.FAITH & 1,
            reason_closed=closed >> w.REASON & 1,
            bonuses_to_come=in_steps(bonus * turns_left // 4, 3),
        )


def bonus_for(terms: Terms, era: int, colour: int) -> int:
    return terms.offers[tile_offer(era, 3 * colour + 1, w.NONE)].bonus


@inline
def as_input(count: int) -> int:
    """An input must fit a byte."""
    return min(count, 99)


def in_steps(count: int, exact: int) -> int:
    """Count one by one up to `exact`, and beyond that in steps that each grow by about a third."""
    steps, reached = min(count, exact), exact
    while reached < count:
        steps, reached = steps + 1, reached + (reached + 2) // 3
    return steps


def purse_of(pawns: int, ecus: int, kept: int, fare: int) -> Purse:
    return Purse(
        ecus=min(ecus, 8),
        pawns_on_faith=pawns_in_pair(pawns, w.FAITH),
        pawns_on_reason=pawns_in_pair(pawns, w.REASON),
        pawns_apart=pawns // 3 != pawns % 3,
        kept_military=cards_of(kept, w.MILITARY),
        kept_religious=cards_of(kept, w.RELIGIOUS),
        kept_civil=cards_of(kept, w.CIVIL),
        fares=MOST_FARES if ecus >= MOST_FARES * fare else ecus // max(1, fare),
    )
