cdef int round_of(Law law, int turn) noexcept
cdef int place_of(Law law, int turn) noexcept
cdef int seat_on(State state, int turn) noexcept
cdef int turn_of(State state, int round_, int seat) noexcept
cdef int next_turn_of(State state, int seat) noexcept
cdef void begin_turn(State state, int turn, int seat) noexcept
cdef void pass_turn(State state) noexcept
@cython.locals(winners=int)
cdef int richest(State state) noexcept
@cython.locals(poorer=int)
cdef int poorest(State state, int place) noexcept
cdef Terms usual_terms(State state, int seat)
cdef bar(State state, int seat, frozenset what)
cdef void begin_round(State state, int round_) noexcept
