"""Files to the documents and passages of batches. All are checked before any is parsed."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field

from colloc_fast.common.console import printable
from colloc_fast.common.errors import InputError, argument
from colloc_fast.corpus.parse.batches import Batches
from colloc_fast.corpus.parse.models import BUILT_IN
from colloc_fast.corpus.parse.sentences import passages
from colloc_fast.documents import Document, Record, TextFields, read_document, read_records
from colloc_fast.documents.model import ITEM, Kind
from colloc_fast.files.encodings import NotTextError
from colloc_fast.files.inputs import cited_names, input_name, read_chunks
from colloc_fast.files.rereading import Rereading

NAMED_PROBLEMS = 20
_ARCHIVE = re.compile(r"\.(?:zip|wacz|tgz|tar(?:\.\w+)?)$", re.IGNORECASE)
_PUBLISHED = re.compile(b'<meta name="generator" content="colloc-fast">|<TEI [^>]*type="lex-0"')
_YOMITAN = re.compile(r"\.zip/(?:index|term_bank_\d+)\.json$")
_KANA = re.compile(r"[ぁ-ゖァ-ヺｦ-ﾝ]")
_KANJI = re.compile(r"[一-鿿]")


@dataclass
class TextReader:
    """Reads files into batches, and keeps what the user should be told."""

    batches: Batches
    language: str
    must_be_japanese: bool
    encoding: str | None
    text_field: TextFields
    advance: Callable[[int], object]
    rereading: Rereading
    remarks: dict[str, str] = field(default_factory=dict)  # each with the first file that it is of
    passed_over: list[str] = field(default_factory=list)  # files and records that gave nothing

    def read(self, files: list[str], given: set[str]) -> None:
        """A picture or an empty file is passed over, unless it is among those `given` by name."""
        failures: list[str] = []
        for file, name in zip(files, short_names(files, given), strict=True):
            if file in self.rereading.skipped:
                continue
            before = self.batches.documents
            try:
                if file not in given and _is_dictionary(file):
                    raise NotTextError(f"{input_name(file)}: this is a published dictionary")
                self._read_file(file, name)
            except NotTextError as error:
                (failures if file in given else self.passed_over).append(str(error))
            except InputError as error:
                failures.append(str(error))
            self.rereading.sizes[input_name(file)] = self.batches.documents - before
        if not (failures or self.batches.documents):
            failures = self.passed_over
        if failures:
            raise InputError(listed(list(dict.fromkeys(failures))))

    def notes(self) -> list[str]:
        remarks = [f"{file}: {remark}." for remark, file in self.remarks.items()]
        return remarks + ([f"Passed over:\n{listed(self.passed_over)}"] if self.passed_over else [])

    def _read_file(self, file: str, name: str) -> None:
        script, before = Script(), self.batches.characters
        comments = None  # of a document that has had no passage yet
        parts: set[str] = set()
        held: list[str] = []  # until their document ends

        def add(texts: Iterable[str]) -> None:
            nonlocal comments
            for passage in texts:
                if comments:
                    self.batches.add_document(comments)
                    comments = None
                self.batches.add_passage(passage)

        def add_held() -> None:
            if held and self.rereading.rewrite:
                add(self.rereading.rewrite(held))
                held.clear()

        take = held.extend if self.rereading.rewrite else add
        for record, document in self._documents(file):
            if record.opens_document:
                add_held()
                # An id may recur, as in shards that were joined, and a name means one document.
                part = document.part + record.place * (document.part in parts)
                parts.add(part)
                if record.kind in (Kind.ROW, Kind.JSON):
                    if not (self.text_field or len(parts) > 1) and _is_result(document):
                        raise NotTextError(f"{input_name(file)}: this is a table that colloc wrote")
                    self.batches.fields |= dict.fromkeys(document.metadata)
                comments = _comments(name, part, record, document)
            for block in document.blocks:
                take(passages(block.removeprefix(ITEM), self.language))
            self.advance(len(document.text))
            if self.must_be_japanese:
                script.add(document.text)
        add_held()
        if self.batches.characters == before:
            raise NotTextError(f"{input_name(file)}: the file holds no text")
        if script.is_foreign():
            raise InputError(
                f"{input_name(file)}: this is not Japanese; leave it out, or name a spaCy pipeline "
                f"for its language, as in {argument('model', 'en_core_web_sm')} "
                f"({argument('model', BUILT_IN)} parses it anyway)"
            )

    def _documents(self, file: str) -> Iterator[tuple[Record, Document]]:
        """One broken record among sound ones costs only itself."""
        broken, has_sound = [], False
        for record in read_records(file, self.encoding, text_field=self.text_field):
            if record.remark:
                self.remarks.setdefault(record.remark, record.file)
            try:
                document = read_document(record)
            except InputError as error:
                broken.append(f"{record.file}{record.place}: {error}")
                if not record.is_part:
                    raise InputError(broken[-1]) from None
            else:
                has_sound = True
                if document.unread:
                    broken.append(f"{record.file}: {document.unread}")
                yield record, document
        if broken and not has_sound:
            raise InputError(broken[0])
        self.passed_over += broken


def _is_dictionary(file: str) -> bool:
    if not file.endswith((".html", ".xml")):
        return bool(_YOMITAN.search(file))
    with closing(read_chunks(file)) as chunks:
        return bool(_PUBLISHED.search(next(chunks, b""), 0, 1024))


def _is_result(row: Document) -> bool:
    """Results are often saved beside the texts, whose phrases they would count again."""
    fields = row.metadata.keys()
    return bool(fields & {"uses", "decision"} and fields & {"query", "pattern"})


def listed(messages: list[str]) -> str:
    more = len(messages) - NAMED_PROBLEMS
    return "\n".join(messages[:NAMED_PROBLEMS] + [f"and {more:,} more"] * (more > 0))


def short_names(files: list[str], given: set[str]) -> list[str]:
    """Paths under what was given, so that a corpus can be passed on."""
    paths = [input_name(os.path.abspath(input_name(file))) for file in files]
    named = {input_name(os.path.abspath(input_name(path))) for path in given}
    folders = (named - {*paths}) | {os.path.dirname(path) for path in named & {*paths}}
    # Several folders keep their own names, by which documents may be chosen.
    names = cited_names(paths, map(os.path.dirname, folders) if len(folders) > 1 else folders)
    return [names[path] for path in paths]


def _comments(name: str, part: str, record: Record, document: Document) -> str:
    """What opens a document in CoNLL-U. No value can end its line, nor a field's name hold "="."""
    *folders, file = name.split("/")
    folders = [folder for folder in folders if not _ARCHIVE.search(folder)]
    # Otherwise the documents would take the file and folder of the corpus that they end up in.
    origin = {} if file == input_name("-") else {"file": file, "folder": "".join(folders[-1:])}
    metadata = origin | dict(document.metadata)
    if record.address:
        metadata["url"] = record.address
    pairs = [("newdoc id", printable(record.address or name + part))]
    pairs += [
        (f"meta::{_one_line(k).replace('=', '_')}", _one_line(v)) for k, v in metadata.items()
    ]
    return "".join(f"# {key} = {value}\n" for key, value in pairs if value and key != "meta::")


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))


class Script:
    """Tells from the share of kana whether a text is plainly not Japanese."""

    MIN_KANA_SHARE = 0.01  # of the letters; Japanese prose has about 0.6
    MAX_TITLE = 50  # so few letters may be Japanese in kanji alone
    ENOUGH_KANA = 200  # to stop looking

    def __init__(self) -> None:
        self._letters = self._kana = 0
        self._has_kanji = False

    def add(self, text: str) -> None:
        for start in range(0, len(text), self.ENOUGH_KANA):
            if self._kana >= self.ENOUGH_KANA and not self.is_foreign():
                return
            part = text[start : start + self.ENOUGH_KANA]
            self._letters += sum(map(str.isalpha, part))
            self._kana += len(_KANA.findall(part))
            self._has_kanji |= bool(_KANJI.search(part))

    def is_foreign(self) -> bool:
        is_title = self._has_kanji and self._letters <= self.MAX_TITLE
        return self._kana < self.MIN_KANA_SHARE * self._letters and not is_title
