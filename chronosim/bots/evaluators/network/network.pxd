cdef class Network(Evaluator):
    cdef Tables tables
    cdef Context context
    cdef Summaries summaries
    cdef Filter filter
    cdef Changes changes
    cdef Certain blank, base_certain, certain
    cdef Forecast finals
    cdef long long setting_key, spread, rivals
    cdef int players, mover, mover_pawns, width
    cdef public int curiosity
    cdef int paying[w.PAIRS]
    cdef int stakes[w.SEATS]
    cdef int hidden[HIDDEN]
    cdef int hidden_bias[HIDDEN]
    cdef int base[WIDTH]
    cdef int sums[WIDTH]
    cdef int nothing[WIDTH]
    cdef int rival_purses[WIDTH]
    cdef long long purse_keys[CACHED_PURSES]
    cdef int purses[CACHED_PURSES * HEAD]
    cdef long long summary_keys[CACHED_SUMMARIES]
    cdef short shares[CACHED_SUMMARIES * SHARES]

    cpdef long long evaluate(self, State state, int seat) except? -1
    cdef void prepare(self, State state, int seat) noexcept
    cdef void _add_context(self, State state) noexcept
    @cython.locals(best=cython.longlong, total=cython.longlong)
    cdef void _set_stakes(self) noexcept
    cdef void refresh(self, State state) noexcept
    cdef void compare(self, State trial, int action) noexcept
    cdef void _count_changes(self, State trial, bint with_neighbours, bint on_every_board) noexcept
    @cython.final
    cdef inline void _count(self, Entry entry, int times) noexcept
    @cython.final
    cdef inline void _read_rivals(self) noexcept
    @cython.final
    cdef inline void _read_head(self, int seat, int ecus, int* purses, int at) noexcept
    @cython.locals(income=int)
    cdef int income(self, int pawns) noexcept
    cdef void remember(self, long long key) noexcept
    cdef bint recall(self, long long key) noexcept
    cdef void forget(self) noexcept
    cdef int guess(self, State state, Move move) noexcept
    cdef long long worth(self, int pawns, int ecus) noexcept
    @cython.final
    @cython.locals(number=cython.longlong, key=cython.longlong, slot=int)
    cdef inline int _purse_at(self, int pawns, int ecus, int kept) noexcept
    cdef long long hope(self) noexcept
    cdef Forecast forecast(self, int pawns, int ecus) noexcept
    @cython.locals(rivals=cython.longlong)
    cdef long long score(self, Forecast forecast) noexcept
