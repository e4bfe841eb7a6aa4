"""The taxonomy benchmarks' inputs, made from the reference data and kept in build/bench."""

import hashlib

from benches.corpora import CACHE, DATA, ROOT
from taxonomy import harvest

ENGLISH = DATA / "english"
GOLD = DATA.parent / "gold"


def full_database():
    """All the cue sentences, harvested again whenever the code that reads them changes."""
    code = hashlib.sha256()
    for part in ("sources", "extraction", "store"):
        for path in sorted((ROOT / "taxonomy" / part).glob("*.*")):
            code.update(path.read_bytes())
    database = CACHE / f"cues-{code.hexdigest()[:8]}.db"
    if not database.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        partial = database.with_suffix(".partial")
        report = harvest(sorted(ENGLISH.glob("cues-*")), partial, progress=True)
        assert not report.failures, report.failures
        partial.rename(database)
    return database
