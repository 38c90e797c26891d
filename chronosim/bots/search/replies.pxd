@cython.final
cdef class Replies:
    cdef Trials trials
    cdef Weights weights
    cdef int next_turn
    cdef int rival_odds[SUITS]
    cdef int own_odds[SUITS]
    cdef long long best[SUITS]

    cdef void prepare(self, State state) noexcept
    @cython.locals(collects=bint)
    cdef long long outcome(self, State state) noexcept
    @cython.locals(total=cython.longlong)
    cdef long long _expected_best(self, State state, int side) noexcept
