@cython.final
cdef class Game:
    cdef object _rules
    cdef readonly object _start
    cdef readonly State _state
    cdef list _history
    cdef Moves _moves
    cdef Log _log
    cdef object _hooks
    cdef int _turn_began

    cdef _open(self, object rules, object start, object script)
    cdef _equip(self, object rules, object start, list history)
    cdef int _checked(self, object action) except -1
    cdef int _take(self, int action) except -1
    @cython.locals(last=bint)
    cdef int _end_turn(self, int action) except -1
    cdef _open_turn(self, bint may_reorder)
    cdef _call(self, str hook, tuple arguments)
    cpdef int _actions_in_turn(self)
    cdef list _foresee_order(self)
    cdef Game _sample(self, int knower, long long key)
    cpdef Game copy(self)

cpdef Game _blank()
