@cython.final
cdef class Law:
    cdef readonly object setup
    cdef readonly int players, rounds, width, height
    cdef int end_row, hand_size, cards_per_pawn, most_travels, exchange_cost, travel_cost, demolish_cost
    cdef bint power_by_era, ruins_score, dominion_in_reason, keep_cards
    cdef int value[9]
    cdef int stock[9]
    cdef int bonus[18]
    cdef int deck[3]
    cdef int renovation[4]
    cdef int surcharge[4]
    cdef int pays[52]
    cdef int around[48]
    cdef int printed[32]
    cdef int river[128]
    cdef int inside[128]
    cdef int ground[512]

    cdef int is_inside(self, int cell, int side) noexcept
    cdef int is_printed(self, int cell) noexcept
    cdef int on_river(self, int cell, int side) noexcept
    cdef int terrain(self, int cell, int side) noexcept
