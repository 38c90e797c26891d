@cython.final
cdef class Shortlist:
    cdef Evaluator evaluator
    cdef int length, slack
    cdef long long generation
    cdef long long cached_keys[CACHED]
    cdef int cached[CACHED]
    cdef int guesses[MOST_MOVES]
    cdef int extra_cards[MOST_MOVES]

    @cython.locals(kept=int, first=int, end=int)
    cdef void apply(self, State state, Candidates candidates) noexcept
    cdef inline void _guess(self, State state, int index, Move move) noexcept
    @cython.locals(better=int, lead=int)
    cdef inline bint _is_listed(self, int index, int first, int end) noexcept

cdef inline bint same_offer(Move one, Move other) noexcept
