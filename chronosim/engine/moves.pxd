@cython.final
cdef class Moves:
    cdef Sites sites
    cdef Offer offer
    cdef int index, end, hand, room

    cdef void begin(self, int era, int hand, int room) noexcept
    cdef bint advance(self, State state) noexcept
    cdef inline bint _has_sites(self, State state) noexcept
    cdef bint affords(self, State state, int ground) noexcept
