cdef class BaseGame:
    cdef readonly object start
    cdef readonly State state
    cdef Moves moves
    cdef Log log
    cdef object hooks
    cdef bint is_in_a_run
    cdef object _rules
    cdef list _history
    cdef Foresight _foresight
    cdef int _turn_began
    cdef int _by_seat[w.SEATS]

    cpdef _open(self, object rules, object start, object effects)
    cdef _equip(self, object rules, object start, list history)
    cdef int checked(self, object action) except -1
    cdef int take(self, int action) except -1
    @cython.locals(last=bint)
    cdef int _end_turn(self, int action) except -1
    cdef _open_turn(self, bint may_reorder)
    cdef _call(self, str hook, tuple arguments)
    cdef list foresee_order(self)
    @cython.locals(game=BaseGame)
    cpdef BaseGame without_dice(self)
    cdef attend(self, State state)
    cdef State _trial(self)
    @cython.locals(game=BaseGame)
    cdef BaseGame sample(self, int knower, long long key)
    @cython.locals(game=BaseGame)
    cpdef BaseGame copy(self)
