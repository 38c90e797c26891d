from chronosim.bots.evaluators.evaluator cimport Forecast

@cython.final
cdef class Observer:
    cdef Network network
    cdef View view
    cdef State state
    cdef Trials trials
    cdef Forecast forecast
    cdef int kept

    cpdef look(self, View view, int kept, int learner, frozenset without)
    cpdef list finals(self)
    cpdef list chances(self)
    cpdef tuple inputs(self)
    cpdef list moves(self)
