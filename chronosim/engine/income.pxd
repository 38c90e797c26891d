cdef int takings(Board board, int home) noexcept
cdef int collectors(Board board, int home) noexcept
cdef int board_income(Board board, int seat) noexcept
@cython.locals(present=bint)
cdef int collected(State state, int seat, int era) noexcept
