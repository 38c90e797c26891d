@cython.final
cdef class Changes:
    cdef int count, width, found
    cdef short index[INDEX_SIZE]
    cdef Memory memories[MEMORIES]
    cdef int sums[MEMORIES * WIDTH]

    cdef void forget(self, int width) noexcept
    cdef void keep(self, long long sign, int* sums, int* sums_before, Yield now, Yield before) noexcept
    cdef bint finds(self, long long sign) noexcept
    cdef Yield add_to(self, int* sums, int* sums_before, Yield before) noexcept

@cython.locals(sign=cython.longlong, buildings=cython.longlong, old=cython.longlong, new=cython.longlong, slot=int)
cdef long long effect_on(Board board, Board before) noexcept
cdef Yield shifted(Yield start, Yield by, int times) noexcept
