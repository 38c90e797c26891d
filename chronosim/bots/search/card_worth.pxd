@cython.final
cdef class CardWorth:
    cdef Weights weights
    cdef int thrown
    cdef long long uses[SUITS]
    cdef long long plain[w.COLOURS]
    cdef Leftover leftovers[SUITS * COUNTS]

    cdef void learn(self, Trials trials) noexcept
    @cython.locals(worth=cython.longlong)
    cdef long long of(self, int hand) noexcept
    cdef Leftover after(self, State state, Move move) noexcept
    @cython.locals(best=cython.longlong)
    cdef long long best_redraw(self, State state, int size) noexcept
    @cython.locals(best=int)
    cdef int best_swap(self, State state) noexcept
    @cython.locals(total=cython.longlong)
    cdef long long _expected(self, State state, int kept, int drawn) noexcept
