"""Parses many small CoNLL-U files as one block. Apart, their fixed costs outweigh their text."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from colloc_fast.corpus.reading.blocks import Block, Part
from colloc_fast.corpus.reading.formats import CONLLU_BUNSETSU, CONLLU_WORDS, plain_conllu
from colloc_fast.corpus.reading.merge import Parts, Whole
from colloc_fast.files.inputs import input_name, is_plain
from colloc_fast.files.streams import first_bytes

SMALL_BYTES = 1 << 17
BUNDLE_BYTES = 1 << 21
_MARK = b"\x01"  # starts the name of the document that opens each file


class Bundle(NamedTuple):
    """Whole files in one format."""

    blocks: list[Block]


def small_block(file: str, size: int) -> Block | None:
    """The one block that `read_blocks` would give, in a quarter of the time, if it is plain."""
    if size >= SMALL_BYTES:
        return None
    try:
        data = first_bytes(file, size + 1)
    except OSError:  # `read_blocks` will name the cause
        return None
    format = plain_conllu(data) if len(data) == size and is_plain(data) else None
    return format and Block(input_name(file), format, [data], is_last=True)


def bundled(items: Iterable[Block | Whole]) -> Iterator[Block | Whole | Bundle]:
    """The same in order, with each run of small files in bundles."""
    blocks: list[Block] = []
    size, opens_file = 0, True
    for item in items:
        small = item if opens_file and isinstance(item, Block) and _is_small(item) else None
        fits = small and blocks and small.format == blocks[0].format and size < BUNDLE_BYTES
        if blocks and not fits:
            yield Bundle(blocks)
            blocks, size = [], 0
        if small:
            blocks.append(small)
            size += sum(map(len, small.pieces))
        else:
            yield item
        opens_file = item.is_last
    if blocks:
        yield Bundle(blocks)


def _is_small(block: Block) -> bool:
    if not block.is_last or block.format not in (CONLLU_WORDS, CONLLU_BUNSETSU):
        return False
    return sum(map(len, block.pieces)) < SMALL_BYTES and _MARK not in b"".join(block.pieces)


def parse_bundle(
    bundle: Bundle, parse: Callable[[Block | Whole], Part | Whole]
) -> list[Part | Whole | Parts]:
    """If anything is amiss, the files are parsed apart, so that it is told of the right one."""
    blocks = bundle.blocks
    pieces: list[bytes | memoryview] = []
    for number, block in enumerate(blocks):
        pieces += b"# newdoc id = %s%d\n\n" % (_MARK, number), *block.pieces, b"\n\n"
    part = parse(blocks[0]._replace(pieces=[b"".join(pieces)]))
    assert isinstance(part, Part)
    mark = _MARK.decode()
    firsts = [at for at, name in enumerate(part.corpus.document_names) if name.startswith(mark)]
    with_trees = {bisect_right(firsts, at) for at in set(part.corpus.buffer("document"))}
    faults = part.skipped, part.unparsed, part.strays, part.foreign, part.fatal
    if any(faults) or len(with_trees) < len(blocks):
        return list(map(parse, blocks))
    return [Parts([block.file for block in blocks], firsts, part)]
