import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from colloc_fast.common.arrays import in_order, number
from colloc_fast.corpus.columns import DECODED_AT_ONCE, Strings

IDS = st.sampled_from([0, 1, 2, 2**31 - 1])
HASHES = st.sampled_from([-(2**63), -1, 0, 2**60, 2**63 - 1])


@given(st.lists(st.tuples(IDS, IDS, IDS), min_size=1) | st.lists(st.tuples(HASHES), min_size=1))
def test_grouping_against_a_plain_sort(rows):
    columns, kinds = np.array(rows, np.int64).T, sorted(set(rows))
    assert in_order(*columns)[0].tolist() == sorted(range(len(rows)), key=rows.__getitem__)
    numbers, firsts = number(*columns)
    assert numbers.tolist() == list(map(kinds.index, rows))
    assert firsts.tolist() == list(map(rows.index, kinds))


@given(st.lists(st.text()), st.sampled_from([0, DECODED_AT_ONCE - 1]))
def test_strings_are_decoded_as_they_were_encoded(texts, padding):
    strings = Strings.of(texts := ["語"] * padding + texts)
    assert list(strings) == strings.tolist() == texts
