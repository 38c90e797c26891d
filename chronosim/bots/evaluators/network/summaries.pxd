@cython.final
cdef class Summaries:
    cdef Context context
    cdef State state
    cdef Layout might, faith
    cdef Entry entry, blank
    cdef int counts[2 * w.ERAS]
    cdef bint changed[w.SLOTS]
    cdef Entry entries[2 * TRIAL]

    cdef void survey(self, State state) noexcept
    cdef void revise(self, State trial, Board board, Board before, bint thorough) noexcept
    @cython.locals(moved=int)
    cdef inline bint _is_disturbed(self, State trial, Board board, Board before, Box box) noexcept
    cdef inline bint _meets_change(self, Board board, int home, Layout layout) noexcept
    @cython.locals(matters=bint)
    cdef inline void _describe(self, State state, Board board, int home, Layout layout, int start) noexcept
    @cython.locals(growers=cython.longlong, own=int)
    cdef inline void _describe_estates(self, Board board, int start) noexcept
    cdef inline void _file(self, int era, int index) noexcept
    cdef inline void _own(self, int owners) noexcept
    @cython.locals(exposed=int)
    cdef inline void _describe_buildings(self, State state, Board board, int home, Layout layout) noexcept
    cdef inline int _upgrade_ease(self, State state, Board board, int slot, int kind, Layout layout) noexcept
    @cython.locals(cheap=int, fair=int, hamlets=int, towns=int)
    cdef inline void _describe_room(self, State state, Board board, int home, Layout layout) noexcept
    cdef inline void _describe_links(self, Board board, int home, Layout layout) noexcept
    @cython.locals(most=int, second=int, holders=int)
    cdef inline void _describe_cubes(self, Board board, int home) noexcept

cdef bint may_meet(Box one, Box other) noexcept
cdef long long one_grower(int seat, int kind) noexcept
@cython.locals(fours=cython.longlong, low=cython.longlong, spilled=cython.longlong)
cdef long long together(long long growers, long long more) noexcept
cdef int ease_of(int cards) noexcept
cdef int strength(Board board, int home) noexcept
