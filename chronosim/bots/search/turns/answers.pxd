@cython.final
cdef class Answers:
    cdef Network network
    cdef Trials trials
    cdef Lines lines
    cdef Hands hands
    cdef State later
    cdef bint ends_the_game
    cdef int count, visit, prepared
    cdef int cards[MOST_HANDS]
    cdef int odds[MOST_HANDS]
    cdef long long finals[w.SEATS]
    cdef long long surprise[w.SEATS]
    cdef int visited[MOST_LINES]
    cdef Ending endings[MOST_LINES]

    cdef void prepare(self, State root) noexcept
    @cython.locals(total=cython.longlong, plays_again=bint)
    cdef long long score(self, State state, Network asker, int width) noexcept
    cdef void _look_past(self, State state, int width) noexcept
    cdef void _search(self, State state, int width) noexcept
    @cython.locals(share=int)
    cdef void _play(self, State state, int hand) noexcept
    cdef Ending _ending(self, int line) noexcept
