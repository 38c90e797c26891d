@cython.final
cdef class Tables:
    cdef bint is_against
    cdef int summary_limits[INPUTS]
    cdef int setting_limits[INPUTS]
    cdef int seat_limits[INPUTS]
    cdef int purse_limits[INPUTS]
    cdef short summary[MOST_ROWS * HIDDEN]
    cdef short setting_hidden[MOST_ROWS * HIDDEN]
    cdef short shares[SHARES * HIDDEN]
    cdef short seat[MOST_ROWS * HEAD]
    cdef short purse[MOST_ROWS * HEAD]
    cdef short setting_head[MOST_ROWS * HEAD]
    cdef short setting_spread[MOST_ROWS * HEAD]
    cdef short output[HEAD]
