@cython.final
cdef class Game:
    cdef object _rules
    cdef readonly object _start
    cdef readonly State _state
    cdef list _history
    cdef Moves _moves
    cdef Log _log

    cdef _open(self, object rules, object start)
    cdef _equip(self, object rules, object start, list history)
    cdef int _checked(self, object action) except -1
    cdef int _take(self, int action) except -1
    cdef Game _sample(self, int knower, long long key)
    cpdef Game copy(self)

cpdef Game _blank()
