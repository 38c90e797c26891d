@cython.final
cdef class Links:
    cdef Terms terms
    cdef int era
    cdef int free[SPAN]
    cdef int beside_own[SPAN]
    cdef int edges[w.SLOTS * SPAN]
    cdef int bridges[w.SLOTS * SPAN]

    cdef void look(self, State state, Board board) noexcept
    @cython.locals(held=int)
    cdef inline void _outline(self, Board board, int home, int seat) noexcept
    @cython.locals(level=int, touching=int)
    cdef int sites(self, int home, int side, int row) noexcept
    cdef int near_own(self, int side, int row) noexcept
    @cython.locals(best=int, best_luck=cython.longlong)
    cdef int cell(self, int home, int site, int side, long long luck) noexcept

cdef int covering(int cells, int side) noexcept
