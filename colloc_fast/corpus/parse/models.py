"""All parsers as one function. `parse_batch` is pure and picklable, so any machine runs it."""

from __future__ import annotations

import hashlib
import json
import os
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from colloc_fast.common.errors import CollocError, argument
from colloc_fast.corpus.parse.terms import Terms
from colloc_fast.files.inputs import PathName

BUILT_IN = "builtin"
GINZA = "ja_ginza"
# Whatever shapes a parse, besides the model's own files.
_LIBRARIES = ("colloc-fast", "sudachidict-core", "sudachipy")
_SPACY_LIBRARIES = ("ginza", "spacy", "thinc")
_ONE_AT_A_TIME = threading.Lock()  # Sudachi serves one thread

Parses = list[list[bytes]]  # each passage's sentences, in CoNLL-U


@dataclass(frozen=True)
class Model:
    """An installed parser. Equal fingerprints and terms give equal parses."""

    name: str  # BUILT_IN, a spaCy package, or the absolute path of a pipeline's folder
    language: str
    fingerprint: str
    terms: str = ""  # one on each line

    @property
    def batch_characters(self) -> int:
        """Enough to be worth a worker's while, and to keep the weights in the cache."""
        return 30_000 if self.name == BUILT_IN else 3000


def find_model(model: PathName | None = None, terms: str = "") -> Model:
    """Look a parser up, without the seconds that loading one of spaCy's takes."""
    name = os.fspath(model or BUILT_IN)
    if name == BUILT_IN:
        weights = Path(__file__).with_name("builtin").glob("*.bin")
        return Model(name, "ja", _fingerprint(weights, _LIBRARIES), terms)
    package = name.replace("-", "_")
    spec = find_spec(package) if package.isidentifier() and not Path(name).is_dir() else None
    folder = Path(spec.origin).parent if spec and spec.origin else Path(name).resolve()
    try:
        language = json.loads((folder / "meta.json").read_bytes())["lang"]
    except (OSError, ValueError, KeyError, TypeError):
        if package == GINZA:
            raise CollocError("GiNZA is not installed; run: pip install ginza ja-ginza") from None
        raise CollocError(
            f"no spaCy pipeline is installed or saved as {name}; "
            f"give {argument('model')} its folder, or get "
            f"it with: pip install spacy && python -m spacy download {name}"
        ) from None
    fingerprint = _fingerprint(folder.rglob("*"), _LIBRARIES + _SPACY_LIBRARIES)
    return Model(package if spec else str(folder), language, fingerprint, terms)


def _fingerprint(files: Iterable[Path], libraries: Iterable[str]) -> str:
    digest = hashlib.sha256()
    for library in libraries:
        found = next(iter(metadata.distributions(name=library)), None)
        digest.update(f"{library} {found and found.version}\n".encode())
    for path in sorted(files):
        if path.is_file() and path.suffix != ".pyc":
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def parse_batch(model: Model, passages: Sequence[str]) -> Parses:
    """A Japanese passage is always one sentence. One that comes again is parsed once."""
    distinct = list(dict.fromkeys(passages))
    with _ONE_AT_A_TIME:
        parses = dict(zip(distinct, _load(model)(distinct), strict=True))
    return [parses[passage] for passage in passages]


@lru_cache(maxsize=1)
def _load(model: Model) -> Callable[[Sequence[str]], Parses]:
    if find_model(model.name, model.terms) != model:
        raise CollocError(
            f"a worker has another version of the model {model.name}, or of a library under it, "
            "than the one that the run began with; install the same everywhere and run again"
        )
    terms = Terms(model.terms.splitlines())
    if model.name == BUILT_IN:
        from colloc_fast.corpus.parse.builtin.parser import JapaneseParser

        return JapaneseParser(terms).parse
    from colloc_fast.corpus.parse import pipelines

    return partial(pipelines.parse, pipelines.load(model.name, model.name == GINZA), terms)
