@cython.locals(count=cython.longlong)
cdef long long ways(int total, int chosen) noexcept
cdef int exactly(int wanted, int good, int total, int drawn) noexcept
cdef int at_least(int wanted, int good, int total, int drawn) noexcept
cdef int unseen(State state, int seat, int colour) noexcept
cdef int all_unseen(State state, int seat) noexcept
cdef int chance_in_fresh_hand(Law law, int colour, int cards) noexcept
cdef int chance_in_hidden_hand(State state, int knower, int colour, int cards) noexcept
cdef int chance_to_draw(State state, int colour, int cards, int drawn) noexcept
cdef int chance_of_cards(int cards, int military, int religious, int civil) noexcept
cdef int chance_of_hidden_hand(State state, int knower, int cards) noexcept
@cython.locals(chance=cython.longlong, rest=cython.longlong)
cdef int chance_of_draw(State state, int cards, int given_up) noexcept
