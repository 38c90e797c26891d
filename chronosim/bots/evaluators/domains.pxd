@cython.final
cdef class Appraiser:
    cdef Holdings holdings
    cdef Weights weights
    cdef Appraisal found
    cdef int seat
    cdef int rivalry[w.SEATS]
    cdef int incomes_left[w.SEATS]
    cdef int time_left[w.SEATS]
    cdef int mine[PROSPECTS]
    cdef int theirs[PROSPECTS]
    cdef int richness[RICHEST + 1]
    cdef int growth[w.SIDES]
    cdef int upgrade[w.REASON * w.KINDS]

    cdef void prepare(self, State state, int seat) noexcept
    cdef void _weigh_rivals(self, State state) noexcept
    cdef Appraisal appraise(self, Board board, int home) noexcept
    cdef inline void _appraise_held(self, Board board, int home) noexcept
    @cython.locals(worth=cython.longlong)
    cdef inline void _credit_holding(self, int era, int held, int civil, int growth, int chance) noexcept
    cdef inline void _credit_seat(self, int seat, long long worth) noexcept
    cdef void _appraise_reason(self, Board board, int home) noexcept
