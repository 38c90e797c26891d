@cython.final
cdef class Trials:
    cdef Judge judge
    cdef State state, trial, chosen, shrunk
    cdef Sites choices, places
    cdef long long dice, best
    cdef int remembered
    cdef short index[32768]
    cdef long long memory[163840]

    cdef void new_turn(self, long long dice) noexcept
    cdef void begin(self, State state) noexcept
    cdef void attempt(self, int action, long long sign, int horizon) noexcept
    cdef int relish(self, State state, int action) noexcept
    cdef inline bint _recall(self, long long sign) noexcept
    cdef inline void _remember(self, long long sign) noexcept
    cdef void settle(self, State state) noexcept
    @cython.locals(choosing=bint, best_worth=cython.longlong, best_luck=cython.longlong)
    cdef int answer(self, State state) noexcept
