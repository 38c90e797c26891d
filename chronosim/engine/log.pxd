@cython.final
cdef class Table:
    cdef object names, array
    cdef int[::1] cells
    cdef Py_ssize_t width, size, kept

    cdef int begin_row(self) except -1
    cdef inline void add(self, int value) noexcept

@cython.final
cdef class Log:
    cdef Table results, turns, actions
    cdef readonly int games
    cdef int step, hand, ecus, bonus, surcharge_cards
    cdef int incomes[15]
    cdef int incomes_before[15]

    cdef void begin_game(self, State state) noexcept
    cdef void _begin_turn(self, State state) noexcept
    @cython.locals(tiling=bint)
    cdef int record(self, State state, int action) except -1
    cdef void _add_place(self, State state, int action) noexcept
    @cython.locals(empty=int)
    cdef int _add_turn(self, State state, int kept) except -1
    cdef void _count_incomes(self, State state) noexcept
    cdef void _fill_due(self, State state) noexcept
    @cython.locals(winners=int)
    cdef int _add_results(self, State state) except -1

cdef int covered(Board board) noexcept
@cython.locals(count=int)
cdef int count_domains(Board board, int least_owners) noexcept
