@cython.final
cdef class Summaries:
    cdef Context context
    cdef Cuts cuts
    cdef Layout might, faith
    cdef Entry entry, blank
    cdef int revision_count
    cdef int homes[w.ERAS]
    cdef long long board_keys[w.ERAS]
    cdef int taken[w.ERAS * w.ROWS]
    cdef int moved[w.ROWS]
    cdef bint changed[w.SLOTS]
    cdef Entry entries[w.ERAS * ENTRIES]
    cdef Entry revisions[w.ERAS * ENTRIES]

    cdef void clear(self) noexcept
    @cython.locals(on_might=bint)
    cdef void revise(self, State trial, bint with_neighbours, bint on_every_board) noexcept
    cdef void adopt(self, State state) noexcept
    @cython.locals(key=cython.longlong, has_grown=bint)
    cdef void _revise_board(self, State trial, Board board, Layout layout, bint with_neighbours) noexcept
    cdef inline void _lay_out(self, State trial, Board board, Layout layout, int homes, bint with_neighbours) noexcept
    @cython.locals(moved=int)
    cdef inline bint _is_disturbed(self, Box box) noexcept
    cdef inline bint _meets_change(self, Board board, int home, int homes, Layout layout) noexcept
    cdef inline bint _met(self, Board board, Box box, int other, Layout layout) noexcept
    cdef inline void _describe(self, State state, Board board, int home, Layout layout) noexcept
    @cython.locals(growers=cython.longlong, own=int)
    cdef inline void _describe_estates(self, int era, int homes, int revision) noexcept
    cdef inline void _begin(self, int era, int place) noexcept
    cdef inline void _own(self, int owners) noexcept
    cdef inline void _file(self, bint is_told) noexcept
    @cython.locals(leader=int)
    cdef inline void _describe_buildings(self, State state, Board board, int home, Layout layout) noexcept
    cdef inline void _describe_civil(self, Board board, int slot, int leader, Layout layout) noexcept
    @cython.locals(is_reserve=bint)
    cdef inline void _describe_grower(self, State state, Board board, int slot, int leader, Layout layout) noexcept
    cdef inline int _upgrade_ease(self, State state, Board board, int slot, int kind, Layout layout) noexcept
    @cython.locals(cheap=int, fair=int, hamlets=int, towns=int)
    cdef inline void _describe_room(self, State state, Board board, int home, Layout layout) noexcept
    @cython.locals(near=int)
    cdef inline void _describe_links(self, Board board, int home, Layout layout) noexcept
    cdef inline void _describe_cubes(self, Board board, int home) noexcept

cdef bint matters(Board board, int home) noexcept
cdef bint may_meet(Box one, Box other) noexcept
cdef long long one_grower(int seat, int kind) noexcept
@cython.locals(fours=cython.longlong, low=cython.longlong, spilled=cython.longlong)
cdef long long together(long long growers, long long more) noexcept
cdef int ease_of(int cards) noexcept
