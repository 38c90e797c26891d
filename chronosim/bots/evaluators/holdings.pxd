cdef int holding(int owner, int side) noexcept
cdef int collections_at(int turn, int era, int rich, int held) noexcept

@cython.final
cdef class Holdings:
    cdef Law law
    cdef Weights weights
    cdef int movers[TURNS]
    cdef int affords[w.ERAS * OFFERS]
    cdef int collections[TURNS * w.REASON * 2 * HOLDINGS * w.SEATS]

    @cython.locals(stale=bint)
    cdef void reckon(self, State state) noexcept
    @cython.locals(playable=bint)
    cdef void _take_up(self, Law law) noexcept
    cdef int can_afford(self, int era, int kind, int old_kind) noexcept
    cdef void _step_back(self, int turn, int era, int rich) noexcept
    cdef int _chance(self, int era, int rich, int pays, int side, bint owns) noexcept
