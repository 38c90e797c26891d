# The C twins of kernels.py, which explains them.
cimport chronosim.engine.bits

cdef extern from *:
    """
    #include <string.h>
    #define SATURATED(n) ((n) < -32768 ? -32768 : (n) > 32767 ? 32767 : (n))
    enum { K_HIDDEN = 64, K_SCALED = 32, K_HEAD = 32, K_ONE = 512 };

    static CYTHON_INLINE void add_rows_of(int *sums, const int *start, int width, const short *table, const int *ends, const void *inputs, int n) {
        /* Most inputs are 0, so the others are picked out eight at a time, and get a bit each. */
        unsigned long long words[8] = {0}, on = 0;
        int rows[64], count = 0;
        memcpy(words, inputs, n);
        for (int word = 0; 8 * word < n; word++) {
            unsigned long long flags = (words[word] + 0x7F7F7F7F7F7F7F7FULL) >> 7 & 0x0101010101010101ULL;
            on |= flags * 0x0102040810204080ULL >> 56 << 8 * word;
        }
        for (; on; on &= on - 1) {
            unsigned long long below = ~on & (on - 1);
            int input = count_bits((unsigned)below) + count_bits((unsigned)(below >> 32));
            int row = ends[input] + ((const signed char *)inputs)[input];
            rows[count++] = width * ((row < ends[input + 1] ? row : ends[input + 1]) - 1);
        }
        for (int block = 0; block < width; block += K_HEAD) {
            short total[K_HEAD] = {0};
            for (int row = 0; row < count; row++)
                for (int unit = 0; unit < K_HEAD; unit++) total[unit] += table[rows[row] + block + unit];
            for (int unit = 0; unit < K_HEAD; unit++) sums[block + unit] = start[block + unit] + total[unit];
        }
    }
    #define add_rows(sums, at, start, width, table, ends, inputs) \\
        add_rows_of((sums) + (at), start, width, table, ends, &(inputs), sizeof(inputs))

    static CYTHON_INLINE void project(short *shares, int at, int count, const int *sums, int civil, const short *weights) {
        short hidden[K_HIDDEN];
        int sum[3 * K_HEAD];
        for (int unit = 0; unit < K_HIDDEN; unit++)
            hidden[unit] = sums[unit] < 0 ? 0 : sums[unit] > 4 * K_ONE ? 4 * K_ONE : sums[unit];
        for (int unit = K_SCALED; unit < K_HIDDEN; unit++) hidden[unit] = hidden[unit] * civil >> 3;
        for (int share = 0; share < count; share += 4) {
            const short *row = weights + share * K_HIDDEN;
            int a = 0, b = 0, c = 0, d = 0;
            for (int unit = 0; unit < K_HIDDEN; unit++) {
                a += hidden[unit] * row[unit];
                b += hidden[unit] * row[K_HIDDEN + unit];
                c += hidden[unit] * row[2 * K_HIDDEN + unit];
                d += hidden[unit] * row[3 * K_HIDDEN + unit];
            }
            sum[share] = a, sum[share + 1] = b, sum[share + 2] = c, sum[share + 3] = d;
        }
        for (int share = 0; share < count; share++) shares[at + share] = (short)SATURATED(sum[share] >> 10);
    }

    static CYTHON_INLINE long long hash_bytes(const void *bytes, int count, unsigned long long key) {
        unsigned long long words[8] = {0};
        memcpy(words, bytes, count);
        for (int word = 0; 8 * word < count; word++) {
            key = (key ^ words[word]) * 0x9E3779B97F4A7C15ULL;
            key ^= key >> 29;
        }
        return (long long)(key >> 1 | 1);
    }
    #define hash_inputs(key, inputs) hash_bytes(&(inputs), sizeof(inputs), key)
    """
    void add_rows(int* sums, int at, int* start, int width, short* table, int* ends, ...) noexcept
    void project(short* shares, int at, int count, int* sums, int civil, short* weights) noexcept
    long long hash_inputs(long long key, ...) noexcept
