@cython.final
@cython.no_gc
cdef class Board:
    cdef Law law
    cdef Land land
    cdef int era, slots, free_slot, domain_count
    cdef bint changed
    cdef long long key
    cdef int taken[w.ROWS]
    cdef short grid[w.CELLS]
    cdef Tile tiles[w.SLOTS]
    cdef Domain domains[w.SLOTS]

    cdef void copy_from(self, Board other) noexcept
    cdef int at(self, int cell) noexcept
    cdef int put(self, int kind, int cell, int owner, int turn) noexcept
    cdef void grow(self, int slot, int kind, int cell, int turn) noexcept
    cdef void lift(self, int slot) noexcept
    cdef void restate(self, int slot, long long cubes, int ruin) noexcept
    cdef void uncover(self, int first_row, int end_row) noexcept
    cdef inline void _lay(self, int slot, int kind, int cell, int turn) noexcept
    cdef inline void _rekey(self, int slot) noexcept
    cdef inline void _cover(self, int cell, int side, int slot) noexcept
    cdef inline bint _is_link(self, int cell, int side) noexcept
    cdef inline int _gather(self, int slot, int home) noexcept
    cdef inline void _attach(self, int slot) noexcept
    cdef void _regroup(self, int home, int leaving) noexcept
    cdef inline void _recount(self, int home, int leaving) noexcept
    cdef void _move(self, int source, int home, int leaving) noexcept
    cdef inline int _empty(self, int home) noexcept
    cdef inline void _enrol(self, int slot, int home) noexcept
