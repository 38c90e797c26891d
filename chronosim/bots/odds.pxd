@cython.locals(count=cython.longlong)
cdef long long ways(int total, int chosen) noexcept
cdef int exactly(int wanted, int good, int total, int drawn) noexcept
cdef int at_least(int wanted, int good, int total, int drawn) noexcept
cdef int unseen(State state, int seat, int colour) noexcept
cdef int all_unseen(State state, int seat) noexcept
