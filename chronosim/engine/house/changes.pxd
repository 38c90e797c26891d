cdef int pay(State state, int seat, int ecus) except? -1
cdef int draw_more(State state, int cards, int number) except -1
cdef set_term(State state, str key, object value)
cdef reorder(State state, tuple seats)
cpdef tuple carry_out(State state, str what, tuple details, int number)
cdef int seat_in(State state, object seat) except -1
