cdef lay_out(State state, long long seed)
cdef void deal(State state) noexcept
cdef void perform(State state, int action) noexcept
cdef void exchange(State state, int cards) noexcept
cdef void take_effect(State state, int action) noexcept
@cython.locals(old_kind=int)
cdef void construct(State state, int era, int kind, int cell, bint upgrading) noexcept
cdef void add_cube(State state, int slot) noexcept
cdef void end_turn(State state, int kept) noexcept
