cdef class Search:
    cdef Weights weights
    cdef State state
    cdef Trials trials
    cdef HandWorth hands
    cdef Plan plan
    cdef View view
    cdef int turn
    cdef readonly bint is_done

    cdef plan_moves(self, View view)
    @cython.locals(action=int)
    cpdef Action decide(self, View view, frozenset without)
    cpdef list weighed(self, View view)
    cdef bint _plans_exchange(self) noexcept
    cdef bint _plans_swap(self) noexcept
    cdef void _weigh_hand(self) noexcept
    cdef void _weigh_fresh_hands(self, int size) noexcept
