cdef class Search:
    cdef View view
    cdef readonly Evaluator evaluator
    cdef State state
    cdef Trials trials
    cdef Plan plan
    cdef int turn
    cdef readonly bint is_done

    cdef make_plan(self)
    cdef int cards_to_keep(self, int planned) except -1
    @cython.locals(action=int)
    cpdef Action decide(self, View view, frozenset without)
    cdef look(self, View view, frozenset without)
    cdef int _next_action(self) except -1
