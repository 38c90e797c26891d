cdef int exponential(long long below_best, long long spread) noexcept
@cython.locals(total=cython.longlong, share=cython.longlong)
cdef long long chance_to_win(long long* finals, int players, int seat, long long spread) noexcept
