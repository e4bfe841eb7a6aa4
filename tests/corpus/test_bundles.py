"""Small files that are parsed together give what they give apart."""

import gzip
from random import Random

import pytest

from colloc_fast import CollocError
from colloc_fast.corpus import read_corpus
from colloc_fast.corpus.reading import bundles
from tests.corpus import samples

COMMENTS = [""] * 4 + ["# newdoc\n", "# newdoc id = a\n", "# newdoc id = b\n# genre = news\n"]
COMMENTS += ["# meta::year = 1999\n", "# genre = none\n", "# sent_id = 7\n", "# newdoc id = a\n\n"]
FAULTS = ["stray\n\n", samples.row(1, "loop", 1) + "\n", "# newdoc id = \x010\n"]
FAULTS += [samples.row(1, "x", 0).replace("\n", "\tmore\n") + "\n"]
FAULTS += [samples.row(1, ".", 0, "PUNCT") + "\n"]


def random_file(random):
    text = random.choice(["", "\ufeff"])
    for _ in range(random.randint(1, 3)):
        words = random.choices("xyz", k=random.randint(1, 3))
        rows = (samples.row(at + 1, word, min(at, 1)) for at, word in enumerate(words))
        text += random.choice(COMMENTS) + "".join(rows) + "\n"
    if random.random() < 0.05:
        text = random.choice([text, ""]) + random.choice(FAULTS)
    return text.rstrip("\n") if random.random() < 0.3 else text


def outcome(files, **options):
    try:
        corpus = read_corpus(files, keep_text=True, **options)
    except CollocError as error:
        return str(error)
    return samples.contents(corpus), corpus.reading


@pytest.mark.parametrize("seed", range(60))
def test_bundles_change_nothing(seed, save, monkeypatch):
    random = Random(seed)
    files = [save(random_file(random), f"file{at}") for at in range(8)]
    files.insert(4, save(random_file(random) + "\n" * 2000, "large"))
    options = {"strict": random.random() < 0.2, "dedupe": random.random() < 0.2}
    monkeypatch.setattr(bundles, "SMALL_BYTES", 2000)
    together = outcome(files, **options)
    monkeypatch.setattr(bundles, "SMALL_BYTES", 0)
    assert together == outcome(files, **options)


def test_small_files_in_any_encoding_or_compression(tmp_path):
    text = "".join(
        samples.row(1, word, 0) + "\n" for word in ["日本語の文章", "これは猫である"] * 20
    )
    saved = [
        text.encode(),
        text.encode("cp932"),
        gzip.compress(text.encode()),
        text.encode("utf-16"),
    ]
    for number, data in enumerate(saved * 2):
        (tmp_path / f"{number}.conllu").write_bytes(data)
    corpus = read_corpus(tmp_path, strict=True)
    assert corpus.frequencies("form").tolist() == [160, 160]
    assert [corpus.metadata(at)["file"] for at in range(8)] == [f"{n}.conllu" for n in range(8)]
