"""The files that users brought give their right results."""

import pytest

from taxonomy import Store, Taxonomy, harvest
from tests.documents.files import blocks
from tests.taxonomy.helpers import harvested_pairs

TEXTS = {
    "aozora-ruby-shift-jis.txt": "漁師が網を繕った。若い船頭は空を見た。",
    "survey-answers.csv": "駅が遠いです。|家賃が高いです。|部屋が狭いです。",
    "survey.xlsx": (
        "店員の対応が良かった。|値段が高い。駐車場が狭い。|店員の対応が良かった|値段が高い"
    ),
    "khcoder-heading-tags.txt": "庭の桜が咲いた。|田に水を引いた。",
    "pdf-kangxi-radicals.txt": "新しい方法を用いる。|別の方法を用いる。",
    "essay.docx": "誤りは精度に影響を与える。",
    "page.html": "誤りは精度に影響を与える。",
}
DUMP = {"bird": "crane heron", "mammal": "bat mouse", "tool": "hammer saw"}
RELATIONS = {  # with the number of documents
    "wikiextractor-doc-blocks.txt": (3, {"bird": "heron"}),
    "wikiextractor-escaped-ampersand.jsonl": (1, {"retailer": "H&M Zara Uniqlo"}),
    "wikiextractor-links.txt": (1, {"fruit": "apple pear"}),
    "pdf-ligatures.txt": (1, {"flower": "daffodil tulip"}),
    "webvtt-captions.vtt": (1, {"animal": "turtle shark dolphin"}),
    "terminal-colours.txt": (1, {"bird": "crane heron stork egret"}),
    "oscar.jsonl": (3, DUMP),
    "cirrus-dump.jsonl": (3, DUMP),
    "a-block-a-line.jsonl": (1, {"tool": "hammer saw", "bird": "crane heron"}),
    "warc-content-encoding-none.warc": (1, {"bird": "grebe coot"}),
    "warc-stale-chunked-header.warc": (1, {"bird": "grebe coot"}),
    "browsertrix-crawl.wacz": (1, {"bird": "grebe coot"}),
    "archiveteam-dictionary.warc.zst": (1, {"bird": "grebe coot"}),
    "warc-stale-gzip-header.warc": (1, {"bird": "crane heron"}),
    "warc-cut-mid-character.warc": (1, {"bird": "crane heron"}),
    "warc-one-stray-byte.warc": (1, {"bird": "crane heron"}),
}


@pytest.fixture
def folder(shared):
    return shared / "user-files" / "documents"


@pytest.mark.parametrize("name", TEXTS)
def test_texts(folder, name):
    assert blocks(folder / name) == TEXTS[name].split("|")


@pytest.mark.parametrize("name", RELATIONS)
def test_relations(folder, name, tmp_path):
    documents, classes = RELATIONS[name]
    report = harvest(folder / name, tmp_path / "a.db", jobs=1)
    assert (report.documents, report.problems, report.failures) == (documents, [], [])
    expected = {(word, name) for name, words in classes.items() for word in words.split()}
    assert harvested_pairs(tmp_path / "a.db") == expected


def test_documents_are_counted_and_cited_by_address(folder, tmp_path):
    files = [folder / "wikiextractor-doc-blocks.txt", folder / "fineweb.jsonl"]
    harvest(files, tmp_path / "a.db", jobs=1)
    with Store(tmp_path / "a.db") as store:
        taxonomy = Taxonomy(store)
        assert [relation.documents for relation in taxonomy.hypernyms("heron")] == [4]
        assert [each.source for each in taxonomy.why("crane", "bird")] == ["http://a.example/p"]
