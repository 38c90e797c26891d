@cython.final
cdef class Terms:
    cdef readonly object setup
    cdef readonly frozenset forbidden
    cdef Land land
    cdef long long key
    cdef int cards_per_pawn, most_travels, exchange_cost, travel_cost, open_boards, ground_count
    cdef bint may_exchange, may_swap, in_ecus
    cdef Offer offers[w.ERAS * OFFERS]
    cdef Ground grounds[w.GROUNDS]
    cdef int ground_of[w.GROUNDS]
    cdef int barred[w.KINDS]
    cdef int fits[w.KINDS * w.ROWS]
    cdef int ground_rows[w.SIDES * w.GROUNDS * w.ROWS]

    cdef _offer_one_card(self, int era, int colour)
    cdef _offer_tile(self, int era, int kind, int old_kind)
    cdef _price_grounds(self)
    @cython.locals(closed=int)
    cdef _mark_sites(self)
    cdef Ground ground_at(self, int cell, int side) noexcept

cdef inline int rows_of(int side, int ground) noexcept
cdef inline int one_card_offer(int era, int colour) noexcept
cdef inline int tile_offer(int era, int kind, int old_kind) noexcept
