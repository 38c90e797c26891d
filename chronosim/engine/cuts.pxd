@cython.final
cdef class Cuts:
    cdef long long clock, began
    cdef int loss
    cdef long long reached_at[w.SLOTS]
    cdef long long lowest[w.SLOTS]

    cdef int worst(self, Board board, int leader) noexcept
    @cython.locals(civil=int, lost=int)
    cdef int _visit(self, Board board, int slot) noexcept
