"""The views of one corpus. Each is a call of the Python API, cut to a page."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from functools import lru_cache
from itertools import chain, pairwise
from typing import Any, cast

import numpy as np

from colloc_fast.common.errors import CollocError, LimitError
from colloc_fast.corpus.columns import OFFSETS
from colloc_fast.corpus.model import Corpus
from colloc_fast.dictionary.compilation import DEFAULTS, EXAMPLES, stored_min_count
from colloc_fast.dictionary.editing.edition import Edition
from colloc_fast.dictionary.entry import Entry, Row, Rows
from colloc_fast.dictionary.model import Dictionary
from colloc_fast.languages.japanese import KANA
from colloc_fast.mining.settings import Settings
from colloc_fast.results.frames import Table
from colloc_fast.search.concordance import Concordance, Side, find
from colloc_fast.search.counting import Count, alone_and_in_compounds, count
from colloc_fast.search.dispersion import dispersion
from colloc_fast.search.groups import group_documents, period_choices
from colloc_fast.search.picking import picked_query
from colloc_fast.search.query import Phrase, Query, Value, lone_word, parse_query, without_slots
from colloc_fast.search.words import EXACT, meanings, meant, to_type, two_words
from colloc_fast.server.answers import Answer, led_by, like, listing, records
from colloc_fast.server.asked import Asked, Part, Selection, whole_number
from colloc_fast.server.lists import Lists
from colloc_fast.server.tasks import Tasks, Work
from colloc_fast.sketching.contrast import contrast
from colloc_fast.sketching.sketches import MIN_COUNT, sketch

MAX_STEPS = 400_000_000  # of one search: a few seconds
MAX_ROWS = 250_000  # that are sorted or downloaded
RELATIONS, BRANCHES = 8, 6  # of a network, and the collocates of each
SURE_ENTRY = 100  # times the least count of a pair
COMMON_WORDS, SAMPLED = 30, 5_000  # of each class, from so many sentences
CHANCE = 3  # two words that are neighbours less often may have been meant for comparing
WORD_CLASSES = {"nouns": "NOUN|名詞", "verbs": "VERB|動詞", "adjectives": "ADJ|形容詞|形状詞"}


class Explorer:
    def __init__(
        self, corpus: Corpus, title: str, jobs: int | None = None, edition: Edition | None = None
    ) -> None:
        self.corpus, self.title, self.jobs = corpus, title, jobs
        self.edition = edition or Edition(Dictionary(corpus, jobs=jobs))
        self.dictionary = self.edition.dictionary
        self.compilation = Tasks()  # apart, so that no entry waits for a list
        self._is_compiled = bool(stored_min_count(corpus))
        # Bounded, so that memory is too. They make Back, turning a page and opening a line instant.
        self._part = lru_cache(4)(self._find_part)
        self.lists = Lists(self._part, jobs)
        self._entry = lru_cache(4)(self.dictionary.entry)
        self._lines = lru_cache(8)(self._find_lines)
        self._both_uses = lru_cache(8)(alone_and_in_compounds)
        opening = corpus.select(np.arange(min(corpus.sentence_count, 100))).strings("text")
        self.language = "ja" if corpus.unit == "bunsetsu" or KANA.search("".join(opening)) else ""

    def warm(self) -> None:
        """Load the dictionary that an index holds. If that fails, the first look-up says why."""
        if self._is_compiled:
            with suppress(CollocError):
                self.dictionary.warm()
                for offsets in self.corpus.columns.keys() & OFFSETS.values():
                    self.corpus.numbers(offsets)  # which halves the reads of a search

    # The corpus

    def overview(self, asked: Asked) -> Answer:
        corpus = self.corpus
        fields = {name: len(self._values(name)) for name in corpus.field_names()}
        return Answer(
            {
                "title": self.title,
                "is_edited": bool(self.edition.decisions.tables),
                "unit": corpus.unit,
                "sentences": corpus.sentence_count,
                "nodes": corpus.node_count,
                "documents": fields["document"],
                "fields": {name: size for name, size in fields.items() if size > 1},
                "periods": {name: corpus.cached(period_choices, name) for name in fields},
                "least": self.dictionary.settings.min_count,
                "label": corpus.label_kind,
                "labels": [name for name in ("form", "lemma", "pos") if corpus.has(name)],
                "settings": asdict(Settings()),
            }
        )

    def values(self, asked: Asked) -> Answer:
        return Answer({"values": self._values(asked.text("field"))})

    def common(self, asked: Asked) -> Answer:
        """Words to start from: the commonest in an even sample of the sentences."""
        size = self.corpus.sentence_count
        sample = self.corpus.select(np.arange(0, size, size // SAMPLED + 1))
        least = self.dictionary.settings.min_count

        def has_entry(row: Count) -> bool:
            """A word this common has one, which spares a large corpus the search."""
            if row.per_million * self.corpus.node_count / 1e6 > SURE_ENTRY * least:
                return True
            return bool(sketch(self.corpus, EXACT + row.text, min_count=least, jobs=self.jobs))

        words = {
            name: count(sample, f"(?&pos={tags})", top=COMMON_WORDS)
            for name, tags in WORD_CLASSES.items()
            if sample.has("pos")
        }
        return Answer(
            {
                name: [row.text for row in rows if row.text[:1].isalpha() and has_entry(row)]
                for name, rows in words.items()
            }
        )

    def search(self, asked: Asked) -> Answer:
        """Which view suits what was typed: a word's, two words', or else a query's."""
        text = asked.text("q").strip()
        if self._is_word(text):
            others = {"typed": text} if self._others(text) else {}
            return Answer({"view": "entry", "word": self._headword(text), **others})
        if pair := two_words(text):
            return self._comparison(*pair)
        query, words = parse_query(text), text.split()
        if self._is_pair(words) and not self._lines(asked.selection):
            return self._comparison(*words)
        if query == Phrase((words[0],)) and not self._lines(asked.selection):
            return Answer({"view": "entry", "word": text})  # which names near matches
        return Answer({"view": "fillers" if query.slot_count else "lines", "q": text})

    # Words

    def entry(self, asked: Asked) -> Answer:
        self._await_dictionary(asked)
        word = self._addressed(asked.text("word"))
        data = (entry := self._edited(word, asked)).to_json()
        if typed := asked.text("typed"):
            data["others"] = self._others(typed)
        return Answer(data | self._in_compounds(word), lambda: _sheet([entry], asked.text("sort")))

    def entries(self, asked: Asked) -> Answer:
        self._await_dictionary(asked)
        words = (self._addressed(asked.text(name)) for name in ("word", "versus"))
        entries = [self._edited(word, asked) for word in words]
        data = {"entries": [entry.to_json() for entry in entries]}
        return Answer(data, lambda: _sheet(entries, asked.text("sort")))

    def network(self, asked: Asked) -> Answer:
        word = self._addressed(asked.text("word"))
        found = sketch(self.corpus, word, top=BRANCHES, jobs=self.jobs)
        is_japanese = self.corpus.unit == "bunsetsu"  # whose particles name the other relations
        main = [r for r in _by_relation(found) if r[0].relation != "particle" or not is_japanese]
        rows = like(found, chain(*main[:RELATIONS]))
        headword = found.headword._asdict() | self._in_compounds(word)
        return Answer({"headword": headword, **listing(rows, slice(None))}, lambda: rows)

    def compare(self, asked: Asked) -> Answer:
        word, versus = (self._addressed(asked.text(name)) for name in ("word", "versus"))
        # A large index's own threshold is so many times the usual one.
        least = MIN_COUNT * max(stored_min_count(self.corpus) // DEFAULTS.min_count, 1)
        found = contrast(self.corpus, word, versus, min_count=least, jobs=self.jobs)
        rows = like(found, chain(*_by_relation(found)))
        data = {"headwords": records(found.headwords), **listing(rows, slice(None))}
        return Answer(data, lambda: rows)

    # Queries

    def lines(self, asked: Asked) -> Answer:
        lines = self._lines(asked.selection).widened(asked.integer("context"))
        rows = [
            {**line._asdict(), "match": _cut(line.match, line.marks)} for line in lines[asked.page]
        ]
        return Answer({**self._totals(asked), "rows": rows, "total": len(lines)}, lambda: lines)

    def line(self, asked: Asked) -> Answer:
        lines, at = self._line(asked)
        line, tree = lines[at], records(lines.tree(at))
        before, after = lines.context(at, asked.integer("context") + 2)
        passage = {"before": before, "left": line.left, "right": line.right, "after": after}
        metadata = lines.corpus.metadata(line.document_number)
        return Answer({**passage, "metadata": metadata, "tree": tree})

    def pick(self, asked: Asked) -> Answer:
        lines, at = self._line(asked)
        picks = (pick.partition(":") for pick in asked.texts("nodes"))
        query = picked_query(lines.tree(at), {whole_number(n, "pick"): by for n, _, by in picks})
        uses = len(find(lines.corpus, query, max_steps=MAX_STEPS))
        return Answer({"query": query, "uses": uses, "slots": parse_query(query).slot_count})

    def fillers(self, asked: Asked) -> Answer:
        # One past the page tells that there is another, at less cost than all the rows.
        rows = self._count(asked, asked.text("q"), top=asked.page.stop + 1)
        data = {
            **self._totals(asked),
            "rows": records(rows[asked.page]),
            "most": rows[0].uses if rows else 0,
            "total": None if len(rows) > asked.page.stop else len(rows),
        }
        return Answer(data, lambda: self._count(asked, asked.text("q"), top=MAX_ROWS + 1))

    def rates(self, asked: Asked) -> Answer:
        by, period = asked.text("by", "document"), asked.text("period")
        rows = self._count(asked, without_slots(parse_query(asked.text("q"))), by=by, period=period)
        groups = group_documents(self._part(asked.part), by, period)
        if not groups.places:
            rows.sort(key=lambda row: -row.per_million)
        data = {**self._totals(asked), "rows": records(rows), "places": groups.places}
        return Answer(data, lambda: rows)

    def spread(self, asked: Asked) -> Answer:
        rows = dispersion(self._lines(asked.selection))
        documents = np.flatnonzero(self._part(asked.part).frequencies("document"))
        places = documents.searchsorted([row.document_number for row in rows])
        data = {
            **listing(rows, asked.page),
            **self._totals(asked),
            "rates": [
                (place, row.document, row.per_million)
                for place, row in zip(places.tolist(), rows, strict=True)
            ],
            "document_count": len(documents),
        }
        return Answer(data, lambda: rows)

    def related(self, asked: Asked) -> Answer:
        self._await_dictionary(asked)
        found = self.edition.search(asked.text("q"))
        rows = [row.to_json() for row in found.rows[asked.page]]
        data = {**self._totals(asked), "rows": rows, "total": len(found.rows), "words": found.words}
        return Answer(data, lambda: led_by(found.rows, "text", "uses"))

    # Long work

    def compiling(self, asked: Asked) -> Work:
        return "dictionary", self.dictionary.warm

    def _edited(self, word: str, asked: Asked) -> Entry:
        return self.edition.edited(self._entry(word, min_count=asked.integer("min_count") or None))

    def _await_dictionary(self, asked: Asked) -> None:
        """Without an index's, it has to be mined, which is long work like any other."""
        if not self._is_compiled:
            self.compilation.result(*self.compiling(asked))
            self._is_compiled = True
        self.edition.decisions.refresh()

    def _find_part(self, part: Part) -> Corpus:
        corpus = self.corpus.split(*part.where)[part.is_rest] if part.where else self.corpus
        for field, value, period in part.within:
            groups = group_documents(corpus, field, period)
            chosen = ~groups.having("") if value is None else groups.having(value)
            corpus = corpus.select(chosen[corpus.documents])
        return corpus

    def _find_lines(self, wanted: Selection) -> Concordance:
        if wanted.sort:
            lines = self._lines(wanted._replace(sort=""))
            if len(lines) > MAX_ROWS:
                raise LimitError(f"up to {MAX_ROWS:,} lines can be sorted here; take a sample")
            return lines.sorted(cast(Side, wanted.sort))
        if wanted.sample:
            return self._lines(wanted._replace(sample=0)).sample(wanted.sample)
        corpus, label, ordered = self._part(wanted.part), wanted.label, wanted.ordered
        return find(corpus, wanted.query, label=label, ordered=ordered, max_steps=MAX_STEPS)

    def _line(self, asked: Asked) -> tuple[Concordance, int]:
        lines, at = self._lines(asked.selection), asked.integer("line")
        if at >= len(lines):
            raise CollocError(f"there are only {len(lines):,} lines")
        return lines, at

    def _totals(self, asked: Asked) -> dict[str, Any]:
        """What heads each of a query's views."""
        wanted = asked.selection._replace(sample=0, sort="")
        lines, words = self._lines(wanted), wanted.query.split()
        return {
            "uses": len(lines),
            "documents": int(np.count_nonzero(np.bincount(lines.documents))),
            "per_million": len(lines) * 1e6 / max(lines.corpus.node_count, 1),
            "slots": lines.search.query.slot_count,
            "is_phrase": isinstance(lines.search.query, Phrase),
            "pair": words if len(lines) < CHANCE and self._is_pair(words) else None,
            "why_empty": lines.why_empty,
            **self._in_compounds(lone_word(lines.search.query), wanted.part),
        }

    def _count(self, asked: Asked, query: str | Query, **options: Any) -> Table[Count]:
        corpus, label, ordered = self._part(asked.part), asked.label, asked.selection.ordered
        return count(corpus, query, label=label, ordered=ordered, max_steps=MAX_STEPS, **options)

    def _values(self, field: str) -> list[str]:
        ids, values = self.corpus.field(field)
        is_used = np.bincount(ids[self.corpus.documents], minlength=len(values)) > 0
        return values.take(np.flatnonzero(is_used).astype(np.int32)).tolist()

    def _is_word(self, text: str) -> bool:
        """Whether it means a word that is common enough for an entry."""
        corpus, least = self.corpus, self.dictionary.settings.min_count
        if text in "?*？＊":
            return False
        if corpus.has("lemma"):
            return any(meaning.uses >= least for meaning in meanings(corpus, text)[:1])
        found = meant(corpus, corpus.label_kind, [text]).values()
        return any(corpus.frequencies(corpus.label_kind)[ids].sum() >= least for ids in found)

    def _headword(self, text: str) -> str:
        """For an address, which `_addressed` reads."""
        for meaning in meanings(self.corpus, text):
            return to_type(self.corpus, meaning.lemma)
        return text

    def _addressed(self, word: str) -> str:
        """Links name lemmas, so one that has an entry stands for itself."""
        return EXACT + word if self._is_word(EXACT + word) else word

    def _others(self, text: str) -> list[dict[str, Any]]:
        return records(meanings(self.corpus, text)[1:])

    def _comparison(self, word: str, versus: str) -> Answer:
        words = {"word": self._headword(word), "versus": self._headword(versus)}
        return Answer({"view": "compare", **words})

    def _in_compounds(self, word: str, part: Part = Part()) -> dict[str, Any]:  # noqa: B008
        if not (word and (uses := self._both_uses(self._part(part), word))):
            return {}
        lemma = meanings(self._part(part), word)[0].lemma
        queries = f"(lemma={Value(lemma)})", str(Phrase((word.removeprefix(EXACT),)))
        return {"in_compounds": list(zip(uses, queries, strict=True))}

    def _is_pair(self, words: list[str]) -> bool:
        return len(words) == 2 and words[0] != words[1] and all(map(self._is_word, words))


def _by_relation(rows: Table[Any]) -> list[list[Any]]:
    """The relations with the most uses first."""
    relations = defaultdict(list)
    for row in rows:
        relations[row.relation].append(row)
    return sorted(
        relations.values(),
        key=lambda own: -sum(row.uses + getattr(row, "versus_uses", 0) for row in own),
    )


def _sheet(entries: list[Entry], sort: str) -> Table[Any]:
    """In the screen's order, where a row that has no logDice comes last."""

    def rank(row: Row) -> float:
        return (
            -row.uses if sort == "uses" else math.inf if math.isnan(row.log_dice) else -row.log_dice
        )

    rows: list[Row] = []
    for entry in entries:
        relations = {name: sorted(own, key=rank) for name, own in entry.relations.items()}
        rows += entry._replace(relations=relations).rows()
    return led_by(Rows(rows, EXAMPLES), "text", "uses", "log_dice")


def _cut(text: str, marks: Iterable[tuple[int, int]]) -> list[str]:
    """Pieces of which every second is marked. JavaScript would count characters otherwise."""
    bounds = [0, *(bound for mark in marks for bound in mark), len(text)]
    return [text[start:stop] for start, stop in pairwise(bounds)]
