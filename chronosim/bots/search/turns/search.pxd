@cython.final
cdef class TurnSearch:
    cdef Effort effort
    cdef Network network
    cdef readonly State state
    cdef Trials trials
    cdef Lines lines, other_lines
    cdef Hands hands
    cdef Drafts drafts
    cdef Answers answers
    cdef Plan plan
    cdef View view
    cdef int turn, count
    cdef public int curiosity
    cdef readonly bint is_done
    cdef long long finals[w.SEATS]
    cdef Draft best[MOST_DRAFTS]
    cdef Draft polished[MOST_DRAFTS]
    cdef Ranked ranked[MOST_DRAFTS]

    @cython.locals(action=int)
    cpdef Action decide(self, View view, frozenset without)
    @cython.locals(best=int)
    cdef bint _plans_exchange(self) noexcept
    cdef bint _is_content(self, int hand, int cost) noexcept
    cdef bint _plans_swap(self) noexcept
    cdef void _plan_turn(self) noexcept
    @cython.locals(count=int, place=int, keeping=cython.longlong, needs=int, wild=int, line=int)
    cdef int _rank_lines(self) noexcept
    @cython.locals(place=int)
    cdef void _enter(self, Draft draft) noexcept
    @cython.locals(best=int, best_score=cython.longlong)
    cdef int _best_answered(self) noexcept
