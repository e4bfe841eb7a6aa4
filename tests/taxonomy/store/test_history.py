"""Whatever happened on the way, a database answers as one of just the final documents does."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from taxonomy import Store, Taxonomy, batches, harvest
from taxonomy.scoring import support
from taxonomy.store import Sighting
from tests.taxonomy.helpers import contents

# So few, that documents often share sentences, also in other wordings with other readings.
SENTENCES = [
    form.format(verb=verb, kind=kind, words=words)
    for verb in ("saw", "fed", "drew")
    for kind, words in [("birds", "herons"), ("birds", "herons and cranes"), ("machines", "cranes")]
    for form in ("We {verb} {kind} such as {words}.", "We {verb} {kind}, including {words}.")
] + ["We saw Birds, such as Herons!", "A heron is a bird.", "Nothing is said here."]
NAMES = ["a.txt", "b.txt", "c.txt", "d.jsonl", "e.jsonl"]

names = st.sampled_from(NAMES)
texts = st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=4)
steps = st.one_of(
    st.tuples(st.just("write"), names, texts),
    st.tuples(st.just("edit"), names, st.integers(0, 3), st.sampled_from(SENTENCES)),
    st.tuples(st.just("copy"), st.lists(names, min_size=1, max_size=4)),
    st.tuples(st.just("forget"), names),
    st.tuples(st.just("harvest"), st.permutations(NAMES)),
)


def save(path, sentences):
    if path.suffix == ".jsonl":
        rows = ({"id": f"row_{n}", "text": text} for n, text in enumerate(sentences))
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    else:
        path.write_text("".join(f"{sentence}\n\n" for sentence in sentences))


def answers(database):
    with Store(database, create=True) as store:
        found = []
        for method in ("default", "paper"):
            taxonomy = Taxonomy(store, method, 0)
            for relations in taxonomy.relations():
                found += [relations, taxonomy.senses(relations[0].hyponym)]
                found += [taxonomy.hyponyms(relation.hypernym) for relation in relations]
                found += [len(taxonomy.citations(relation)) for relation in relations]
        return found


class Corpus:
    """Files, and copies that are made again or forgotten when their originals change."""

    def __init__(self, folder):
        self.folder, self.database = folder, folder / "history.db"
        self.files, self.copies = {}, {}

    def harvest(self, names):
        if paths := [self.folder / name for name in names if name in self.files | self.copies]:
            assert not harvest(paths, self.database, jobs=1).failures

    def write(self, name, sentences):
        self.files[name] = sentences
        save(self.folder / name, sentences)
        self.harvest([name, *self.copies_again(name)])

    def edit(self, name, place, sentence):
        old = self.files.get(name, [])
        self.write(name, [*old[:place], sentence, *old[place + 1 :]])

    def copy(self, names):
        """Of one file, or of several joined. It is harvested before its originals are again."""
        if names := [name for name in names if name in self.files]:
            suffix = Path(names[0]).suffix if len(names) == 1 else ".txt"
            copy = f"copy-{'-'.join(names)}{suffix}"
            self.copies[copy] = names
            self.copies_again(names[0])
            with Store(self.database) as store:
                store.forget(self.folder / names[0])
            self.harvest([copy, *names])

    def copies_again(self, name):
        copies = [copy for copy, parts in self.copies.items() if name in parts]
        for copy in copies:
            save(self.folder / copy, [s for part in self.copies[copy] for s in self.files[part]])
        return copies

    def forget(self, name):
        if self.files.pop(name, None):
            copies = [copy for copy, parts in self.copies.items() if name in parts]
            self.copies = {copy: parts for copy, parts in self.copies.items() if name not in parts}
            with Store(self.database) as store:
                store.forget([self.folder / file for file in (name, *copies)])


@settings(max_examples=50)
@given(st.lists(texts, min_size=3, max_size=5), st.lists(steps, min_size=4, max_size=10))
def test_any_history_ends_as_the_final_documents_do(first, history):
    with TemporaryDirectory() as folder, patch.object(batches, "BATCH_BYTES", 200):
        corpus = Corpus(Path(folder))
        for name, sentences in zip(NAMES, first, strict=False):
            corpus.write(name, sentences)
        for action, *arguments in history:
            getattr(corpus, action)(*arguments)
        final, with_copies = Path(folder, "final.db"), Path(folder, "copies.db")
        for database, files in (final, corpus.files), (with_copies, corpus.files | corpus.copies):
            Store(database, create=True).close()
            if files:
                harvest([Path(folder, name) for name in sorted(files)], database, jobs=1)
        assert answers(corpus.database) == answers(final)
        assert contents(corpus.database, sources=True) == contents(with_copies, sources=True)


def grouped(texts):
    places = sorted((sentence, source) for source, text in enumerate(texts) for sentence in text)
    sightings = [Sighting("bird", *place, 0, 0, "owl", "bird", True) for place in places]
    return [[sighting.sentence for sighting in group] for group in support.documents(sightings)]


@settings(max_examples=200)
@given(st.lists(st.sets(st.integers(0, 9), min_size=1, max_size=4), min_size=1), st.data())
def test_joined_copies_change_no_document(texts, data):
    joins = data.draw(st.lists(st.lists(st.sampled_from(texts), min_size=1)))
    mixed = data.draw(st.permutations(texts + [set().union(*parts) for parts in joins]))
    assert grouped(mixed) == grouped(texts)
    assert sorted(s for group in grouped(texts) for s in group) == sorted(set().union(*texts))


def test_an_excerpt_adds_no_document_and_one_across_two_removes_none():
    assert len(grouped([{1, 2}, {1}])) == 1
    assert len(grouped([{1, 2, 3}, {4, 5, 6}, {3, 4}])) == 2
    assert len(grouped([{1}, {2}, {1, 2, 3}])) == 2
