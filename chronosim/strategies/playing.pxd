@cython.locals(game=BaseGame)
cpdef object play(object rules, object strategies, object seed, Log log=*, object deciding=*)
cdef int ask(object choose, View view) except -1
cpdef Action decide(object strategy, View view)
