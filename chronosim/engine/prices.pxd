cdef int offer_for(State state, int action) noexcept
cdef Price price_of(State state, int action) noexcept
cdef bint can_exchange(State state) noexcept
