from chronosim.bots.candidates.moves cimport MOST_MOVES

@cython.final
cdef class Trials:
    cdef Evaluator evaluator
    cdef Candidates candidates
    cdef Shortlist shortlist
    cdef State state, trial, chosen, shrunk
    cdef Sites choices, places
    cdef long long standing, last_answer_worth
    cdef int side, resting_place, rested, rested_ecus
    cdef bint travel_pays
    cdef long long generation
    cdef long long asked_keys[CACHED_ANSWERS]
    cdef int answers[CACHED_ANSWERS]
    cdef int fares[w.ERAS]
    cdef Outcome outcomes[MOST_MOVES]

    cdef void begin_turn(self, int player, long long seed) noexcept
    cdef void begin(self, State state) noexcept
    cdef inline void _price_travels(self, State state) noexcept
    cdef int spare_travel(self, State state) noexcept
    cdef void stand(self, State state) noexcept
    cdef long long judge(self, State state) noexcept
    cdef Forecast forecast(self) noexcept
    cdef void weigh(self, State state, int hand, int cards) noexcept
    cdef inline void _try(self, Move move) noexcept
    @cython.locals(best=cython.longlong)
    cdef inline void _choose_route(self, int index) noexcept
    cdef inline long long _rest(self, int pawns, int spent, int most_travels) noexcept
    cdef void settle(self, State state) noexcept
    @cython.locals(choosing=bint, best_worth=cython.longlong, best_luck=cython.longlong)
    cdef int _answer(self, State state, bint in_haste) noexcept
    cdef int _quick_tie_choice(self, State state) noexcept
    cdef int answer(self, State state) noexcept
    cdef inline void _settle_trial(self) noexcept
