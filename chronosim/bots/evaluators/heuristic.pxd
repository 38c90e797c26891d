cdef class Heuristic(Evaluator):
    cdef Appraiser appraiser
    cdef State surveyed
    cdef Weights weights
    cdef Outlook base, change
    cdef long long boards
    cdef int reserve, unattended, remembered
    cdef int love[w.ERAS]
    cdef int scale[w.ERAS]
    cdef int perch[w.PAIRS]
    cdef int paying[w.PAIRS]
    cdef Appraisal parts[w.ERAS * w.SLOTS]
    cdef short index[INDEX_SIZE]
    cdef Memory memories[MEMORIES]

    cpdef long long evaluate(self, State state, int seat) noexcept
    @cython.locals(liking=int)
    cdef void prepare(self, State state, int seat) noexcept
    cdef void survey(self, State state) noexcept
    cdef void compare(self, State trial, int action) noexcept
    cdef void _compare_boards(self, Board board, Board before) noexcept
    @cython.final
    cdef inline void _count(self, int era, Appraisal domain, int times) noexcept
    @cython.final
    cdef inline int _relish(self, State trial, int action) noexcept
    @cython.final
    cdef inline void _add_up(self) noexcept
    @cython.final
    cdef inline long long _future(self, int era) noexcept
    cdef void remember(self, long long sign) noexcept
    cdef bint recall(self, long long sign) noexcept
    cdef long long worth(self, int pawns, int ecus) noexcept
    cdef long long hope(self) noexcept

cdef inline Outlook no_change() noexcept
