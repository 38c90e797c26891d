@cython.final
cdef class Previews:
    cdef State trial
    cdef Alike alike
    cdef Moves moves
    cdef int[:, ::1] rows
    cdef int incomes[w.SEATS * w.ERAS]

    @cython.locals(actions=Actions, alike=int, played=dict)
    cdef object look(self, State state)
    cdef long long _sign(self, State state, int action) noexcept
    cdef bint _play(self, State state, int action, int row) noexcept
