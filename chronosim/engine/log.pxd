@cython.final
cdef class Rows:
    cdef list names
    cdef bytearray buffer
    cdef Py_ssize_t count, kept, room

    cdef Py_ssize_t extend(self) except -1

@cython.final
cdef class Log:
    cdef Rows results, turns, actions
    cdef readonly int games
    cdef int place, played, effects_logged
    cdef readonly list texts
    cdef int house_ecus[w.SEATS]
    cdef int reward_ecus[w.SEATS]
    cdef ResultRow result
    cdef TurnRow round[w.SEATS]
    cdef ActionRow action
    cdef int incomes[w.SEATS * w.ERAS]
    cdef int incomes_before[w.SEATS * w.ERAS]

    cdef void begin_game(self, State state) noexcept
    cdef void _begin_turn(self, State state) noexcept
    cdef void begin_action(self, State state, int action) noexcept
    cdef int end_action(self, State state) except -1
    cdef int end_turn(self, State state, list effects) except -1
    cdef int _end_round(self, State state) except -1
    cdef int _end_game(self, State state) except -1

cdef int entered(State state, int seat, int cause) noexcept
cdef int covered(Board board) noexcept
@cython.locals(count=int)
cdef int count_domains(Board board, int least_owners) noexcept
