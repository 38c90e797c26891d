@cython.final
cdef class Terms:
    cdef Land land
    cdef int cards_per_pawn, most_travels, exchange_cost, travel_cost
    cdef Offer offers[w.ERAS * OFFERS]
    cdef int surcharges[w.GROUNDS]
    cdef int barred[w.KINDS]
    cdef int fits[w.KINDS * w.ROWS]
    cdef int grounds[w.SIDES * w.GROUNDS * w.ROWS]

    cdef _offer_tile(self, object setup, int era, int kind, int old_kind)
    cdef void _mark_sites(self) noexcept
    cdef int surcharge_at(self, int cell, int side) noexcept

cdef int one_card_offer(int era, int colour) noexcept
cdef int tile_offer(int era, int kind, int old_kind) noexcept
