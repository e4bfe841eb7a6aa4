import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from colloc_fast.common.arrays import count_distinct, in_order, number

IDS = st.sampled_from([0, 1, 2, 2**31 - 1])
HASHES = st.sampled_from([-(2**63), -1, 0, 2**60, 2**63 - 1])
FEW = st.integers(-1, 1)
ROWS = (
    st.tuples(IDS, IDS, IDS),
    st.tuples(HASHES, IDS),
    st.tuples(FEW, FEW),
    st.tuples(FEW),
    st.tuples(IDS),
)


@given(st.one_of(st.lists(row, min_size=1) for row in ROWS), st.booleans())
def test_grouping_against_a_plain_sort(rows, narrow):
    columns, kinds = np.array(rows, np.int64).T, sorted(set(rows))
    if narrow and (columns.astype(np.int32) == columns).all():
        columns = columns.astype(np.int32)
    assert in_order(*columns)[0].tolist() == sorted(range(len(rows)), key=rows.__getitem__)
    numbers, firsts = number(*columns)
    assert numbers.tolist() == list(map(kinds.index, rows))
    assert firsts.tolist() == list(map(rows.index, kinds))


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4))), st.booleans())
def test_distinct_values_against_sets(rows, rise):
    groups, values = np.array(sorted(rows, key=lambda row: row[1] * rise), int).reshape(-1, 2).T
    expected = [len({value for own, value in rows if own == group}) for group in range(5)]
    assert count_distinct(groups.astype(np.int32), values, 5).tolist() == expected
