from chronosim.engine.sites cimport Sites

@cython.final
cdef class Candidates:
    cdef Moves affordable
    cdef Sites sites
    cdef Routes routes
    cdef Links links
    cdef Alike alike
    cdef Zones zones
    cdef bint every_echo
    cdef Breadth breadth
    cdef int count, travels
    cdef long long seed
    cdef int minded[w.ROWS]
    cdef int company[w.ROWS]
    cdef int lonely[w.ROWS]
    cdef short buckets[BUCKETS]
    cdef Move moves[MOST_MOVES]

    cdef void find(self, State state, int hand, int cards) noexcept
    cdef inline void _add_zones(self, State state, int action) noexcept
    @cython.locals(choosy=bint, hurts=bint)
    cdef void _add_buildings(self, State state, int action) noexcept
    @cython.locals(horizon=int)
    cdef void _add_tiles(self, State state, int action) noexcept
    @cython.locals(horizon=int, count=int, found=int, same=int)
    cdef void _add_lonely(self, State state, int action, long long shared) noexcept
    cdef inline void _add_link(self, State state, int home, int cell, long long shared, int first) noexcept
    @cython.locals(is_own=bint, leads=bint)
    cdef void _add_links(self, State state, int action) noexcept
    cdef void _mark_minded(self, State state, int side) noexcept
    cdef void _mark_company(self, State state, int era, int kind) noexcept
    cdef inline int _move_of(self, long long key, int first, Ground surcharge, int horizon) noexcept
    cdef inline int _open(self, long long key, Ground surcharge, int horizon) noexcept
    cdef inline void _compete(self, int move, int cell, Ground surcharge) noexcept

cdef bint pays_a_rival(Board board, int home, int seat) noexcept
