@cython.final
cdef class Seer:
    cdef Law law
    cdef State state, trial
    cdef Alike alike
    cdef Sites sites
    cdef int[:, ::1] rows

    @cython.locals(actions=Actions, alike=int, played=dict)
    cdef object look(self)
    cdef long long _sign(self, int action) noexcept
    cdef bint _play(self, int action, int row) noexcept
    cdef void _describe(self, int action, int row, int column) noexcept

cdef bint lays_tile(int action) noexcept
