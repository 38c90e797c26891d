@cython.final
cdef class Hands:
    cdef Lines lines
    cdef int visit, discount
    cdef int visited[4096]
    cdef Use uses[4096]

    cdef void search(self, State state, int cards, int size, int width) noexcept
    cdef Use use_of(self, int hand) noexcept
    @cython.locals(best=int)
    cdef int best_swap(self, State state, int hand) noexcept
    cdef Use best_use(self, State state, int hand) noexcept
    cdef Redraw best_redraw(self, State state, int size, long long price) noexcept
    @cython.locals(total=cython.longlong)
    cdef long long _expected_score(self, State state, Forecast passing, int kept, int size) noexcept

@cython.locals(most=int)
cdef int within_reach(int hand) noexcept
