/* All that the kernels need of the compiler and the processor. They use no system call.
   GCC or clang is assumed, on a little-endian 64-bit machine. `long` has 32 bits on Windows. */
#ifndef COLLOC_PLATFORM_H
#define COLLOC_PLATFORM_H

#include <stdint.h>
#include <string.h>
#ifdef __x86_64__
#include <cpuid.h>
#include <emmintrin.h>
#endif

static_assert((char)-1 < 0, "compile with -fsigned-char");
static_assert(sizeof(void*) == 8 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
              "colloc-fast needs a little-endian 64-bit machine");

typedef unsigned __int128 uint128;

/* Counters that threads share. */

static inline uint8_t peek(uint8_t* cell) { return __atomic_load_n(cell, __ATOMIC_RELAXED); }
static inline void count_up_to(uint8_t* cell, uint8_t limit) {
    uint8_t seen = peek(cell);
    while (seen < limit && !__atomic_compare_exchange_n(
        cell, &seen, seen + 1, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {}
}

/* Finding bytes, 64 at a time. */

typedef int8_t bytes16 __attribute__((vector_size(16)));

static inline bytes16 load16(const char* at) {
    bytes16 bytes;
    memcpy(&bytes, at, 16);
    return bytes;
}

/* One bit for each byte of a comparison's result. */
static inline uint64_t bits_of(bytes16 found) {
#ifdef __x86_64__
    return _mm_movemask_epi8((__m128i)found);
#else
    /* The product gathers the top bits of eight bytes in its own top byte. */
    const uint64_t tops = 0x8080808080808080, gather = 0x0002040810204081;
    uint64_t halves[2];
    memcpy(halves, &found, 16);
    return (halves[0] & tops) * gather >> 56 | (halves[1] & tops) * gather >> 56 << 8;
#endif
}

/* Bit i is set where at[i] passes the test, for 64 bytes or up to `end`. */
template <typename Test>
static inline uint64_t mask_of(const char* at, const char* end, Test test) {
    char last[64];
    uint64_t within = ~0ULL;
    if (__builtin_expect(end - at < 64, 0)) {
        within = (1ULL << (end - at)) - 1;
        at = (const char*)memcpy(memset(last, 0, 64), at, end - at);
    }
    return within & (bits_of(test(load16(at))) | bits_of(test(load16(at + 16))) << 16
        | bits_of(test(load16(at + 32))) << 32 | bits_of(test(load16(at + 48))) << 48);
}

static inline uint64_t byte_mask(const char* at, const char* end, int8_t byte) {
    return mask_of(at, end, [=](bytes16 bytes) { return bytes == byte; });
}

/* Bytes outside ASCII count as below any in it. */
static inline uint64_t below_mask(const char* at, const char* end, int8_t byte) {
    return mask_of(at, end, [=](bytes16 bytes) { return bytes < byte; });
}

/* Checking UTF-8. A scalar check would take as long as all the rest of reading Japanese. */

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
/* __builtin_cpu_supports needs a run-time library that not every compiler links. */
static inline bool has_avx2() {
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !(c & bit_OSXSAVE)) return false;
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    if ((a & 6) != 6) return false;  /* the system does not save the wide registers */
    return __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_AVX2);
}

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
    static const bool avx2 = has_avx2();
    if (avx2) return follows_rules_avx2(data + 32, whole - 32);
#endif
    return follows_rules<16>(data + 32, whole - 32);
}

#endif
