@cython.final
cdef class Lines:
    cdef Trials trials
    cdef State root, reached
    cdef int hand, cards, width, count, group_count, visit
    cdef int visited[GROUP_KEYS]
    cdef short group_of[GROUP_KEYS]
    cdef Group groups[MOST_GROUPS]
    cdef Line lines[MOST_LINES]

    @cython.locals(budget=int)
    cdef void search(self, State root, int hand, int cards, int width) noexcept
    @cython.locals(best=int, best_promise=cython.longlong)
    cdef bint _expand_best(self, int level) noexcept
    cdef bint _is_in_the_running(self, int group, int line) noexcept
    @cython.locals(ending=int, worth=cython.longlong, promise=cython.longlong)
    cdef void _expand(self, int line) noexcept
    cdef inline int _group(self, int needs, int wild, int ending) noexcept
    cdef inline long long _best_promise(self, int needs) noexcept
    @cython.locals(place=int)
    cdef inline void _enter(self, int group, Line line) noexcept
    cdef void replay(self, int line) noexcept

cdef int group_key(int needs, int wild, int ending) noexcept
