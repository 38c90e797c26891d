cdef bint applies(Prize prize, int era, int kind, int terrain) noexcept
@cython.locals(era=int, kind=int, terrain=int, rewards=int)
cdef int rewards_for(State state, int action) noexcept
cdef int sum_of(Law law, int rewards, int trigger) noexcept
cdef void before_action(State state, int action) noexcept
cdef void after_action(State state, int action) noexcept
@cython.locals(event=int)
cdef int occurrences(State state, int trigger, int action) noexcept
cdef void pay_reward(State state, int reward, int seat, int times) noexcept
cdef void pay_final_rewards(State state) noexcept
cdef void add_final_rewards(State state, int* ecus) noexcept
cdef void add_holdings(State state, Prize prize, int* totals, int each) noexcept
cdef void add_on_board(Board board, Prize prize, int* totals, int each) noexcept
