@cython.final
cdef class Previews:
    cdef State trial
    cdef Alike alike
    cdef Moves moves
    cdef Preview preview

    @cython.locals(actions=Actions, previews=bytearray, placements=bytearray, played=dict)
    cdef object look(self, State state)
    cdef long long _hash(self, State state, int action) noexcept
    cdef bint _play(self, State state, int action) noexcept
