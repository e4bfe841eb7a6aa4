"""The taxonomy benchmarks' inputs, made from the reference data and kept in build/bench."""

import hashlib
import json
import lzma

from benches.corpora import CACHE, DATA, ROOT, cached
from taxonomy import harvest

ENGLISH = DATA / "english"
GOLD = DATA.parent / "gold"


def harvested(name, paths):
    """A database, harvested again whenever the code that reads and stores the text changes."""
    code = hashlib.sha256()
    for part in ("colloc_fast/documents", "taxonomy/extraction", "taxonomy/store"):
        for path in sorted((ROOT / part).rglob("*")):
            if path.suffix in (".py", ".pyx", ".sql"):
                code.update(path.read_bytes())
    database = CACHE / f"{name}-{code.hexdigest()[:8]}.db"
    if not database.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        partial = database.with_suffix(".partial")
        report = harvest(sorted(paths), partial, progress=True)
        assert not report.failures, report.failures
        partial.rename(database)
    return database


def full_database():
    """All the cue sentences."""
    return harvested("cues", ENGLISH.glob("cues-*"))


def english_database():
    """The cue sentences, and the whole articles and textbooks too."""
    return harvested("english", ENGLISH.iterdir())


def textbook_database(book):
    def write(stream):
        with lzma.open(ENGLISH / "openstax.jsonl.xz") as lines:
            stream.writelines(line for line in lines if f":{book}:" in json.loads(line)["id"])

    return harvested(book, [cached(f"{book}.jsonl", write)])
