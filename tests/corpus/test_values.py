"""The words beside a figure may change what it stands for."""

import pytest

from colloc_fast.corpus.views.values import read_values


@pytest.mark.parametrize(
    ("text", "below", "within", "above"),
    [
        ("1990s", "1989", "1999", "2000"),
        ("1990年代", "1989-12-31", "1999-12-31", "2000-01"),
        ("20代", "19", "29", "30"),
        ("5百万", "499万", "5,000,000", "1億"),
        ("300 BC", "301 BC", "-300", "200"),
        ("2019年度", "2019-03-31", "2020-03-31", "2020-04-01"),
        ("20歳未満", None, "3", "20"),
        ("60+", "59", "99", None),
    ],
)
def test_extent(text, below, within, above):
    read = read_values(filter(None, (text, below, within, above)))
    first, last = read[text]
    assert first <= read[within].first <= last
    assert below is None or read[below].last < first
    assert above is None or last < read[above].first
