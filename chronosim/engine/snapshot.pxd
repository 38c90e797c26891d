cdef load(State state, object position)
cdef dict describe(Board board, int slot)
cdef dict position_of(State state)
cdef list giving_way(State state)
