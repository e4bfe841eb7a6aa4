# Logarithms of positive, finite numbers, with the same bits on every machine. Those of C
# libraries differ in the last bit, which would break ties between scores differently.
#
# With x = 2^e * m and m near 1, log(m) = 2 * atanh(s) for s = (m - 1) / (m + 1). The series
# needs only the four operations that IEEE 754 rounds exactly. The error is at most two last places.

from libc.math cimport frexp


cdef inline double log_mantissa(double x, int* exponent) noexcept nogil:
    cdef double m = frexp(x, exponent)
    if m < 0.7071067811865476:
        m *= 2
        exponent[0] -= 1
    cdef double f = m - 1, s = f / (m + 1), z = s * s
    cdef double tail = 2. / 13 + z * (2. / 15 + z * (2. / 17 + z * (2. / 19 + z * (2. / 21))))
    tail = z * (2. / 3 + z * (2. / 5 + z * (2. / 7 + z * (2. / 9 + z * (2. / 11 + z * tail)))))
    return f - s * (f - tail)  # 2s + s * tail, led by f, which is exact


cdef inline double log(double x) noexcept nogil:
    cdef int exponent
    cdef double rest = log_mantissa(x, &exponent)
    return exponent * 0.6931471805599453 + rest


cdef inline double log2(double x) noexcept nogil:
    cdef int exponent
    cdef double rest = log_mantissa(x, &exponent)
    return exponent + rest * 1.4426950408889634
