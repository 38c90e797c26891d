@cython.final
cdef class Shortlist:
    cdef Evaluator evaluator
    cdef int length
    cdef long long generation
    cdef long long cached_keys[CACHED]
    cdef int cached[CACHED]
    cdef int guesses[MOST_MOVES]
    cdef short groups[MOST_MOVES]
    cdef int best[GROUPS * LONGEST]

    @cython.locals(kept=int)
    cdef void apply(self, State state, Candidates candidates) noexcept
    cdef inline int _guess(self, State state, Move move) noexcept
    cdef inline void _enter(self, int first, int guess) noexcept
    @cython.locals(place=int)
    cdef inline bint _is_among(self, int first, int index) noexcept

@cython.locals(board=int, group=int)
cdef int group_of(State state, Move move) noexcept
cdef int sure_gain(State state, Move move) noexcept
