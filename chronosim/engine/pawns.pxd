cdef inline int pawns_on(State state, int seat, int era) noexcept
@cython.locals(first=bint, second=bint)
cdef int capacity(State state, int era) noexcept
cdef int mirrored(State state) noexcept
cdef void play_through_pawns(State state, int era, int count) noexcept
cdef bint can_travel(State state, int destination) noexcept
cdef void travel(State state, int origin, int destination) noexcept
cdef inline int pawn_pair(State state, int seat) noexcept
cdef inline int cards_left(State state) noexcept
cdef inline int most_cards(Terms terms) noexcept
cdef inline int travels_left(State state) noexcept
cdef inline int fare(State state, int travels) noexcept
@cython.locals(first=int, second=int)
cdef inline int travels_between(State state, int pawns, int pair) noexcept
