cdef int twin_of(Board board, int kind, int cell, int owner) noexcept
cdef void note_powers(State state, Board board) noexcept
cdef bint is_tied(Board board, int slot) noexcept
cdef int ties_on(Board board) noexcept
cdef void begin_settling(State state) noexcept
cdef void settle(State state) noexcept
cdef bint find_tie(State state) noexcept
@cython.locals(highest=bint)
cdef int first_tied(Board board, int colour) noexcept
cdef int standing(State state, Board board, int slot) noexcept
@cython.locals(same_kind=bint)
cdef int weakest(State state, Board board, int tied) noexcept
cdef bint may_give_way(State state, int slot) noexcept
cdef int smaller_kind(State state, int kind) noexcept
cdef void give_way(State state, int slot) noexcept
cdef void choose(State state, int cell) noexcept
cdef void shrink(State state, int cell) noexcept
cdef void downsize(State state, int to_cell) noexcept
