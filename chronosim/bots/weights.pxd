@cython.final
cdef class Weights:
    cdef int eager_poor, eager_rich, stake, urgency, crowd, fortify
    cdef int link_small, link_medium, link_large, echo_threat, challenger, fade
    cdef int growth_small, growth_medium, growth_large, upgrade
    cdef int hold_tied, hold_lead, hold_safe, catch_up, vacant, ruin
    cdef int might, faith, reason, third, rival_two, rival_many, leader, together, on_faith, on_reason, purse
    cdef int card, rest, hope, poor_hand, exchange
    cdef int beam, threat_two, threat_many, prospect
    cdef int love_might, love_faith, love_reason, love_join, love_ruin, love_demolition
