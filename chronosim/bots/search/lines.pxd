@cython.final
cdef class Lines:
    cdef Trials trials
    cdef State root, reached
    cdef int hand, cards, width, count, group_count, visit
    cdef long long uses[w.COLOURS * COUNTS]
    cdef int visited[GROUP_KEYS]
    cdef short group_of[GROUP_KEYS]
    cdef Group groups[MOST_GROUPS]
    cdef Line lines[MOST_LINES]

    cdef void search(self, State root, int hand, int cards, int width) noexcept
    @cython.locals(best=int, best_priority=cython.longlong)
    cdef int _most_promising(self) noexcept
    cdef bint _is_in_the_running(self, int group, int line) noexcept
    @cython.locals(ending=int, worth=cython.longlong, promise=cython.longlong, priority=cython.longlong)
    cdef void _expand(self, int line) noexcept
    cdef void _learn_uses(self) noexcept
    @cython.locals(total=cython.longlong)
    cdef inline long long _spare_use(self, int hand, int spare) noexcept
    cdef inline int _group(self, int needs, int wild, int ending) noexcept
    cdef inline long long _best_promise(self, int needs) noexcept
    @cython.locals(place=int)
    cdef inline void _enter(self, int group, Line line) noexcept
    cdef void replay(self, int line) noexcept

cdef int group_key(int needs, int wild, int ending) noexcept
