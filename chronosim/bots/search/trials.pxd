from chronosim.bots.candidates.moves cimport MOST_MOVES

@cython.final
cdef class Trials:
    cdef Evaluator evaluator
    cdef Candidates candidates
    cdef Pruning own_pruning, rival_pruning
    cdef State state, trial, chosen, shrunk
    cdef Sites choices, places
    cdef long long nodes, standing, answered
    cdef int resting_place, rested, rested_ecus
    cdef Outcome outcomes[MOST_MOVES]

    cdef void begin(self, State state) noexcept
    cdef void stand(self, State state) noexcept
    cdef long long judge(self, State state) noexcept
    @cython.locals(own=bint)
    cdef void weigh(self, State state, int hand, int cards) noexcept
    cdef void weigh_hand(self, State state) noexcept
    cdef void weigh_fresh_hands(self, State state, int size) noexcept
    cdef inline void _try(self, Move move) noexcept
    @cython.locals(best=cython.longlong)
    cdef inline void _choose_route(self, int index) noexcept
    cdef inline long long _rest(self, int pawns, int spent, int most_travels) noexcept
    cdef void settle(self, State state) noexcept
    @cython.locals(choosing=bint, best_worth=cython.longlong, best_luck=cython.longlong)
    cdef int _answer(self, State state, bint in_haste) noexcept
    cdef int answer(self, State state) noexcept
    cdef inline void _settle_trial(self) noexcept
