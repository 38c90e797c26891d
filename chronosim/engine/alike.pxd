@cython.final
cdef class Alike:
    cdef long long visit
    cdef long long hashes[SHAPES * w.CELLS]
    cdef long long hashed_on[SHAPES * w.CELLS]
    cdef long long met_domain[w.SLOTS]
    cdef long long met_tile[w.SLOTS]
    cdef int near[SHAPES * w.ROWS]
    cdef long long near_on[SHAPES]

    cdef long long of_move(self, State state, int base, int kind) noexcept
    cdef int look(self, Board board, int side) noexcept
    cdef long long of_tile(self, State state, int era, int cell, int side, int horizon) noexcept
    cdef long long of_building(self, Board board, int cell) noexcept
    cdef inline long long _on_board(self, Board board, int cell, int side) noexcept
    @cython.locals(key=cython.longlong)
    cdef long long _hash_site(self, Board board, int cell, int side) noexcept
    cdef inline long long _meet_domain(self, Board board, int slot) noexcept

cdef bint hides_hamlet(Board board, int slot) noexcept
cdef inline long long priced(State state, long long key, int ecus) noexcept
