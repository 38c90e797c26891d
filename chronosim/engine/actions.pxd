@cython.final
@cython.freelist(8)
cdef class Action:
    cdef int code, asked

    cdef object _parts(self, int bits)

@cython.final
@cython.no_gc
cdef class Actions:
    cdef Terms _terms
    cdef int _end_row, group_count, length, _used
    cdef ActionGroup groups[MOST_GROUPS]
    cdef int _rows[2 * OFFERS * w.ROWS]

    cdef void fill(self, State state, Moves moves) noexcept
    cdef void _add_board(self, State state, Moves moves, int era) noexcept
    cdef inline void _add_tiles(self, State state, Moves moves, int sites) noexcept
    cdef inline int _keep_sites(self, Moves moves) noexcept
    cdef inline int row(self, int sites, int ground, int row) noexcept
    cdef inline void _add(self, int action, int hand, int picks, int sites, int ground) noexcept
    @cython.locals(row=int)
    cdef int code_at(self, int index) noexcept
    cdef int _find(self, object wanted) except -2

@cython.locals(action=Action)
cdef Action action_of(int code)
@cython.locals(actions=Actions)
cdef Actions legal_in(State state, Moves moves)
@cython.locals(known=Action)
cdef int code_of(object action) except -1
