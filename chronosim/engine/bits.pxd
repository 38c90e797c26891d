# A header: the C twins of bits.py, which explains them.
from libc.string cimport memcpy

ctypedef unsigned long long u64

cdef extern from *:
    """
    #if defined(_MSC_VER)
    #include <intrin.h>
    static __inline int count_bits(unsigned v) { int n = 0; for (; v; v &= v - 1) n++; return n; }
    static __inline int lowest_bit(unsigned v) { unsigned long at; _BitScanForward(&at, v); return (int)at; }
    #else
    #define count_bits(v) __builtin_popcount(v)
    #define lowest_bit(v) __builtin_ctz(v)
    #endif
    #define copy_records(to, source, count) memcpy(to, source, (count) * sizeof(*(to)))
    #define store_record(buffer, row, record) \\
        memcpy(PyByteArray_AS_STRING(buffer) + (row) * sizeof(record), &(record), sizeof(record))
    #define as_bytes(start, record) PyBytes_FromStringAndSize((char*)&(record) + (start), sizeof(record) - (start))
    """
    bytes as_bytes(int start, ...)
    int count_bits(int bits) noexcept
    int lowest_bit(int bits) noexcept
    void copy_records(void* to, void* source, int count) noexcept
    void store_record(bytearray buffer, Py_ssize_t row, ...) noexcept

cdef inline int nth_bit(int bits, int index) noexcept:
    for _skipped in range(index):
        bits &= bits - 1
    return lowest_bit(bits)

cdef inline void copy_cells(short* to, short* source, int start, int stop) noexcept:
    memcpy(to + start, source + start, (stop - start) * sizeof(short))

cdef inline int span(int start, int length) noexcept:
    return ((1 << length) - 1) << start

cdef inline long long blend(long long key, long long value) noexcept:
    cdef u64 z = <u64>key * 0xD1342543DE82EF95ULL + (<u64>value + 1) * 0x9E3779B97F4A7C15ULL
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9ULL
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBULL
    return <long long>((z ^ (z >> 31)) >> 1)

cdef inline int below(long long key, int count) noexcept:
    return <int>(((key >> 31) * count) >> 32)

cdef inline int cell_at(int row, int column) noexcept:
    return row * w.ROWS + column

cdef inline int row_of(int cell) noexcept:
    return cell >> 5

cdef inline int column_of(int cell) noexcept:
    return cell & 31

cdef inline bint has_bit(int bits, int index) noexcept:
    return bits >> index & 1

cdef inline int colour_of(int kind) noexcept:
    return kind * 11 >> 5

cdef inline int side_of(int kind) noexcept:
    return kind - 3 * colour_of(kind) + 1

cdef inline int one_card(int colour) noexcept:
    return 1 << 4 * colour

cdef inline int cards_of(int cards, int colour) noexcept:
    return cards >> 4 * colour & 15

cdef inline int count_cards(int cards) noexcept:
    return (cards & 15) + (cards >> 4 & 15) + (cards >> 8)

cdef inline long long one_cube(int seat) noexcept:
    return <long long>1 << 8 * seat

cdef inline int cubes_of(long long cubes, int seat) noexcept:
    return <int>(cubes >> 8 * seat & 255)

cdef inline int count_cubes(long long cubes) noexcept:
    return <int>((<u64>cubes * 0x0101010101ULL) >> 32 & 255)

cdef inline int encode(int verb, int era, int kind, int cell, int cards) noexcept:
    return verb << 27 | (era * 9 + kind) << 22 | cell << 12 | cards

cdef inline int verb_in(int action) noexcept:
    return action >> 27

cdef inline int era_in(int action) noexcept:
    return (action >> 22 & 31) * 57 >> 9

cdef inline int kind_in(int action) noexcept:
    return (action >> 22 & 31) - 9 * era_in(action)

cdef inline int cell_in(int action) noexcept:
    return action >> 12 & 1023

cdef inline int cards_in(int action) noexcept:
    return action & 4095

cdef inline int head_of(int action) noexcept:
    return action >> 22

cdef inline int with_cell(int action, int cell) noexcept:
    return action & ~w.CELL_BITS | cell << 12

cdef inline bint lays_tile(int action) noexcept:
    return verb_in(action) == w.BUILD or verb_in(action) == w.UPGRADE

cdef inline int taken_in(int action) noexcept:
    return (era_in(action) + 1) * one_card(kind_in(action))
