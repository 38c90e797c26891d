from chronosim.engine.law cimport Law
from chronosim.bots.weights cimport Weights

@cython.final
cdef class Judge:
    cdef Appraiser appraiser
    cdef Law law
    cdef Weights weights
    cdef int seat, reserve, target
    cdef bint pays
    cdef long long base[9]
    cdef long long change[9]
    cdef long long parts[7248]
    cdef int love[3]
    cdef int scale[3]
    cdef int perch[9]

    @cython.locals(liking=int)
    cdef void prepare(self, State state, int seat, Tenure tenure) noexcept
    cdef void survey(self, State state) noexcept
    cdef void compare(self, State trial, State surveyed) noexcept
    cdef void _compare_boards(self, Board board, Board before) noexcept
    cdef void no_change(self) noexcept
    cdef long long boards(self) noexcept
    @cython.locals(travels=int)
    cdef long long purse(self, int pawns, int travelled, int travels_left) noexcept
    cdef inline long long _resting(self, int pawns, long long ecus) noexcept

cdef int pawn_pair(State state, int seat) noexcept
