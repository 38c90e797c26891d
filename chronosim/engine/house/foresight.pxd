@cython.final
cdef class Payoff:
    cdef int ecus[w.SEATS]
    cdef list changes
    cdef int rule_state, winners, read, asked
    cdef bint pays, minds_purse

    @cython.locals(key=cython.longlong)
    cdef long long hash(self, int mover) noexcept

@cython.final
cdef class SiteHashes:
    cdef int known[w.ROWS]
    cdef long long hashes[w.CELLS]

cdef class Foresight(Listener):
    cdef object rules, copies, failure
    cdef tuple caller, payer
    cdef dict payoffs, site_hashes, claims_known
    cdef Payoff nothing, running
    cdef bint decides_winners, minds_purse, is_barred
    cdef int checks, turn, root_state, last_claims
    cdef int read[w.HEADS]
    cdef int asked[w.HEADS]
    cdef int idle_in[w.HEADS]
    cdef int ecus[w.SEATS]
    cdef int ecus_before[w.SEATS]
    cdef int incomes[w.SEATS * w.ERAS]

    cdef attend(self, State state, list instances)
    cdef void after_action(self, State state, int action) noexcept
    cdef void finish(self, State state) noexcept
    cdef Payoff closing(self, State state, bint blind)
    @cython.locals(claims=int, own=int, asks=bint, known=cython.longlong)
    cdef int claims(self, State state, bint blind) noexcept
    @cython.locals(claims=int, everyone=int)
    cdef int claims_of(self, State state, int seats, bint blind) noexcept
    @cython.locals(key=cython.longlong)
    cdef long long hash(self, State state, int action) noexcept
    @cython.locals(sites=SiteHashes, bits=int, row=int, samples=bint, is_asked=bint, is_alike=bint)
    cdef void keep_alike(self, State state, int action, int* rows) noexcept
    cdef long long _situation(self, State state, int action) noexcept
    @cython.locals(payoff=Payoff, is_idle=bint)
    cdef Payoff payoff(self, State state, int action, bint blind)
    @cython.locals(key=cython.longlong)
    cdef long long _key(self, State state, int action, bint blind) noexcept
    @cython.locals(key=cython.longlong, pawns=int)
    cdef long long _hash_boards(self, State state, int read) noexcept
    @cython.locals(throws=int)
    cdef Payoff _average(self, State state, int action, bint blind)
    @cython.locals(table=Table, read=int, rules=list)
    cdef Payoff _run(self, State state, int action, bint blind, int throw)
    cdef _call(self, State state, object method, Table table, str hook, Action action)

@cython.locals(era=int, kind=int)
cdef int masked(int action, int asked) noexcept
cdef bint is_sampled(int row, int column) noexcept
cdef amend(State state, list changes)
