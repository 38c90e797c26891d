@cython.final
cdef class Hands:
    cdef int chosen, at, keenness
    cdef long long uses[27]
    cdef long long plain[3]
    cdef long long rests[243]
    cdef int payments[243]

    cdef void learn(self, Scout scout) noexcept
    cdef long long worth(self, int hand) noexcept
    @cython.locals(at=int)
    cdef long long rest_after(self, State state, int colour, int cost, int surcharge) noexcept
    @cython.locals(best=cython.longlong)
    cdef long long best_redraw(self, State state, int size) noexcept
    @cython.locals(total=cython.longlong)
    cdef long long _expected(self, State state, int kept, int drawn) noexcept

cdef int likely_hand(State state) noexcept
