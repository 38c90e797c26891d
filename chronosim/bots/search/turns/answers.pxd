@cython.final
cdef class Answers:
    cdef Network network
    cdef Trials trials
    cdef Lines lines
    cdef Hands hands
    cdef int count, visit
    cdef bint prepared
    cdef int cards[MOST_HANDS]
    cdef int odds[MOST_HANDS]
    cdef long long finals[w.SEATS]
    cdef int visited[MOST_LINES]
    cdef Ending endings[MOST_LINES]

    cdef void prepare(self, State root) noexcept
    cdef long long score(self, State state, Network asker, int width) noexcept
    @cython.locals(total=cython.longlong, share=int)
    cdef long long _score_turn(self, State state, Network asker, int width) noexcept
    cdef Ending _ending(self, int line) noexcept
