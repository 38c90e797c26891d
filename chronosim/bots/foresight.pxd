@cython.final
cdef class Foresight:
    cdef Scout scout
    cdef int rival_odds[27]
    cdef int own_odds[27]
    cdef long long best[27]

    cdef void prepare(self, State state) noexcept
    @cython.locals(pays=bint)
    cdef long long outcome(self, State state) noexcept
    @cython.locals(total=cython.longlong)
    cdef long long _expected_best(self, State state, int side) noexcept
