@cython.final
cdef class Encoder:
    cdef readonly int players, height, width
    cdef readonly list names
    cdef object _blank, _setup
    cdef int _area, _pay_at, _numbers_at
    cdef int _firsts[w.HEADS]
    cdef int _hands[HANDS]
    cdef signed char[::1] _mask
    cdef short[::1] _seen

    cdef inline int _place(self, int cell) noexcept
    @cython.locals(actions=Actions, start=int, cells=int, row=int, index=int)
    cpdef object mask(self, BaseGame game, Action waiting)
    @cython.locals(actions=Actions, way=int)
    cpdef list ways(self, BaseGame game, Action action)
    @cython.locals(row=int, cell=int, per_board=int)
    cpdef object observe(self, BaseGame game, int seat, Action waiting)
    cdef void _board(self, State state, Board board, int seat, int first) noexcept
    cdef inline void _cover(self, int plane, int cell, int kind, int value) noexcept
    @cython.locals(at=int, away=int)
    cdef void _numbers(self, State state, int seat) noexcept
