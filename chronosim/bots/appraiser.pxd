from chronosim.bots.weights cimport Weights

@cython.final
cdef class Appraiser:
    cdef Tenure tenure
    cdef Weights weights
    cdef int seat
    cdef long long due, later, rivals, hope
    cdef int rivalry[5]
    cdef int incomes_left[5]
    cdef int time_left[5]
    cdef int mine[64]
    cdef int theirs[64]
    cdef int richness[32]
    cdef int growth[4]
    cdef int upgrade[18]

    @cython.locals(first_round=int)
    cdef void prepare(self, State state, int seat, Tenure tenure) noexcept
    cdef void _weigh_rivals(self, State state) noexcept
    cdef void appraise(self, Board board, int home) noexcept
    cdef inline void _appraise_held(self, Board board, int home) noexcept
    @cython.locals(worth=cython.longlong)
    cdef inline void _credit_holding(self, int era, int held, int civil, int growth, int chance) noexcept
    cdef inline void _credit_seat(self, int seat, long long worth) noexcept
    cdef void _appraise_reason(self, Board board, int home) noexcept
