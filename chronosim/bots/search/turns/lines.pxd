@cython.final
cdef class Lines:
    cdef Trials trials
    cdef State root, reached
    cdef int hand, cards, width, count, group_count, visit
    cdef int visited[GROUP_KEYS]
    cdef short group_of[GROUP_KEYS]
    cdef Group groups[MOST_GROUPS]
    cdef Line lines[MOST_LINES]

    cdef void search(self, State root, int hand, int cards, int width) noexcept
    @cython.locals(budget=int)
    cdef void _expand_level(self, int level) noexcept
    @cython.locals(best=int, is_better=bint)
    cdef bint _expand_best(self, int level, int rank) noexcept
    cdef bint _is_in_the_running(self, int group, int line) noexcept
    @cython.locals(on_reason=int)
    cdef void _expand(self, int line) noexcept
    cdef inline int _group(self, int needs, int wild, int on_reason) noexcept
    cdef inline long long _best_promise(self, int needs) noexcept
    @cython.locals(place=int)
    cdef inline void _enter(self, int group, Line line) noexcept
    cdef void replay(self, int line) noexcept

cdef int group_key(int needs, int wild, int on_reason) noexcept
