@cython.final
cdef class Law:
    cdef readonly object setup
    cdef Land land
    cdef Terms terms
    cdef int players, rounds, turns, end_row, hand_size, turn_order
    cdef bint power_by_era, ruins_score, dominion_in_reason, keep_cards, market, income_needs_pawn
    cdef int value[w.KINDS]
    cdef int stock[w.KINDS]
    cdef int deck[w.COLOURS]
    cdef int renovation[w.SIDES]
    cdef int pays[w.MOST_ROUNDS + 2]
    cdef int reward_count, fines, final_rewards, terrain_rewards
    cdef bint rewards_echoes
    cdef Prize prizes[w.MOST_REWARDS]
    cdef int terrain_rows[w.MOST_REWARDS * w.SIDES * w.ROWS]

    @cython.locals(trigger=int, terrains=int, side=int, cell=int)
    cdef _add_reward(self, int number, object reward)

cdef inline int rewarded_rows(int reward, int side) noexcept
