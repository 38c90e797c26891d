cdef class OneMove(Search):
    cdef Weights weights
    cdef CardWorth cards

    cdef make_plan(self)
    cdef int cards_to_keep(self, int planned) except -1
    cpdef list weighed(self, View view)
    @cython.locals(best=int, best_score=cython.longlong)
    cdef void _plan_move(self) noexcept
    cdef bint _plans_exchange(self) noexcept
    cdef bint _plans_swap(self) noexcept
    cdef void _weigh_hand(self) noexcept
    cdef void _weigh_fresh_hands(self, int size) noexcept
    cdef void _weigh(self, int hand, int cards) noexcept
