"""Cosines between sparse vectors (Miura, Tsuruoka and Tsujii 2004, equation 6).

The vectors are rows of flat arrays: offsets, columns and weights. Each column chains its entries,
so a new row meets every earlier one that shares a column, and its dot products with them are
kept. Adding all rows costs the pairs of entries that share a column; a cosine, a binary search.
"""

cimport cython
from libc.math cimport isfinite, sqrt
from libcpp.algorithm cimport lower_bound, sort
from libcpp.vector cimport vector

from colloc_fast.types cimport label_t, offset_t

import numpy as np


cdef enum:
    DENSE = 8  # a row that meets one in so many keeps a product for each, and needs no search


cdef struct Link:
    label_t row
    offset_t previous  # the entry before it in the same column, or -1


@cython.final
cdef class SparseVectors:
    """A growing set of sparse vectors over integer columns."""

    cdef vector[offset_t] offsets
    cdef vector[label_t] columns
    cdef vector[double] weights
    cdef vector[Link] links        # one for each entry
    cdef vector[offset_t] chains   # each column's last entry, or -1
    # In the same form, each row's dot products with itself and the earlier rows that it meets.
    cdef vector[offset_t] product_offsets
    cdef vector[label_t] partners
    cdef vector[double] products
    cdef vector[double] sums       # scratch, by row
    cdef vector[label_t] last_met  # by row: the last row that met it

    def __cinit__(self):
        self.offsets.push_back(0)
        self.product_offsets.push_back(0)

    def add(self, const label_t[::1] columns, const double[::1] weights=None):
        """Add a vector, binary if it has no weights, and return its row. Columns must rise."""
        cdef Py_ssize_t entry, size = columns.shape[0]
        cdef label_t row = self.offsets.size() - 1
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
            self.links.push_back(Link(row, self.chains[columns[entry]]))
            self.chains[columns[entry]] = self.columns.size()
            self.columns.push_back(columns[entry])
            self.weights.push_back(1.0 if weights is None else weights[entry])
        self.offsets.push_back(self.columns.size())
        self.multiply(row)
        return row

    cdef void multiply(self, label_t row) except *:
        """Keep the dot products of the newest row."""
        cdef offset_t entry, other, first = self.partners.size()
        cdef label_t partner
        self.sums.push_back(0)
        self.last_met.push_back(-1)
        for entry in range(self.offsets[row], self.offsets[row + 1]):
            other = entry
            while other >= 0:
                partner = self.links[other].row
                if self.last_met[partner] != row:
                    self.last_met[partner] = row
                    self.sums[partner] = 0
                    self.partners.push_back(partner)
                self.sums[partner] += self.weights[entry] * self.weights[other]
                other = self.links[other].previous
        if DENSE * (<offset_t>self.partners.size() - first) > row:
            self.partners.resize(first)
            for partner in range(row + 1):
                self.partners.push_back(partner)
        sort(self.partners.begin() + first, self.partners.end())
        for entry in range(first, <offset_t>self.partners.size()):
            partner = self.partners[entry]
            self.products.push_back(self.sums[partner] if self.last_met[partner] == row else 0.0)
        self.product_offsets.push_back(self.partners.size())

    def cosines(self, vector[offset_t] rows, label_t column=-1, double weight=0.0):
        """The matrix of cosines between the rows; 0 where a vector is all zeros.

        Every vector is taken to have `weight` in `column`: 0 leaves a word out, 1 puts it in.
        """
        cdef offset_t row
        cdef size_t first, second
        cdef vector[double] replaced
        for row in rows:
            if not 0 <= row < <offset_t>self.offsets.size() - 1:
                raise IndexError(f"no vector {row}")
            replaced.push_back(value_at(self.offsets, self.columns, self.weights, row, column))
        result = np.empty((rows.size(), rows.size()))
        cdef double[:, ::1] table = result
        for first in range(rows.size()):
            for second in range(first + 1):
                table[first, second] = (
                    self.dot(rows[first], rows[second])
                    - replaced[first] * replaced[second]
                    + weight * weight
                )
        normalize(table)
        return result

    cdef double dot(self, offset_t first, offset_t second) noexcept:
        cdef offset_t later = max(first, second), earlier = min(first, second)
        if self.product_offsets[later + 1] - self.product_offsets[later] > later:
            return self.products[self.product_offsets[later] + earlier]
        return value_at(self.product_offsets, self.partners, self.products, later, earlier)


cdef double value_at(
    vector[offset_t]& offsets,
    vector[label_t]& columns,
    vector[double]& values,
    offset_t row,
    label_t column,
) noexcept:
    """A cell of a sparse matrix."""
    cdef offset_t entry = lower_bound(
        columns.begin() + offsets[row], columns.begin() + offsets[row + 1], column
    ) - columns.begin()
    return values[entry] if entry < offsets[row + 1] and columns[entry] == column else 0.0


cdef void normalize(double[:, ::1] table) noexcept:
    """Turn a lower triangle of dot products into a symmetric matrix of cosines."""
    cdef Py_ssize_t first, second
    cdef double norms
    for first in range(table.shape[0]):
        for second in range(first):
            norms = table[first, first] * table[second, second]
            table[first, second] = table[first, second] / sqrt(norms) if norms > 0 else 0.0
            table[second, first] = table[first, second]
    for first in range(table.shape[0]):
        table[first, first] = table[first, first] > 0
