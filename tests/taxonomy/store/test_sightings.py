"""Sightings that are read for many words at once, against those of each word."""

from hypothesis import given, settings
from hypothesis import strategies as st

from taxonomy.extraction import Evidence, Match, Pattern, Statement
from taxonomy.scoring._heads import Heads
from taxonomy.scoring.default import CONSTANTS
from taxonomy.scoring.weights import RELIABILITY, weigh
from taxonomy.store import Store

WORDS = ["owl", "Owl", "ÿ", "語", "1,2", "sea owl", "-3"]
MATCHES = st.builds(
    Match, *[st.sampled_from(WORDS)] * 2, st.sampled_from(Pattern), st.integers(0, 11)
)
STATEMENTS = st.builds(Statement, st.sampled_from("abcd"), st.lists(MATCHES, min_size=1))
DOCUMENTS = st.builds(Evidence, st.sampled_from("xyz"), st.lists(STATEMENTS), st.just(1))
FIELDS = ("head", "sentence", "source", "pattern", "doubts", "hyponym", "hypernym")
ROWS = """SELECT head, sentence, document, pattern, doubts, hyponym_spelling, hypernym_spelling
    FROM evidence JOIN appearances USING (sentence) WHERE hyponym = ?
    ORDER BY head, sentence, pattern, statement, document"""


@settings(max_examples=25)
@given(documents=st.lists(DOCUMENTS, max_size=4))
def test_sightings(tmp_path_factory, documents):
    with Store(tmp_path_factory.mktemp("store") / "test.db", create=True) as store:
        store.add(documents)
        assert store.sightings_of([]) == []
        for key, sightings in zip(WORDS, store.sightings_of(WORDS), strict=True):
            rows = store.connection.execute(ROWS, (key,)).fetchall()
            assert [tuple(getattr(s, field) for field in FIELDS) for s in sightings] == rows

            heads = Heads(sightings, weigh, RELIABILITY, CONSTANTS)
            lists = sorted({row[:2] for row in rows})
            for noun in heads.keys:
                assert heads.beside(noun) == [
                    other for other, sentence in lists if (noun, sentence) not in lists
                ]
