@cython.final
cdef class Changes:
    cdef int count, width, found
    cdef short buckets[BUCKETS]
    cdef Change changes[MOST_CHANGES]
    cdef int sums[MOST_CHANGES * WIDTH]

    cdef void keep(self, long long key, int* sums, int* sums_before, Certain now, Certain before) noexcept
    cdef bint finds(self, long long key) noexcept
    cdef Certain add_to(self, int* sums, int* sums_before, Certain before) noexcept

cdef Certain shifted(Certain start, Certain by, int times) noexcept
