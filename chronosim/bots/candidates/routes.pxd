@cython.final
cdef class Routes:
    cdef State spare
    cdef int room[w.ERAS * ROUTES]
    cdef int pawns[w.ERAS * ROUTES]

    cdef void find(self, State state) noexcept
    cdef int most(self, int era) noexcept
    cdef int fewest_travels(self, int era, int cards) noexcept
    cdef int shortest(self, int era, int cards) noexcept

cdef bint follow(State state, int era, int route) noexcept
cdef int route_end(State state, int era, int route) noexcept
cdef int next_travel(State state, int pair) noexcept
cdef bint rest_pawns(State state, int pair) noexcept
