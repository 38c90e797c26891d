from chronosim.bots.judge cimport Judge

@cython.final
cdef class Scout:
    cdef Trials trials
    cdef Judge judge
    cdef Routes routes
    cdef Alike alike
    cdef Sites sites
    cdef int count, resting_place
    cdef long long nodes, standing
    cdef int actions[8192]
    cdef signed char colours[8192]
    cdef signed char costs[8192]
    cdef signed char surcharges[8192]
    cdef signed char ways[8192]
    cdef signed char horizons[8192]
    cdef int minded[32]
    cdef int company[32]
    cdef int lonely[32]
    cdef short sizes[8192]
    cdef short homes[8192]
    cdef long long gains[8192]
    cdef long long hopes[8192]
    cdef long long signs[8192]
    cdef long long lucks[8192]
    cdef short buckets[2048]

    cdef void scan(self, State state, int hand, int cards) noexcept
    cdef void stand(self, State state) noexcept
    cdef void scan_hand(self, State state) noexcept
    cdef void _add_buildings(self, State state, int era, int colour) noexcept
    @cython.locals(prepares=bint)
    cdef void _mind_reason(self, State state, int side) noexcept
    cdef inline bint _prepares_reason(self, State state) noexcept
    cdef void _mark_company(self, State state, int era, int kind) noexcept
    @cython.locals(count=int, horizon=int)
    cdef void _add_lonely(self, State state, int base, long long shared, int cost, int room) noexcept
    cdef inline int _lonely_cell(self, int index) noexcept
    cdef void _add_tiles(self, State state, int base, int kind, int cost, int room) noexcept
    cdef inline int _bucket(self, long long sign, int first) noexcept
    cdef inline int _open(self, long long sign, int colour, int cost, int surcharge, int horizon) noexcept
    cdef inline void _offer(self, int move, int action, int surcharge) noexcept
    @cython.locals(best=cython.longlong)
    cdef inline void _weigh(self, State state, int move) noexcept

cdef bint pays_a_rival(Board board, int home, int seat) noexcept
