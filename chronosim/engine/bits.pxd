# The C twins of functions in bits.py, which explains them.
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
    static __inline int append_bytes(PyObject* buffer, void* bytes, Py_ssize_t count) {
        Py_ssize_t end = PyByteArray_GET_SIZE(buffer);
        if (PyByteArray_Resize(buffer, end + count)) return -1;
        memcpy(PyByteArray_AS_STRING(buffer) + end, bytes, count);
        return 0;
    }
    #define append_record(buffer, record) append_bytes(buffer, &(record), sizeof(record))
    #define as_bytes(start, record) PyBytes_FromStringAndSize((char*)&(record) + (start), sizeof(record) - (start))
    """
    bytes as_bytes(int start, ...)
    int count_bits(int bits) noexcept
    int lowest_bit(int bits) noexcept
    void copy_records(void* to, void* source, int count) noexcept
    int append_record(bytearray buffer, ...) except -1

cdef inline void copy_cells(short* to, short* source, int start, int stop) noexcept:
    memcpy(to + start, source + start, (stop - start) * sizeof(short))

cdef inline long long blend(long long key, long long value) noexcept:
    cdef u64 z = <u64>key * 0xD1342543DE82EF95ULL + (<u64>value + 1) * 0x9E3779B97F4A7C15ULL
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9ULL
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBULL
    return <long long>((z ^ (z >> 31)) >> 1)

cdef inline long long one_cube(int seat) noexcept:
    return <long long>1 << 8 * seat

cdef inline int count_cubes(long long cubes) noexcept:
    return <int>((<u64>cubes * 0x0101010101ULL) >> 32 & 255)
