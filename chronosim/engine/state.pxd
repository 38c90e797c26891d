@cython.final
@cython.no_gc
cdef class State:
    cdef readonly Law law
    cdef Board might, faith, reason
    cdef public list story
    cdef long long deck_key
    cdef int ecus[5]
    cdef int hands[5]
    cdef int cubes[5]
    cdef int pawns[10]
    cdef int stock[9]
    cdef int pile[3]
    cdef int discards[3]
    cdef int round, seat, actor, turn, travels, played, splits, asked, tie_era, tie_slot, horizon
    cdef bint over, acted, shaken
    cdef readonly int stop
    cdef int tally[9]

    cdef Board board(self, int era)
    cpdef int pile_size(self, int colour)
    cdef void copy_from(self, State other) noexcept
    cdef void restore(self, State other) noexcept
    cdef void note(self, int event, int era, int kind, int cell) noexcept
    cdef int place(self, Board board, int kind, int cell, int owner) noexcept
    cdef void enlarge(self, Board board, int slot, int kind, int cell) noexcept
    cdef void remove(self, Board board, int slot) noexcept
    cdef void return_cubes(self, long long cubes) noexcept
    cdef inline void _cover_hamlets(self, Board board, int cell, int side, int spared) noexcept
