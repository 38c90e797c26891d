cdef class Evaluator:
    cdef State shown
    cdef int seat, ecus, kept, player
    cdef bint collects, is_impartial, values_cards
    cdef object failure
    cdef int claims[w.SEATS]

    cpdef long long evaluate(self, State state, int seat) except? -1
    cdef void prepare(self, State state, int seat) noexcept
    cdef void refresh(self, State state) noexcept
    cdef void compare(self, State trial, int action) noexcept
    cdef void remember(self, long long key) noexcept
    cdef bint recall(self, long long key) noexcept
    cdef void forget(self) noexcept
    cdef int guess(self, State state, Move move) noexcept
    cdef long long worth(self, int pawns, int ecus) noexcept
    cdef void count_prizes(self, State state, int* prizes, bint thorough) noexcept
    cdef raise_failure(self)
    cdef long long hope(self) noexcept
    cdef Forecast forecast(self, int pawns, int ecus) noexcept
    cdef long long score(self, Forecast forecast) noexcept

cdef Forecast moved(Forecast forecast, Forecast before, Forecast after, int share) noexcept
