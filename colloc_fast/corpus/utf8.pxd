# Checks UTF-8 with vector instructions, which Cython cannot express. A scalar check would take as
# long as all the rest of reading Japanese.

cdef extern from *:
    """
    #include <stdint.h>
    #include <string.h>

    /* Whether each byte may follow the three before it, which must be readable. `size` is a
       multiple of WIDTH. Flipping the top bit turns unsigned order into signed order. */
    template <int WIDTH>
    __attribute__((always_inline)) static inline bool follows_rules(const char* data, size_t size) {
        typedef int8_t bytes __attribute__((vector_size(WIDTH)));
        const int8_t top = -128;
        bytes faults = {0}, raw, one, two, three;
        for (const char* at = data; at < data + size; at += WIDTH) {
            memcpy(&raw, at, WIDTH);
            memcpy(&one, at - 1, WIDTH);
            memcpy(&two, at - 2, WIDTH);
            memcpy(&three, at - 3, WIDTH);
            bytes byte = raw ^ top, before = one ^ top;
            bytes must_continue = (before > 0x3F) | ((two ^ top) > 0x5F) | ((three ^ top) > 0x6F);
            bytes over_9f = byte > 0x1F, over_8f = byte > 0x0F;
            faults |= (must_continue ^ (raw < -64))
                | (byte > 0x74) | ((byte | 1) == 0x41)  /* never valid */
                | ((before == 0x60) & ~over_9f) | ((before == 0x70) & ~over_8f)  /* overlong */
                | ((before == 0x6D) & over_9f)  /* surrogates */
                | ((before == 0x74) & over_8f);  /* past U+10FFFF */
        }
        const char none[WIDTH] = {0};
        return memcmp(&faults, none, WIDTH) == 0;
    }

    #ifdef __x86_64__
    __attribute__((target("avx2")))
    static inline bool follows_rules_avx2(const char* data, size_t size) {
        return follows_rules<32>(data, size);
    }
    #endif

    static inline bool is_utf8(const char* data, size_t size) {
        /* The first and last 32 bytes are checked in copies, with zeros around them. */
        char first[35] = {0}, last[35] = {0};
        if (size) memcpy(first + 3, data, size < 32 ? size : 32);
        if (!follows_rules<16>(first + 3, 32)) return false;
        if (size < 32) return true;
        const size_t whole = size - size % 32;
        memcpy(last, data + whole - 3, size - whole + 3);
        if (!follows_rules<16>(last + 3, 32)) return false;
    #ifdef __x86_64__
        if (__builtin_cpu_supports("avx2")) return follows_rules_avx2(data + 32, whole - 32);
    #endif
        return follows_rules<16>(data + 32, whole - 32);
    }
    """
    bint is_utf8(const char* data, size_t size) noexcept nogil
