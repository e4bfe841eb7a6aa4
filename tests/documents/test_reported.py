"""The documents that release 0.2.0 misread give their right results."""

import pytest

from colloc_fast.common.errors import InputError
from colloc_fast.documents import read_records
from colloc_fast.files.archives import archived_files
from tests.documents.files import blocks, documents

# Words that each file's blocks begin and end with, and so what no block is cut at or keeps.
ENDS = {
    "html-particles.html": "東京は…捕食する。",
    "html-ruby-one.html": "猫が魚を食…た。",
    "html-dash.html": "We saw Paris—France’s…€5 on Monday.",
    "aozora-gaiji.html": "草を挘…。|いろいろ…呭だ。",
    "pdf-wide-line-spacing.pdf": "この規則…ならない。|使用者…ならない。",
    "pdf-much-small-print.pdf": "市内…である。|注一…改めた。",
    "pdf-vertical-placed-glyphs.pdf": "広報…）|町は…動く。",
    "docx-eqruby.docx": "私は漢字を…。",
    "docx-emoji.docx": "Nice 𠮷田…。",
    "docx-altchunk.docx": "Report…|The whole…here.",
    "docx-delmark.docx": "The committee…plan.",
    "docx-placeholder.docx": "…Answer:",
    "docx-vanish.docx": "The cat sat…",
    "docx-strict.docx": "The cat sat…",
    "docx-macro.docm": "The cat sat…",
    "zoom-speakers.vtt": "We planted…May and picked them in July.|That…|The…|Ours…",
    "vtt-voices.vtt": "I think…should|No…",
    "vtt-lrm.vtt": "The cat…|The dog…|猫が…",
    "vtt-tabs.vtt": "The cat…|The dog…",
    "vtt-ruby.vtt": "漢字を…|東京へ…",
    "vtt-empty.vtt": "The dog…",
    "srt-upper.srt": "The cat…sat.|The dog…ran.|He…|She…came.",
    "diet-speeches.csv": "道路…|大臣…|必要…|私も…",
    "gutenberg-licence.txt": "The miller…waited.",
    "md-front.md": "The cat…|The dog…",
    "bccwj-sample.xml": "春の山…|祖母…入った。|道は…|昼には…",
    "journal-article.nxml": "Weeds…|We counted…|Introduction…|Grasses…12°C.",
}


@pytest.fixture
def folder(shared):
    return shared / "reported" / "documents"


@pytest.mark.parametrize("name", ENDS)
def test_texts(folder, name):
    for block, ends in zip(blocks(folder / name), ENDS[name].split("|"), strict=True):
        start, end = ends.split("…")
        assert (block[: len(start)], block[len(block) - len(end) :]) == (start, end)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("word-per-line.vert", "vertical"),
        ("citations.nbib", "PubMed"),
        ("talk-history.txt", "chat"),
    ],
)
def test_refusals(folder, name, kind):
    with pytest.raises(InputError, match=kind):
        blocks(folder / name)


def test_crawls(folder):
    kinds = [record.kind.name for record in read_records(folder / "warc-mix.warc")]
    assert (len(kinds), kinds.count("PDF")) == (12, 1)
    members = archived_files(str(folder / "wacz-text.wacz"))
    assert (
        sum(len(documents(f"{folder.as_posix()}/wacz-text.wacz/{name}")) for name in members) == 1
    )
