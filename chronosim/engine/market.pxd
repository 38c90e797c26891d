cdef bint can_swap(State state) noexcept
cdef int taking(int colour, int count) noexcept
cdef int givable(int hand, int colour) noexcept
cdef void swap(State state, int action) noexcept
cdef int swapped(int hand, int action) noexcept
