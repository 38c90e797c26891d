from chronosim.engine.law cimport Law
from chronosim.bots.tenure cimport Tenure

@cython.final
cdef class Mind:
    cdef Law law
    cdef State state
    cdef Scout scout
    cdef Hands hands
    cdef Search search
    cdef Tenure tenure
    cdef View view
    cdef list plan
    cdef int turn
    cdef long long nodes

    @cython.locals(law=Law)
    cdef _equip(self, View view)
    cpdef bint suits(self, View view)
    cpdef take_on(self, Weights weights, long long nodes)
    cpdef Action decide(self, View view)
    @cython.locals(pawns=int, action=int)
    cdef int _next_action(self) except -1
    cdef _think(self, View view)
    @cython.locals(poor=bint)
    cdef bint _may_want_exchange(self) noexcept
    cdef void _consider_fresh_hands(self) noexcept
    cdef bint _wants_exchange(self) noexcept
    @cython.locals(best=int, best_score=cython.longlong)
    cdef _plan_move(self, long long dice)
    @cython.locals(best_worth=cython.longlong, best_dice=cython.longlong)
    cdef _plan_turn(self, View view)
    cdef _intend_line(self, Search search, int line)
    cdef _intend(self, State state, int pawns, int action)

cdef long long fingerprint(State state) noexcept
