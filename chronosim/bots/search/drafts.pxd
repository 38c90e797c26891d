from chronosim.bots.evaluators.evaluator cimport Evaluator

@cython.final
cdef class Drafts:
    cdef Trials trials
    cdef Evaluator evaluator
    cdef State root, state
    cdef Sites sites
    cdef Alike alike
    cdef Draft draft
    cdef int cells[w.MOST_SITES]

    cdef Draft write(self, State root, Lines lines, int line) noexcept
    cdef void _write_line(self, Lines lines, int line, int needs) noexcept
    cdef void _write_action(self, int pawns, int action, int needs) noexcept
    @cython.locals(best=int, best_worth=cython.longlong)
    cdef int _least_useful(self, int spare, int count) noexcept
    @cython.locals(step=int)
    cdef bint play(self, Draft draft, int steps) noexcept
    cdef bint step(self, int pawns, int action) noexcept
    cdef Draft finish(self, Draft draft) noexcept
    @cython.locals(total=cython.longlong, odds=cython.longlong, gain=cython.longlong)
    cdef Keep best_keep(self, int spare, int most) noexcept
    cdef long long _worth_keeping(self, int cards) noexcept
    cdef Draft polish(self, Draft draft, int retries) noexcept
    @cython.locals(count=int, alike=bint)
    cdef int _find_like(self, int action) noexcept
