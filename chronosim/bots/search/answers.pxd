@cython.final
cdef class Answers:
    cdef Evaluator evaluator, asker
    cdef Effort effort
    cdef Trials trials
    cdef Lines lines
    cdef Hands hands
    cdef Forecast nothing
    cdef int count
    cdef long long visit
    cdef int cards[MOST_HANDS]
    cdef int odds[MOST_HANDS]
    cdef long long visited[MOST_LINES]
    cdef Forecast endings[MOST_LINES]

    cdef void prepare(self, State root, Evaluator asker, long long seed) noexcept
    @cython.locals(is_exact=bint)
    cdef long long score(self, State state, Draft draft) noexcept
    cdef long long _after_next_turn(self, State state, long long keeping) noexcept
    cdef long long _after_harm(self, State state, Forecast forecast, int next_turn) noexcept
    cdef long long _after_own_turn(self, State state) noexcept
    cdef void _search(self, State state) noexcept
    @cython.locals(total=cython.longlong)
    cdef long long _mean_score(self, State state, Forecast start) noexcept
    cdef Forecast _with_mean_gain(self, State state, Forecast start, int share) noexcept
    @cython.locals(share=int)
    cdef Forecast _after_hand(self, State state, int hand, Forecast start) noexcept
    cdef Forecast _ending(self, int line) noexcept
