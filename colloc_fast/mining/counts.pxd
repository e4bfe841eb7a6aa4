# Arithmetic on counts that raises instead of wrapping.

from libc.stdint cimport UINT64_MAX

from colloc_fast.types cimport count_t, wide_t


cdef inline int refuse_count() except -1 with gil:
    from colloc_fast.common.errors import LimitError, argument
    raise LimitError(
        "a pattern's count passes 64 bits, because some node has a very long run of "
        f"equal dependents; lower {argument('max_size')}"
    )


cdef inline count_t narrow(wide_t value) except? -1 nogil:
    if value > UINT64_MAX:
        refuse_count()
    return <count_t>value


cdef inline count_t times(count_t a, count_t b) except? -1 nogil:
    return narrow(<wide_t>a * b)


cdef inline count_t add_product(count_t total, count_t a, count_t b) except? -1 nogil:
    return narrow(<wide_t>a * b + total)
