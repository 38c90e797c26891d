@cython.final
cdef class View:
    cdef Game _game
    cdef Seer _seer
    cdef object _rng
    cdef int _seat, _turn
    cdef long long _key, _stream

    cdef void _catch_up(self) noexcept
    cdef long long _draw(self) noexcept
    cdef void _sample_into(self, State state) noexcept
    cdef int _require_decision(self) except -1
