cdef class Beam(Search):
    cdef Replies replies
    cdef State reached
    cdef public long long nodes
    cdef long long visit, worth
    cdef int count
    cdef bint hopeful
    cdef int best_in_group[GROUPS]
    cdef long long seen[SEEN]
    cdef long long scores[MOST_MOVES]
    cdef Line lines[MOST_LINES]

    @cython.locals(best_worth=cython.longlong, best_dice=cython.longlong)
    cdef plan_moves(self, View view)
    cdef void _intend(self, int line) noexcept
    @cython.locals(last_turn=bint, more=bint)
    cdef int _best_line(self, long long nodes) noexcept
    cdef void _replay(self, int line) noexcept
    cdef bint _is_new(self, int extra) noexcept
    cdef void _expand(self, int line) noexcept
    cdef void _keep_children(self, int line) noexcept
    cdef void _add_line(self, int parent, int index) noexcept
    @cython.locals(open_=bint)
    cdef int _take_most_promising(self, int level) noexcept
    @cython.locals(best=int, open_=bint)
    cdef int _take_worthiest(self) noexcept
    @cython.locals(best=int)
    cdef int _safest(self, int line, long long end) noexcept
