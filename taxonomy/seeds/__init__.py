"""Existing hierarchies that the text is to grow, and the reader of each format."""

from __future__ import annotations

import os
import re
from contextlib import closing
from pathlib import Path

from colloc_fast.common.errors import InputError
from colloc_fast.files.archives import archived_files
from colloc_fast.files.inputs import PathName, find_inputs, input_name, read_chunks
from taxonomy.seeds.model import Concept, Seed

__all__ = ["Concept", "Seed", "read_seed"]

_OPENING_BYTES = 1 << 14
_XML = re.compile(r"\s*<(?:\?xml|!|LexicalResource|[\w:]+\s+xmlns)")
_JSON_LD = re.compile(r'\s*[{[].*"@(?:context|id|graph)"', re.DOTALL)
_TURTLE = re.compile(
    r"^\s*(?:@?(?:prefix|base)\s+\S*\s*<|(?:<\S+>|_:\S+)\s+(?:<\S+>|a)\s)", re.I | re.M
)


def read_seed(path: PathName) -> Seed:
    """WordNet's folder or an archive of it, WN-LMF, SKOS or a table, told by content."""
    from taxonomy.seeds import lmf, skos, table, wordnet

    place = os.fspath(path)
    if place == "-" or Path(place).is_fifo():
        raise InputError(f"{input_name(path)}: a seed cannot come through a pipe; name a file")
    members = [] if os.path.isdir(place) else archived_files(place) or []
    if os.path.isdir(place) or any(map(wordnet.is_noun_file, members)):
        return wordnet.read(place)
    if members:
        if len(files := find_inputs(place)) > 1:
            raise InputError(f"{input_name(path)} holds several files; unpack it, and name one")
        return read_seed(files[0])
    if wordnet.is_noun_file(place):
        return wordnet.read(os.path.dirname(place) or ".")
    with closing(read_chunks(path)) as chunks:
        # Only ASCII matters here, and without its zeros UTF-16 reads as that.
        opening = next(chunks, b"")[:_OPENING_BYTES].replace(b"\0", b"").decode("ascii", "ignore")
    if _XML.match(opening):
        return lmf.read(path) if "LexicalResource" in opening else skos.read(path, "rdf")
    if _JSON_LD.match(opening):
        return skos.read(path, "jsonld")
    return skos.read(path, "ttl") if _TURTLE.search(opening) else table.read(path)
