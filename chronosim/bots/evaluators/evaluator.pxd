cdef class Evaluator:
    cdef State shown
    cdef int seat, ecus
    cdef bint collects

    cpdef long long evaluate(self, State state, int seat) noexcept
    cdef void prepare(self, State state, int seat) noexcept
    cdef void survey(self, State state) noexcept
    cdef void compare(self, State trial, int action) noexcept
    cdef void remember(self, long long sign) noexcept
    cdef bint recall(self, long long sign) noexcept
    cdef long long worth(self, int pawns, int ecus) noexcept
    cdef long long hope(self) noexcept
