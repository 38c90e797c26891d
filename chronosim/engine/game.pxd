@cython.final
cdef class Game:
    cdef object _rules
    cdef readonly State _state
    cdef Sites _sites

    cdef int _checked(self, object action) except -1
    @cython.locals(game=Game)
    cpdef Game copy(self)
