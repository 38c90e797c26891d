@cython.final
cdef class View:
    cdef readonly int seat
    cdef BaseGame _game
    cdef Previews _previews
    cdef object _rng
    cdef int _turn, _foreseen_on
    cdef list _next_order
    cdef long long _key, _stream

    cdef void _catch_up(self) noexcept
    cdef long long next_seed(self) noexcept
    cdef int sample_into(self, State state) except -1
    cdef Law law(self)
    cdef Actions legal_without(self, frozenset without)
    cdef int checked(self, object choice) except -1
    cdef int _require_move(self) except -1
    cdef int _require_decision(self) except -1
