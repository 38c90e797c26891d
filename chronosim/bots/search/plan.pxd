@cython.final
cdef class Plan:
    cdef Terms terms
    cdef int count, done, stood, sent
    cdef Intention steps[MOST_STEPS]

    cdef void clear(self) noexcept
    cdef void intend(self, State state, int pawns, int action) noexcept
    cdef bint fits(self, State state) noexcept
    cdef int next_action(self, State state) noexcept

cdef inline int one_pawn(int era) noexcept
cdef inline int whereabouts(State state) noexcept
cdef long long fingerprint(State state) noexcept
