cdef inline int takings(Board board, int home) noexcept
cdef inline int collectors(Board board, int home) noexcept
cdef int board_income(Board board, int seat) noexcept
cdef int boards_paying(Law law, int pawns) noexcept
cdef void collect(State state) noexcept
cdef int incomes_from(Law law, int round_) noexcept
cdef void count_incomes(State state, int* incomes) noexcept
cdef int best_income(Law law, int* incomes, int seat) noexcept
cdef int boards_within_reach(State state, int seat) noexcept
