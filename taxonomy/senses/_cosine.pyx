"""Cosines between sparse vectors (Miura, Tsuruoka and Tsujii 2004, equation 6).

The vectors are rows of flat arrays: offsets, columns and weights. To compare some of them, each
row in turn is threaded onto one chain for each of its columns, and multiplied with the entries
already there. The cost is the rows' entries plus the pairs of entries that share a column.
Links are numbered on from call to call, so a chain left by an earlier call counts as empty.
"""

cimport cython
from libc.math cimport isfinite, sqrt
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from colloc_fast.types cimport label_t, offset_t

import numpy as np


cdef struct Link:
    double weight
    int32_t rank      # of its row among those compared
    int32_t previous  # in the same column, or below 0


@cython.final
cdef class SparseVectors:
    """A growing set of sparse vectors over integer columns."""

    cdef vector[offset_t] offsets
    cdef vector[label_t] columns
    cdef vector[double] weights
    cdef vector[int32_t] chains  # the number of each column's last link, or -1
    cdef int32_t first_link      # the number of links[0]
    cdef vector[Link] links

    def __cinit__(self):
        self.offsets.push_back(0)

    def add(self, const label_t[::1] columns, const double[::1] weights=None):
        """Add a vector, binary if it has no weights, and return its row. Columns must rise."""
        cdef Py_ssize_t entry, size = columns.shape[0]
        if weights is not None and weights.shape[0] != size:
            raise ValueError("there must be one weight for each column")
        for entry in range(size):
            if columns[entry] <= (columns[entry - 1] if entry else -1):
                raise ValueError("columns must rise, from 0 or more")
            if weights is not None and not isfinite(weights[entry]):
                raise ValueError("weights must be finite")
        if size and <size_t>columns[size - 1] >= self.chains.size():
            self.chains.resize(<size_t>columns[size - 1] + 1, -1)
        for entry in range(size):
            self.columns.push_back(columns[entry])
            self.weights.push_back(1.0 if weights is None else weights[entry])
        self.offsets.push_back(self.columns.size())
        return self.offsets.size() - 2

    def cosines(self, vector[offset_t] rows, label_t column=-1, double weight=0.0):
        """The matrix of cosines between the rows; 0 where a vector is all zeros.

        Every vector is taken to have `weight` in `column`: 0 leaves a word out, 1 puts it in.
        """
        cdef offset_t row, entries = 0
        for row in rows:
            if not 0 <= row < <offset_t>self.offsets.size() - 1:
                raise IndexError(f"no vector {row}")
            entries += self.offsets[row + 1] - self.offsets[row]
        if entries >= 1 << 31:
            raise MemoryError
        if self.first_link + entries >= 1 << 31:
            self.chains.assign(self.chains.size(), -1)
            self.first_link = 0
        if self.links.size() < <size_t>entries:
            self.links.resize(entries)
        result = np.zeros((rows.size(), rows.size()))
        cdef double[:, ::1] products = result
        self.multiply(rows, column, products)
        normalize(products, weight * weight)
        return result

    cdef void multiply(
        self, const vector[offset_t]& rows, label_t skipped, double[:, ::1] products
    ) noexcept:
        """Fill the lower triangle and the diagonal with dot products."""
        cdef int32_t rank, link, used = 0
        cdef offset_t entry
        cdef label_t column
        cdef double weight
        for rank in range(<int32_t>rows.size()):
            for entry in range(self.offsets[rows[rank]], self.offsets[rows[rank] + 1]):
                column, weight = self.columns[entry], self.weights[entry]
                if column == skipped:
                    continue
                self.links[used] = Link(weight, rank, self.chains[column] - self.first_link)
                self.chains[column] = self.first_link + used
                link = used
                used += 1
                while link >= 0:
                    products[rank, self.links[link].rank] += weight * self.links[link].weight
                    link = self.links[link].previous
        self.first_link += used


cdef void normalize(double[:, ::1] products, double shared) noexcept:
    """Turn dot products, each with `shared` added, into a symmetric matrix of cosines."""
    cdef Py_ssize_t first, second
    cdef double norms
    for first in range(products.shape[0]):
        for second in range(first):
            norms = sqrt((products[first, first] + shared) * (products[second, second] + shared))
            products[first, second] = (products[first, second] + shared) / norms if norms else 0.0
            products[second, first] = products[first, second]
    for first in range(products.shape[0]):
        products[first, first] = products[first, first] + shared > 0
