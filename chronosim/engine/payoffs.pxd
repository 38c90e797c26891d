cdef Foresight foresight_of(State state)
cdef bint owes(State state) noexcept
cdef void count_owed(State state, int* owed) noexcept
@cython.locals(bits=int)
cdef void count_claims(State state, int* claims, bint thorough) noexcept
@cython.locals(bits=int)
cdef void count_exact_claims(State state, int* claims) noexcept
cdef void unpack_claims(State state, int bits, int* claims) noexcept
@cython.locals(ecus=int)
cdef int payoff_of(State state, int action) noexcept
cdef int payoff_per(State state, int action, int trigger) noexcept
cdef bint needs_trial(State state, int action) noexcept
@cython.locals(key=cython.longlong, minds_purse=bint)
cdef long long payoff_hash(State state, int action) noexcept
cdef bint covers(State state, int reward, int action) noexcept

@cython.final
cdef class Zones:
    cdef Sites sites
    cdef int action, rewards
    cdef bint is_whole, has_more
    cdef int left[w.ROWS]

    cdef void begin(self, State state, int action, Sites sites) noexcept
    @cython.locals(had_more=bint, first_row=int, outside=int)
    cdef bint advance(self, State state) noexcept
