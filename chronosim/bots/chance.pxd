cpdef Action any_action(View view, frozenset without)
