@cython.final
cdef class Cuts:
    cdef long long keys[KNOWN]
    cdef int losses[KNOWN]
    cdef int body[w.ROWS]
    cdef int reached[w.ROWS]

    cdef void forget(self) noexcept
    cdef int worst(self, Board board, int home) noexcept
    @cython.locals(growing=bint, lost=int, neighbours=int)
    cdef int _lost_without(self, Board board, int home, int gone) noexcept
