cdef void draw(State state, int seat, int count, int occasion) noexcept
cdef void discard(State state, int cards) noexcept
cdef void deal_anew(State state, int knower, long long key) noexcept
cdef bint holds(int hand, int cards) noexcept
cdef int count_picks(int hand, int count) noexcept
cdef int pick(int hand, int count, int index) noexcept
cdef give_hand(State state, int seat, int cards)
