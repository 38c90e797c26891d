@cython.final
cdef class Context:
    cdef Prices prices
    cdef int fare
    cdef Setting setting
    cdef Seat seats[w.SEATS]

    cdef void prepare(self, State state, int learner) noexcept
    @cython.locals(cheap=int, fair=int)
    cdef void _describe_setting(self, State state) noexcept
    @cython.locals(turns=int, incomes=int, rivals=int)
    cdef void _describe_seat(self, State state, int seat) noexcept

cdef int bonus_for(Terms terms, int era, int colour) noexcept
cdef int pawns_on(int pair, int era) noexcept
cdef inline int as_input(int count) noexcept
@cython.locals(steps=int, reached=int)
cdef int in_steps(int count, int exact) noexcept
cdef Purse purse_of(int pawns, int ecus, int kept, int fare) noexcept
