from chronosim.engine.law cimport Law

@cython.final
@cython.freelist(8)
cdef class Action:
    cdef readonly int _code

@cython.final
@cython.no_gc
cdef class Actions:
    cdef Law _law
    cdef int _groups, _length, _used
    # At most 2 boards with 18 tile moves on 4 terrains and 3 one-card moves, 4 travels, 8 exchanges and 9 ends.
    cdef int _bases[180]
    cdef int _ends[180]
    cdef short _hands[180]
    cdef short _picks[180]
    cdef short _ways[180]
    cdef short _masks[180]
    cdef short _grounds[180]
    cdef int _rows[1472]

    cdef void _fill(self, State state, Sites sites) noexcept
    cdef void _add_board(self, State state, Sites sites, int era) noexcept
    cdef int _keep_rows(self, Sites sites) noexcept
    cdef void _add_sites(self, Sites sites, int base) noexcept
    cdef void _add_tiles(self, Sites sites, int base, int side, int spare, int room) noexcept
    cdef inline int _row(self, int mask, int ground, int row) noexcept
    cdef inline int _count_cells(self, int mask, int ground) noexcept
    cdef inline void _add(self, int base, int cells, int hand, int count, int mask, int ground) noexcept
    @cython.locals(row=int)
    cdef int _code_at(self, int index) noexcept
    cdef int _find(self, object wanted) except -2

@cython.locals(action=Action)
cdef Action action_of(int code)
@cython.locals(actions=Actions)
cdef Actions legal_in(State state, Sites sites)
@cython.locals(known=Action)
cdef int code_of(object action) except -1
