@cython.final
cdef class Table:
    cdef State _state
    cdef object _rules, _affect, _rng
    cdef str _hook
    cdef tuple _seed
    cdef int _withheld
    cdef readonly int read

    cpdef close(self)
    cdef State _reading(self, int facts)
    cdef _amend(self, str what, object name, tuple values)
    cdef _change(self, str what, tuple details)
