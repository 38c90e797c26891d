cpdef Game play(object rules, object strategies, object seed, Log log=*, object deciding=*)
cdef int ask(Game game, int seat, object choose, View view) except -1
cpdef Action decide(object strategy, View view)
