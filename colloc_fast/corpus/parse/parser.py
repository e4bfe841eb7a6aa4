"""The spaCy pipeline. `parse_batch` is pure and picklable, so any process or machine can run it."""

from __future__ import annotations

import hashlib
import json
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from colloc_fast.common.errors import CollocError, argument
from colloc_fast.corpus.parse.conllu import conllu_sentences
from colloc_fast.corpus.parse.sentences import with_plain_punctuation

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

GINZA = "ja_ginza"
PASSAGES_AT_ONCE = 64  # more take memory and gain no speed
# Whatever shapes a parse, besides the model's own files.
_LIBRARIES = ("colloc-fast", "ginza", "spacy", "sudachidict-core", "sudachipy", "thinc")
_UNUSED = ("doc.ents", "token.ent_", "doc.cats", "doc.spans")  # of what components assign
_PIPELINE_LOCK = threading.Lock()  # Sudachi serves one thread at a time


@dataclass(frozen=True)
class Model:
    """An installed spaCy pipeline. Equal fingerprints give equal parses."""

    name: str  # of a package, or the absolute path of a folder
    language: str
    fingerprint: str


def find_model(name: str) -> Model:
    """Look a pipeline up, without the seconds that loading it takes."""
    package = name.replace("-", "_")
    spec = find_spec(package) if package.isidentifier() and not Path(name).is_dir() else None
    folder = Path(spec.origin).parent if spec and spec.origin else Path(name).resolve()
    try:
        language = json.loads((folder / "meta.json").read_bytes())["lang"]
    except (OSError, ValueError, KeyError, TypeError):
        if package == GINZA:
            raise CollocError(
                'GiNZA, the Japanese parser, is not installed; run: pip install "colloc-fast[ja]"'
            ) from None
        raise CollocError(
            f"no spaCy pipeline is installed or saved as {name}; "
            f"give {argument('model')} its folder, or get "
            f"it with: pip install spacy && python -m spacy download {name}"
        ) from None
    return Model(package if spec else str(folder), language, _fingerprint(folder))


def _fingerprint(folder: Path) -> str:
    digest = hashlib.sha256()
    for library in _LIBRARIES:
        found = next(iter(metadata.distributions(name=library)), None)
        digest.update(f"{library} {found and found.version}\n".encode())
    for path in sorted(folder.rglob("*")):
        if path.is_file() and path.suffix != ".pyc":
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def parse_batch(model: Model, passages: Sequence[str]) -> list[list[str]]:
    """Each passage's sentences in CoNLL-U. A Japanese passage is always one sentence."""
    with _PIPELINE_LOCK:
        pipeline = _load(model)
        docs = pipeline.pipe(
            (_tokenize(pipeline, passage) for passage in passages), batch_size=PASSAGES_AT_ONCE
        )
        return [
            list(conllu_sentences(doc, passage if len(passage) == len(doc.text) else None))
            for doc, passage in zip(docs, passages, strict=True)
        ]


def _tokenize(pipeline: Language, passage: str) -> Doc:
    if pipeline.lang != "ja":
        return pipeline.make_doc(passage)
    doc = pipeline.make_doc(with_plain_punctuation(passage))
    for token in doc[1:]:
        token.is_sent_start = False
    return doc


@lru_cache(maxsize=1)
def _load(model: Model) -> Language:
    if find_model(model.name) != model:
        raise CollocError(
            f"a worker has another version of {model.name}, or of spaCy, than the one that the run "
            "began with; install the same everywhere and run again"
        )
    try:
        import spacy
        from thinc.api import use_ops

        # NumPy's matrix products are over twice as fast as those of thinc's own BLIS on AMD cores.
        with use_ops("numpy", use_blis=False):
            # GiNZA's list of strings is that of its vectors' keys, which are looked up by hash.
            pipeline = spacy.load(model.name, exclude=["strings"] if model.name == GINZA else [])
    except MemoryError:
        raise
    except Exception as error:  # a pipeline runs code of its own as it loads
        raise CollocError(f"{model.name} does not load; install it again ({error})") from None
    if not any("token.dep" in pipeline.get_pipe_meta(pipe).assigns for pipe in pipeline.pipe_names):
        raise CollocError(
            f"{model.name} has no dependency parser; give {argument('model')} one that has"
        )
    _trim(pipeline)
    return pipeline


def _trim(pipeline: Language) -> None:
    """Leaves just the work that CoNLL-U shows. Finding names is over half of GiNZA's."""
    from colloc_fast.corpus.parse.convolution import speed_up

    required: set[str] = set()
    for name, component in reversed(pipeline.pipeline):
        meta = pipeline.get_pipe_meta(name)
        is_unused = [mark.startswith(_UNUSED) and mark not in required for mark in meta.assigns]
        if is_unused and all(is_unused):
            pipeline.disable_pipe(name)
            continue
        required.update(meta.requires)
        if meta.factory == "tok2vec":
            speed_up(component.model)  # type: ignore[attr-defined]
        elif meta.factory == "bunsetu_recognizer":
            component.clause_marker_rules = []  # type: ignore[attr-defined]
