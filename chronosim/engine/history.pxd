cdef long long pack_step(State state, long long action) noexcept
cdef object unpack_step(long long step)
@cython.locals(kept=cython.longlong)
cdef long long step_known_to(long long step, int knower) noexcept
cdef bint ends_turn(long long step) noexcept
