cdef bint overlaps(Board board, int slot, int cell, int side) noexcept
cdef bint is_clear(Board board, int cell, int side, int old) noexcept
cdef int upgraded(Board board, int cell, int side) noexcept
cdef int home_of(Board board, int cell, int side, int old) noexcept
cdef bint would_tie(Board board, int kind, int cell, int old, int home) noexcept

@cython.final
@cython.no_gc
cdef class Remains:
    cdef Board board
    cdef int home, cell, side
    cdef int standing[w.ROWS]
    cdef int reached[w.ROWS]

    cdef void trace(self, Board board, int home, int cell, int side) noexcept
    cdef void _spread(self) noexcept
    @cython.locals(best=int)
    cdef int highest(self, int colour) noexcept
