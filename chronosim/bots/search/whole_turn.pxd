cdef class WholeTurn(Search):
    cdef Effort effort
    cdef Lines lines
    cdef Hands hands
    cdef Drafts drafts
    cdef Answers answers
    cdef int count
    cdef Draft best[MOST_DRAFTS]
    cdef Draft polished[MOST_DRAFTS]
    cdef Ranked ranked[MOST_DRAFTS]

    cdef make_plan(self)
    cdef int cards_to_keep(self, int planned) except -1
    cdef void _search_hands(self, int cards, int size, int width) noexcept
    cdef bint _plans_exchange(self) noexcept
    cdef Redraw _best_exchange(self, int width) noexcept
    cdef bint _plans_swap(self) noexcept
    cdef void _draft_turns(self) noexcept
    @cython.locals(count=int, place=int, line=int)
    cdef int _rank_lines(self) noexcept
    cdef long long _keeping(self, int needs, int wild) noexcept
    @cython.locals(place=int)
    cdef void _enter(self, Draft draft) noexcept
    @cython.locals(close=int, best=int, best_score=cython.longlong)
    cdef int _best_answered(self) noexcept
    cdef long long _score_after_answers(self, Draft draft) noexcept
    cdef void _intend(self, Draft draft) noexcept
