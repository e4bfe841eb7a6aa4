/* All that the kernels need of the compiler and the processor. They use no system call.
   GCC or clang is assumed, on a little-endian 64-bit machine. `long` has 32 bits on Windows. */
#ifndef COLLOC_PLATFORM_H
#define COLLOC_PLATFORM_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>
#endif

static_assert((char)-1 < 0, "compile with -fsigned-char");
static_assert(sizeof(void*) == 8 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
              "colloc-fast needs a little-endian 64-bit machine");

typedef unsigned __int128 uint128;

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

/* The 64 bits from this place in a bitmap, which has a word to spare. */
static inline uint64_t bits_from(const uint64_t* bitmap, size_t place) {
    uint128 both;
    memcpy(&both, bitmap + place / 64, 16);
    return both >> place % 64;
}

/* One pass that checks UTF-8 and finds tabs and line ends, in the manner of simdjson (Langdale and
   Lemire, 2019). A scalar check would take as long as all the rest of reading Japanese. */

#define ALWAYS_INLINE __attribute__((always_inline)) static inline

/* Marks the bytes that may not follow the three before them, which must be readable. Flipping the
   top bit turns unsigned order into signed order. */
template <typename Bytes>
ALWAYS_INLINE void mark_faults(const char* at, Bytes* faults) {
    const int8_t top = -128;
    Bytes raw, one, two, three;
    memcpy(&raw, at, sizeof raw);
    memcpy(&one, at - 1, sizeof raw);
    memcpy(&two, at - 2, sizeof raw);
    memcpy(&three, at - 3, sizeof raw);
    Bytes byte = raw ^ top, before = one ^ top;
    Bytes must_continue = (before > 0x3F) | ((two ^ top) > 0x5F) | ((three ^ top) > 0x6F);
    Bytes over_9f = byte > 0x1F, over_8f = byte > 0x0F;
    *faults |= (must_continue ^ (raw < -64))
        | (byte > 0x74) | ((byte | 1) == 0x41)  /* never valid */
        | ((before == 0x60) & ~over_9f) | ((before == 0x70) & ~over_8f)  /* overlong */
        | ((before == 0x6D) & over_9f)  /* surrogates */
        | ((before == 0x74) & over_8f);  /* past U+10FFFF */
}

/* Appends the places of the set bits. How many there are cannot be predicted, so it writes two at
   a time, and any surplus is overwritten later. */
ALWAYS_INLINE int32_t* list_bits(uint64_t bits, int32_t origin, int32_t* places) {
    do {
        for (int twice = 0; twice < 2; twice++, bits &= bits - 1) {
            *places = origin + __builtin_ctzll(bits | 1ULL << 63);
            places += bits != 0;
        }
    } while (bits);
    return places;
}

template <typename Bytes, uint64_t find(const char*, int8_t)>
ALWAYS_INLINE bool scan_with(const char* data, size_t size, uint64_t* tabs, int32_t** line_ends) {
    Bytes faults = {0};
    int32_t* ends = tabs ? *line_ends : NULL;
    char edge[3 + 64];  /* the first and the last bytes, with zeros around them */
    for (size_t at = 0; at <= size; at += 64) {
        const char* bytes = data + at;
        __builtin_prefetch((const char*)((uintptr_t)bytes + 2048));
        if (__builtin_expect(at == 0 || size - at < 64, 0)) {
            const size_t before = at ? 3 : 0, length = size - at < 64 ? size - at : 64;
            memset(edge, 0, sizeof edge);
            if (size) memcpy(edge + 3 - before, bytes - before, before + length);
            bytes = edge + 3;
        }
#pragma GCC unroll 4
        for (size_t part = 0; part < 64; part += sizeof faults) mark_faults(bytes + part, &faults);
        if (tabs) {
            tabs[at / 64] = find(bytes, '\t');
            ends = list_bits(find(bytes, '\n'), at, ends);
        }
    }
    if (tabs) *line_ends = ends;
    const char none[sizeof faults] = {0};
    const Bytes found = faults;  /* so that `faults` can stay in a register */
    return memcmp(&found, none, sizeof faults) == 0;
}

static inline uint64_t find_portably(const char* at, int8_t byte) {
    return byte_mask(at, at + 64, byte);
}

#ifdef __x86_64__
#define WITH_AVX2 __attribute__((target("avx2,bmi"))) static inline

typedef int8_t bytes32 __attribute__((vector_size(32)));

/* __builtin_cpu_supports needs a run-time library that not every compiler links. */
static inline bool has_avx2() {
    unsigned a, b, c, d;
    if (getenv("COLLOC_NO_AVX2")) return false;  /* tests compare the two paths */
    if (!__get_cpuid(1, &a, &b, &c, &d) || !(c & bit_OSXSAVE)) return false;
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    if ((a & 6) != 6) return false;  /* the system does not save the wide registers */
    return __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_AVX2) && (b & bit_BMI);
}

WITH_AVX2 uint64_t find_with_avx2(const char* at, int8_t byte) {
    bytes32 low, high;
    memcpy(&low, at, 32);
    memcpy(&high, at + 32, 32);
    return (uint32_t)_mm256_movemask_epi8((__m256i)(low == byte))
        | (uint64_t)_mm256_movemask_epi8((__m256i)(high == byte)) << 32;
}

WITH_AVX2 bool scan_with_avx2(const char* data, size_t size, uint64_t* tabs, int32_t** line_ends) {
    return scan_with<bytes32, find_with_avx2>(data, size, tabs, line_ends);
}
#endif

/* Whether the text is UTF-8. If `tabs` is given, it gets a bit for each tab, and the places of the
   line ends are appended at `line_ends`. Both need room for one more. */
static inline bool scan_text(const char* data, size_t size, uint64_t* tabs, int32_t** line_ends) {
#ifdef __x86_64__
    static const bool avx2 = has_avx2();
    if (avx2) return scan_with_avx2(data, size, tabs, line_ends);
#endif
    return scan_with<bytes16, find_portably>(data, size, tabs, line_ends);
}

static inline bool is_utf8(const char* data, size_t size) {
    return scan_text(data, size, NULL, NULL);
}

#endif
