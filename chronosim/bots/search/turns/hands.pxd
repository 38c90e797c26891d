@cython.final
cdef class Hands:
    cdef Lines lines
    cdef int visit, discount
    cdef int visited[4096]
    cdef Use uses[4096]

    cdef void learn(self, Lines lines) noexcept
    cdef Use use_of(self, int hand) noexcept
    @cython.locals(best=int)
    cdef int best_swap(self, State state, int hand) noexcept
    cdef Use best_use(self, State state, int hand) noexcept
    @cython.locals(total=cython.longlong)
    cdef long long expected_score(self, State state, Network network, long long* finals, int kept, int drawn) noexcept

@cython.locals(most=int)
cdef int within_reach(int hand) noexcept
