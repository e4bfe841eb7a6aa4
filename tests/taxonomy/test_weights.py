"""The compiled sum against the formula."""

from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from taxonomy.extraction import Pattern
from taxonomy.scoring import support
from taxonomy.scoring.weights import DOUBT, RELIABILITY, REPEATS, weigh
from taxonomy.store import Sighting


def slow_weight(sighting):
    return RELIABILITY[sighting.pattern] * DOUBT**sighting.doubts


@given(
    st.lists(
        st.tuples(
            st.integers(-20, 20), st.integers(-3, 3), st.sampled_from(Pattern), st.integers(0, 3)
        )
    )
)
def test_weigh(rows):
    sightings = [Sighting("bird", *row, "owl", "bird", True) for row in rows]
    documents = support.documents(sorted(sightings, key=slow_weight))
    weights = [list(map(slow_weight, document)) for document in documents]
    total = sum(max(own) * (sum(own) / max(own)) ** REPEATS for own in weights)
    assert weigh(sightings) == (approx(total), len(documents))
