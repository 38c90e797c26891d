@cython.final
cdef class Land:
    cdef int end_row
    cdef long long key
    cdef int cells[w.ROWS]
    cdef int printed[w.ROWS]
    cdef int around[16 * w.LARGE]
    cdef unsigned char under[w.SIDES * w.CELLS]

    @cython.locals(rows=tuple, under=str, line=str)
    cdef _read_terrain(self, rows, dict flags)
    cdef int terrain(self, int cell, int side) noexcept
    cdef bint is_printed(self, int cell) noexcept
