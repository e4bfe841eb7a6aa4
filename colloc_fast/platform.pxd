# What Cython cannot express, or what differs between machines. platform.h defines it.

from libc.stdint cimport int32_t, uint64_t


cdef extern from "colloc_fast/platform.h" nogil:
    # Cython only needs to know that it is an unsigned integer.
    ctypedef unsigned long long uint128

    void prefetch "__builtin_prefetch"(const void* address)
    int lowest_bit "__builtin_ctzll"(uint64_t bits)

    uint64_t byte_mask(const char* at, const char* end, char byte)
    uint64_t below_mask(const char* at, const char* end, char byte)
    uint64_t bits_from(const uint64_t* bitmap, size_t place)
    bint scan_text(const char* data, size_t size, uint64_t* tabs, int32_t** line_ends)
    bint is_utf8(const char* data, size_t size)
