@cython.final
cdef class Prices:
    cdef Terms terms
    cdef int cheap[w.KINDS * w.ROWS]
    cdef int fair[w.KINDS * w.ROWS]

    @cython.locals(price=int)
    cdef void take_up(self, Terms terms) noexcept

@cython.final
cdef class Layout:
    cdef Prices prices
    cdef long long seen
    cdef int free[w.SIDES * SPAN]
    cdef int foreign[AROUND]
    cdef int body[SPAN]
    cdef int edge[SPAN]
    cdef int empty[SPAN]
    cdef int unshared[SPAN]
    cdef Box base_boxes[w.SLOTS]
    cdef Box boxes[w.SLOTS]
    cdef int sites[2 * w.SLOTS * AROUND]

    cdef void look(self, Board board) noexcept
    @cython.locals(columns=int, at=int)
    cdef void surround(self, Board board, int home) noexcept
    cdef void clear_foreign(self, Box box) noexcept
    cdef void mark_unshared(self, Box box) noexcept
    @cython.locals(by_one=int, by_two=int, by_three=int, by_town=int)
    cdef int meet(self, Box one, Box other) noexcept
    @cython.locals(found=int, sites=int)
    cdef int room_to_grow(self, Board board, int slot, int kind) noexcept
    @cython.locals(found=int)
    cdef int exposure(self, int cell, int side) noexcept
