cdef class Listener:
    cdef void after_action(self, State state, int action) noexcept
    cdef void finish(self, State state) noexcept

@cython.final
@cython.no_gc
cdef class State:
    cdef readonly Law law
    cdef Terms terms, barred_terms
    cdef Board might, faith, reason
    cdef public list story
    cdef Listener foresight
    cdef readonly long long deck_key
    cdef readonly int turn
    cdef readonly int ecus[w.SEATS]
    cdef int hands[w.SEATS]
    cdef int cubes[w.SEATS]
    cdef int pawns[2 * w.SEATS]
    cdef int stock[w.KINDS]
    cdef int pile[w.COLOURS]
    cdef int discards[w.COLOURS]
    cdef int round, seat, actor, travels, played, splits, asked, tie_era, tie_slot, horizon, winners
    cdef int opening, market, barred_seat, rewarded, rule_state
    cdef int order[w.SEATS]
    cdef int house_order[w.SEATS]
    cdef bint has_house_order, shaken
    cdef readonly int stop
    cdef int tally[w.EVENTS]
    cdef int tally_before[w.EVENTS]
    cdef int counts[w.SEATS]
    cdef long long ledger[w.SEATS * w.CAUSES]

    cdef Board board(self, int era)
    cdef long long boards_key(self) noexcept
    cdef void pay(self, int seat, int ecus, int cause) noexcept
    cdef void copy_from(self, State other) noexcept
    cdef void restore(self, State other) noexcept
    cdef void note(self, int event, int era, int kind, int cell) noexcept
    cdef void clear_tally(self) noexcept
    cdef int place(self, Board board, int kind, int cell, int owner) noexcept
    cdef void enlarge(self, Board board, int slot, int kind, int cell) noexcept
    cdef void remove(self, Board board, int slot) noexcept
    cdef void return_cubes(self, long long cubes) noexcept
    cdef inline void _cover_hamlets(self, Board board, int cell, int side, int spared) noexcept
