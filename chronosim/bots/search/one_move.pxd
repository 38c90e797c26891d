cdef class OneMove(Search):
    @cython.locals(best=int, best_score=cython.longlong)
    cdef plan_moves(self, View view)
