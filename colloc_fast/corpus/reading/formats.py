"""Tells a file's format from its first lines, or says why it is no corpus."""

from __future__ import annotations

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections import Counter
from typing import NamedTuple

from colloc_fast.common.errors import InputError
from colloc_fast.corpus.columns import FIELDS, TEXT_COLUMNS, TREE_COLUMNS
from colloc_fast.corpus.model import Unit
from colloc_fast.corpus.reading._formats import count_plain_rows


class Layout(NamedTuple):
    """Which column of a CoNLL file holds each part of a word, from 0; -1 for none."""

    form: int = 1
    lemma: int = 2
    upos: int = 3
    xpos: int = 4
    head: int = 6
    deprel: int = 7
    misc: int = 9


class Format(NamedTuple):
    name: str
    unit: Unit
    sentence_end: bytes  # a regular expression
    block_bytes: int = 1 << 22
    layout: Layout | None = None  # None for just the ten columns of CoNLL-U
    lacks: tuple[str, ...] = ("class",)  # the corpus's columns that it cannot fill


_BLANK_LINE = rb"\n[ \t\r]*\n"
_EOS = rb"\nEOS[ \t\r]*\n"
_NOT_IN_LATTICES = ("class", "token_head", "token_rel")
_NOT_IN_TREES = tuple(FIELDS.keys() - {*TREE_COLUMNS, *TEXT_COLUMNS, "form"})
CONLLU_WORDS = Format("CoNLL-U", "words", _BLANK_LINE, lacks=("class", "token_opens_bunsetsu"))
CONLLU_BUNSETSU = Format("CoNLL-U", "bunsetsu", _BLANK_LINE)
CABOCHA = Format("CaboCha", "bunsetsu", _EOS, lacks=_NOT_IN_LATTICES)
KNP = Format("KNP", "bunsetsu", _EOS, lacks=_NOT_IN_LATTICES)
# Its blocks are smaller, as it has far more nodes to a byte.
SEXPR = Format("S-expressions", "nodes", rb"\n", 1 << 20, lacks=_NOT_IN_TREES)

DECLARATION = b"# global.columns"
# CoNLL-2009 has each column twice: as annotated, and as predicted.
_GOLD_2009, _PREDICTED_2009 = Layout(1, 2, -1, 4, 8, 10, -1), Layout(1, 3, -1, 5, 9, 11, -1)

HEAD_BYTES = 1 << 18
_MAX_LINES = 2000
_ENOUGH_VOTES = 60
_LINE_START = 2000  # bytes; what tells the format comes early, and patterns stay quick
_PARSER_S_LINE = re.compile(
    rb"EOS\s*$|# (?:sent_id|global\.columns) ?=| *<chunk id=|\* (?:0 )?-?\d+[DPAI](?:\s|$)"
)
_FIRST_ROW = re.compile(rb"1(?:[\t ,;][^\s,;]+){5}[\t ,;]\d+[\t ,;][a-zA-Z_][\w:]*[\t ,;]_")
_IF_RAW = "if it is raw text, keep it apart from parsed files, or run `colloc parse` on it first"
_ASK_FOR_LATTICE = "run CaboCha again with -f1"


def detect_format(head: bytes, name: str) -> Format:
    """The format that most of the first lines are in. `head` is the file's start in UTF-8."""
    if plain := plain_conllu(head):
        return plain
    votes: Counter[Format] = Counter()
    lines: list[bytes] = []
    for line in head[:HEAD_BYTES].split(b"\n", _MAX_LINES)[:_MAX_LINES]:
        line = line.removeprefix(b"\xef\xbb\xbf").rstrip(b"\r")
        if line.startswith(DECLARATION) and not votes and (layout := declared_layout(line)):
            return _plus(layout, head, name)
        if line.strip() and not line.startswith(b"#"):
            lines.append(line[:_LINE_START])
            if format := format_of(line):
                votes[format] += 1
                if votes[format] == _ENOUGH_VOTES:
                    break
    for format, count in votes.most_common(1):
        if format in (CABOCHA, KNP) and not any(line.startswith(b"* ") for line in lines):
            raise InputError(
                f"{name}: this has morphemes but no dependencies, like the output of MeCab or "
                "Juman; parse the text with `colloc parse`, CaboCha -f1 or KNP -tab"
            )
        if format == CONLLU_WORDS and all(b"\tfeature=" in line for line in lines[:2]):
            raise InputError(f"{name}: this is CaboCha's -f4 output; {_ASK_FOR_LATTICE}")
        if format in (CONLLU_WORDS, CONLLU_BUNSETSU):
            return format._replace(layout=_undeclared_layout(lines))
        if format != SEXPR or 2 * count >= len(lines):
            return format
    raise InputError(f"{name}: {_diagnosis(lines, head)}")


def is_parsed(head: bytes) -> bool:
    """Whether a file that starts so is a parser's output, even one that cannot be read.

    The marks of every format are ASCII, so among encodings only UTF-16 and UTF-32 matter.
    """
    head = head[:HEAD_BYTES]
    if head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        head = head.decode("utf-16", "replace").encode()
    lines = head.replace(b"\0", b"").removeprefix(BOM_UTF8).splitlines()[:_MAX_LINES]
    if any(map(_PARSER_S_LINE.match, lines)):
        return True
    lines = [line for line in lines if line.strip() and not line.startswith(b"#")][:_ENOUGH_VOTES]
    formats = list(map(format_of, lines))
    if not lines or (not formats[0] and b"\t" in lines[0] and b"\thead" not in lines[0].lower()):
        return False  # a table, with its header
    most = max(Counter(filter(None, formats)).values(), default=0)
    return 2 * most >= len(lines) or any(map(_FIRST_ROW.match, lines))


def plain_conllu(head: bytes) -> Format | None:
    """The usual cases, for which no vote is needed."""
    rows, labelled = count_plain_rows(head, _ENOUGH_VOTES)
    if not rows or 0 < labelled < rows:
        return None
    return CONLLU_BUNSETSU if labelled else CONLLU_WORDS


def declared_layout(line: bytes) -> Layout | None:
    """That of CoNLL-U Plus's first line."""
    names = line.partition(b"=")[2].decode(errors="replace").lower().split()
    if " ".join(names) == "id form lemma upos xpos feats head deprel deps misc":
        return None
    return Layout(*(names.index(part) if part in names else -1 for part in Layout._fields))


def _plus(layout: Layout, head: bytes, name: str) -> Format:
    if layout.head < 0:
        raise InputError(f"{name}: the file is not parsed: `# global.columns` names no HEAD")
    if layout.form < 0 or 0 in layout:
        raise InputError(f"{name}: `# global.columns` must start with ID, and name FORM")
    by_bunsetsu = layout.misc > 0 and b"BunsetuBILabel=" in head[:HEAD_BYTES]
    return (CONLLU_BUNSETSU if by_bunsetsu else CONLLU_WORDS)._replace(layout=layout)


def _undeclared_layout(lines: list[bytes]) -> Layout | None:
    rows = [line.rstrip().split(b"\t") for line in lines if line.count(b"\t") > 9]
    # Nineteen columns may be two rows, where files were joined without a line end.
    rows = [row for row in rows if len(row) > 10 and not (len(row) == 19 and row[9][-1:] == b"1")]
    if 2 * len(rows) <= len(lines):
        return None
    for layout in (Layout(), _GOLD_2009, _PREDICTED_2009):
        if 2 * sum(row[layout.head].isdigit() for row in rows) > len(rows):
            return layout
    return Layout()


def format_of(line: bytes) -> Format | None:
    start = line[:_LINE_START]
    if b"\t" in start:
        if start[:1].isdigit() and line.count(b"\t") >= 9:
            return CONLLU_BUNSETSU if b"BunsetuBILabel=" in line else CONLLU_WORDS
        if start.split(b"\t")[1].count(b",") >= 3:
            return CABOCHA
    if b" " in start and re.search(rb" [^ 0-9]+ \d+( \S+ \d+){3}", start):
        return KNP
    if start.lstrip().startswith(b"(") and (line.rstrip().endswith(b")") or b"(" in start[1:]):
        return SEXPR
    return None


def _diagnosis(lines: list[bytes], head: bytes) -> str:
    text = b"\n".join(lines)
    if not lines or set(lines) == {b"EOS"}:
        return "the file holds no sentences" if head.strip() else "the file is empty"
    if b"\0" in head or head.startswith((b"%PDF", b"PK\3\4")):
        return "this is a binary file, not a parsed corpus; unpack it first if it is a zip or tar"
    if b"<chunk " in text:
        return f"this is CaboCha's XML output; {_ASK_FOR_LATTICE}"
    if b"EOS" in lines and re.search(rb"-D[ |]*\n", text):
        return f"this is CaboCha's -f0 drawing, which has no tags; {_ASK_FOR_LATTICE}"
    if b"EOS" in lines and "─".encode() in text:
        return "this is KNP's drawing, which has no tags; run KNP again with -tab"
    if re.match(rb"\"?1\"?[\t ,;].*\n\"?2\"?[\t ,;]", text):
        return f"the lines are numbered, but lack CoNLL-U's ten tab-separated columns; {_IF_RAW}"
    return f"this is not CoNLL-U, CaboCha, KNP or S-expressions; {_IF_RAW}"
