cdef int holding(int owner, int side) noexcept

@cython.final
cdef class Tenure:
    cdef Law law
    cdef Weights weights
    cdef int affords[63]
    cdef int collections[80320]  # 320 for each of up to 251 turns

    cdef void _reckon(self, Law law, Weights weights) noexcept
    cdef int at(self, int turn, int era, int rich, int held) noexcept
    cdef int can_afford(self, int kind, int old_kind) noexcept
    cdef void _step_back(self, int turn, int era, int rich) noexcept
    cdef int _chance(self, int era, int rich, int pays, int side, bint owns) noexcept
