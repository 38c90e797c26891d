cdef class Network(Evaluator):
    cdef Tables tables
    cdef Context context
    cdef Summaries summaries
    cdef int paying[w.PAIRS]
    cdef State state
    cdef Purse purse
    cdef Yield base_yield, now
    cdef long long stamp, spread, surveyed
    cdef bint has_survey
    cdef Changes moves, effects
    cdef int players, mover, width, kept, learner, curiosity
    cdef int stakes[w.SEATS]
    cdef int rival_ecus[w.SEATS]
    cdef long long finals[w.SEATS]
    cdef long long foreseen[w.SEATS]
    cdef long long rivals
    cdef int hidden[HIDDEN]
    cdef int hidden_bias[HIDDEN]
    cdef int head_bias[WIDTH]
    cdef int base[WIDTH]
    cdef int sums[WIDTH]
    cdef int before[WIDTH]
    cdef int nothing[WIDTH]
    cdef int rival_purses[WIDTH]
    cdef int purses[(PURSES + 1) * HEAD]
    cdef bint has_purse[PURSES]
    cdef long long known[KNOWN]
    cdef short shares[KNOWN * SHARES]

    cpdef long long evaluate(self, State state, int seat) noexcept
    cdef void prepare(self, State state, int seat) noexcept
    cdef void foresee(self, State state) noexcept
    cdef void _prepare(self, State state, int seat, int done) noexcept
    cdef void _prepare_context(self, State state, int done) noexcept
    @cython.locals(best=cython.longlong, total=cython.longlong, weight=int)
    cdef void _set_stakes(self) noexcept
    cdef void survey(self, State state) noexcept
    cdef void _survey_boards(self, State state) noexcept
    @cython.locals(thorough=bint)
    cdef void compare(self, State trial, int action) noexcept
    @cython.final
    cdef inline void _revise(self, State trial, Board board, Board surveyed, bint thorough) noexcept
    @cython.final
    cdef void _recount(self, State trial, Board board, Board surveyed, bint thorough) noexcept
    @cython.final
    cdef inline void _count(self, int era, Entry entry, int times) noexcept
    @cython.final
    cdef inline void _read_rivals(self) noexcept
    @cython.final
    @cython.locals(income=int)
    cdef inline int _income(self, int pawns) noexcept
    cdef void remember(self, long long sign) noexcept
    cdef bint recall(self, long long sign) noexcept
    cdef long long worth(self, int pawns, int ecus) noexcept
    @cython.final
    cdef inline int _purse_at(self, int pawns, int ecus) noexcept
    cdef long long hope(self) noexcept
    cdef long long score(self, long long* finals) noexcept
    @cython.locals(rivals=cython.longlong)
    cdef long long margin(self, long long* finals) noexcept
    @cython.locals(mover=bint)
    cpdef tuple position(self, State state, int kept, int learner)
    cpdef list chances(self, State state, int kept)

cdef Purse purse_of(int pawns, int ecus, int kept) noexcept
