@cython.final
cdef class Filter:
    cdef Tables tables
    cdef Context context
    cdef Sketch sketch, blank_sketch
    cdef Contact contact, no_contact, might, faith
    cdef int seat, own, rival
    cdef long long visit
    cdef int sums[HEAD]
    cdef int nothing[HEAD]
    cdef long long met_tile[w.SLOTS]
    cdef long long met_domain[w.SLOTS]

    cdef int guess(self, State state, Move move) noexcept
    @cython.locals(joins=int, paradoxes=bint, ties=int, ecus=int)
    cdef int _likely_rewards(self, State state, Move move) noexcept
    @cython.locals(reaches_faith=bint, side=int)
    cdef void describe(self, State state, Move move) noexcept
    cdef void _describe_cube(self, Board board, int cell) noexcept
    cdef Contact _contact(self, Board board, Move move, int side) noexcept
    cdef inline void _meet_around(self, Board board, int cell, int side) noexcept
    cdef inline void _look_around(self, Board board, int cell, int side) noexcept
    cdef inline void _note_nearby(self, Board board, int cell) noexcept
    cdef inline void _meet(self, Board board, int slot, bint is_covered) noexcept
    cdef void _meet_domain(self, Board board, int home) noexcept
