@cython.final
cdef class Sites:
    cdef int rows[w.ROWS]
    cdef int near[w.ROWS]
    cdef int touched[w.ROWS]

    cdef bint to_build(self, State state, Board board, int kind) noexcept
    cdef void _respect_domains(self, Board board, int kind) noexcept
    cdef inline void mark_near(self, Board board, int home, int side) noexcept
    @cython.locals(owner=int)
    cdef bint to_upgrade(self, State state, Board board, int old_kind, int kind) noexcept
    cdef void _add_upgrades(self, State state, Board board, int old, int kind) noexcept
    @cython.locals(on_reason=bint, fits=bint)
    cdef bint for_one_card(self, State state, Board board, int colour) noexcept
    cdef void to_settle(self, State state) noexcept
    cdef int any_cell(self, long long seed) noexcept
    cdef inline void _clear(self) noexcept
    cdef inline bint _any(self, int end_row) noexcept

cdef int count_cells(int* rows) noexcept
cdef int nth_cell(int* rows, int index) noexcept
