cdef void echo(State state, int era, int kind, int cell, int old_kind, int old_cell) noexcept
cdef int why_it_stops(State state, Board board, int kind, int cell, int twin, int home) noexcept
cdef void destroy_overlapped(State state, Board board, int cell, int side, int twin) noexcept
cdef inline int echoes_end(int era, int side) noexcept
