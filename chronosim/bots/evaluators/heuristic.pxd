cdef class Heuristic(Evaluator):
    cdef Appraiser appraiser
    cdef State refreshed
    cdef Weights weights
    cdef Totals base, change
    cdef long long boards, base_off_the_boards
    cdef int prizes[w.SEATS]
    cdef int reserve, unattended, remembered
    cdef int love[w.ERAS]
    cdef int scale[w.ERAS]
    cdef int perch[w.PAIRS]
    cdef int paying[w.PAIRS]
    cdef Appraisal parts[w.ERAS * w.SLOTS]
    cdef short buckets[BUCKETS]
    cdef Memory memories[MEMORIES]

    cpdef long long evaluate(self, State state, int seat) except? -1
    @cython.locals(liking=int)
    cdef void prepare(self, State state, int seat) noexcept
    cdef void refresh(self, State state) noexcept
    cdef void compare(self, State trial, int action) noexcept
    cdef void _compare_boards(self, Board board, Board before) noexcept
    @cython.final
    cdef inline void _count(self, int era, Appraisal domain, int times) noexcept
    @cython.final
    @cython.locals(total=cython.longlong)
    cdef inline long long _off_the_boards(self, State state, bint thorough) noexcept
    @cython.final
    cdef inline void _add_up(self) noexcept
    @cython.final
    cdef inline long long _future(self, int era) noexcept
    cdef void remember(self, long long key) noexcept
    cdef bint recall(self, long long key) noexcept
    cdef void forget(self) noexcept
    cdef long long worth(self, int pawns, int ecus) noexcept
    cdef long long hope(self) noexcept

cdef inline Totals no_change() noexcept
