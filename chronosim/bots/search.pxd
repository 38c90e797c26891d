@cython.final
cdef class Search:
    cdef Scout scout
    cdef Hands hands
    cdef Foresight foresight
    cdef State root, state
    cdef int lines
    cdef bint hopeful
    cdef long long visit, worth
    cdef int parents[32768]
    cdef int actions[32768]
    cdef signed char ways[32768]
    cdef signed char levels[32768]
    cdef long long promises[32768]
    cdef long long worths[32768]
    cdef long long taken[32768]
    cdef long long seen[4096]
    cdef long long scores[8192]
    cdef int kin[81]

    @cython.locals(last_turn=bint, more=bint)
    cdef int best_line(self, State root, long long nodes, bint hopeful) noexcept
    cdef void replay(self, int line) noexcept
    cdef bint _is_new(self, int extra) noexcept
    cdef void _expand(self, int line) noexcept
    cdef void _keep_children(self, int line) noexcept
    cdef void _add_line(self, int parent, int move) noexcept
    @cython.locals(open_=bint)
    cdef int _take_most_promising(self, int level) noexcept
    @cython.locals(best=int)
    cdef int _take_worthiest(self) noexcept
    @cython.locals(best=int)
    cdef int _safest(self, int line, long long end) noexcept
