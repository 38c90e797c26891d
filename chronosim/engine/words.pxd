# A header: its numbers become C constants.
cdef enum: COMPILED = 1
