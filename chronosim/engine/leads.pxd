cdef inline int leading_colour(int era) noexcept
cdef inline int leading_kind(int era, int side) noexcept
cdef inline int leader_of(Board board, int home) noexcept
cdef inline int strength(int side, int power) noexcept
cdef inline int strength_of(Board board, int home) noexcept
cdef Cubes cubes_in(Board board, int home) noexcept
cdef inline int unpaid_ruins(Board board, int home) noexcept
cdef inline int upgrade_sites(int* usable, int cell, int old_side, int side, int row) noexcept
