"""Tags, fields, times and a crawler's own records are never taken for prose."""

import pytest

from colloc_fast.common.errors import InputError
from colloc_fast.files.encodings import NotTextError
from tests.documents.files import blocks, documents, pdf, response, warc

TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt>
<title>Owls</title><author>A. Wren</author></titleStmt><p>Free to copy.</p></fileDesc></teiHeader>
<text><body><head>One</head><p>We read <title>Night Birds</title><note>A book.</note> in the
  <choice> <sic>gardn</sic> <corr>garden</corr> </choice> at mid<lb break="no"/>
  night&mdash;<del>twice</del>once.</p><sp><speaker>ANN</speaker><p><s><w>Go</w> <w>on</w></s>
<s>No</s></p></sp><p><ruby><rb>梟</rb><rt>ふくろう</rt></ruby>が
  鳴く。</p></body></text></TEI>"""
TEI_TEXT = [
    "One",
    "We read Night Birds in the garden at midnight—once.",
    "Go on",
    "No",
    "梟が鳴く。",
]
JATS = """<article><front><journal-title>Birds</journal-title><article-title>On <i>Strix</i>
</article-title><abstract><p>Owls hunt.</p></abstract></front><body><sec><label>1</label>
<title>Aims</title><p><xref ref-type="bibr">Wren</xref> saw CO<sub>2</sub> rise
[<xref ref-type="bibr">1</xref>, <xref ref-type="bibr">2</xref>]<fig><caption><p>A nest.</p>
</caption></fig>.</p></sec></body><back><ref-list><article-title>No</article-title></ref-list></back>
</article>"""
BCCWJ = """<?xml version="1.0" encoding="Shift_JIS"?>
<mergedSample sampleID="A1"><article><paragraph><sentence><LUW><SUW>彼</SUW></LUW>
<LUW><SUW>は</SUW></LUW><quote><sentence>「<ruby rubyText="ゆき">雪</ruby>だ」</sentence></quote>
と言った。<noteMarker>１</noteMarker></sentence><sentence>寒い</sentence></paragraph></article>
</mergedSample>"""
OTHER = "<?xml version='1.0'?><all><m><who>Ann</who><said>Owls <b>do</b> hunt.</said></m></all>"


@pytest.mark.parametrize(
    ("content", "expected", "metadata"),
    [
        (TEI, [*TEI_TEXT, "A book."], {"title": "Owls", "author": "A. Wren"}),
        (JATS, ["On Strix", "Owls hunt.", "Aims", "Wren saw CO2 rise.", "A nest."], None),
        (BCCWJ.encode("cp932"), ["彼は「雪だ」と言った。", "寒い"], {"id": "A1"}),
        (BCCWJ.encode("utf-16"), ["彼は「雪だ」と言った。", "寒い"], {"id": "A1"}),
    ],
    ids=range(4),
)
def test_known_xml(save, content, expected, metadata):
    [document] = documents(save(content))
    assert (document.blocks, document.metadata) == (expected, metadata or {"title": "On Strix"})


def test_a_collection_holds_several_documents(save):
    found = documents(save(f"<teiCorpus>{TEI}{TEI}</teiCorpus>"), text_field=["head", "speaker"])
    assert [(each.part, each.text) for each in found] == [(":1", "One\nANN"), (":2", "One\nANN")]


def test_other_xml_needs_its_elements_named(save):
    with pytest.raises(InputError, match=r"XML of a kind that is not known.*: said, who, b$"):
        blocks(save(OTHER))
    with pytest.raises(InputError, match="no element is named p"):
        blocks(save(OTHER), text_field="p")
    assert blocks(save(OTHER), text_field=["said", "b"]) == ["Owls do hunt."]
    with pytest.raises(NotTextError):
        blocks(save("<?xml version='1.0'?><svg><path/></svg>"))


def test_words_make_a_sentence_wherever_they_stand(save):
    assert blocks(save("<TEI><text><w>Owls</w> <w>hunt</w><pc>.</pc></text></TEI>")) == [
        "Owls hunt."
    ]


def test_texts_without_a_root(save):
    path = save('<text id="a">\nOwls hunt.\n</text>\n<text id="b">\nBats fly.\n</text>')
    assert blocks(path, text_field="text") == ["Owls hunt.", "Bats fly."]


def test_a_header_is_no_word_and_tag(save):
    rows = "".join(f"{number}\tOwls hunt at night.\n" for number in range(3))
    assert blocks(save("ID\tTEXT\n" + rows)) == ["Owls hunt at night."] * 3


def test_xml_reads_no_other_file(save):
    other = save("Owls hunt at night.", "other.txt").as_uri()
    with pytest.raises(InputError, match="not well-formed"):
        blocks(save(f'<!DOCTYPE TEI [<!ENTITY a SYSTEM "{other}">]><TEI><text>&a;</text></TEI>'))


@pytest.mark.parametrize(
    ("lines", "kind"),
    [
        ("<p>\n<s>\nOwls\tNNS\towl\nhunt\tVVP\thunt\n.\tSENT\t.\n</s>\n</p>", "vertical"),
        (
            '<doc id="1" url="u">\nOwls\towl\tNOUN\nhunt\thunt\tVERB\n.\t.\tPUNCT\n</doc>',
            "vertical",
        ),
        ("梟\t名詞,一般,*,梟\nが\t助詞,格助詞,*,が\n鳴く\t動詞,自立,*,鳴く\nEOS", "vertical"),
        ("PMID- 1\nTI  - Owls.\nAB  - They hunt at night,\n      and sleep by day.", "PubMed"),
        ("@book{a,\n  title = {Owls at night},\n  author = {Wren},\n  year = {2001}\n}", "BibTeX"),
        ("[LINE] 梟の会\n\n2024/05/01(水)\n9:05\t甲\t梟がいました\n9:06\t乙\tどこですか", "chat"),
        ("5/1/24, 9:05 PM - Ann: I saw an owl\n5/1/24, 9:06 PM - Bo: Where?", "chat"),
        ("Ann Lee  9:05 PM\nI saw an owl.\n\nBo  9:06 PM\nWhere?\n", "chat"),
        ('<doc id="1">\n<s>\nOwls\nhunt\n.\n</s>\n</doc>', "vertical"),
        ("Owls/NNS hunt/VBP ./.\nSo/RB do/VBP bats/NNS", "tagged"),
        ("[21:05] <ann> I saw an owl\n[21:06] <bo> where", "chat"),
        ("Owls NNS B-NP O\nhunt VBP B-VP O\nKent NNP B-NP B-LOC", "vertical"),
        ("( (S\n  (NP (NNS Owls))\n  (VP (VBP hunt))))", "trees"),
        ('xmin = 0\nxmax = 2\ntext = "owls hunt"', "settings"),
    ],
)
def test_a_refusal_says_what_it_looks_like(save, lines, kind):
    with pytest.raises(InputError, match=f"not prose, but looks like .*{kind}"):
        blocks(save(f"{lines}\n" * 2))


@pytest.mark.parametrize(
    "line",
    [
        "古池や\n蛙飛び込む\n水の音",
        "第一条\tこの法律は、梟を守ることを目的とする。",
        "3:16 And he said: Let the owls hunt.",
        "2024/05/01 梟を見た。",
        "10:30 came, and no owl with it.",
        "ANN: I saw an owl.\nBO: Where?",
        "甲\tはい、梟です。\nANN\tYes.",
        "<u>Owls</u> hunt.",
        "BBC - the owls are back, and they hunt.",
        "<ann> I saw an owl.",
        "(A) Owls hunt (mostly) at night.",
        "E = mc2 is what he wrote on the board.",
        "Owls hunt at night and sleep by day, as the tags below do not show.\nowls\tNNS",
    ],
)
def test_prose_is_not_refused(save, line):
    assert blocks(save(f"{line}\n\n" * 5))


def test_a_crawl_gives_one_document_for_each_page(save):
    def at(address, record):
        return record.replace(b"http://example.org/", address)

    text = warc(b"Owls hunt.", "resource")
    crawl = [
        at(b"http://example.org/robots.txt", text),
        response(b"<p>Owls hunt.</p>"),
        warc(b"Owls hunt.", "conversion"),
        at(b"urn:text:http://example.org/", text),
        at(b"metadata://gnu.org/wget.log", text),
        at(b"http://example.org/a.txt", text),
    ]
    found = documents(save(b"".join(crawl)))
    assert [each.address for each in found] == ["http://example.org/", "http://example.org/a.txt"]


def test_a_crawl_s_other_documents_are_read_or_named(save):
    def served(media, body):
        return warc(b"HTTP/1.1 200 OK\r\nContent-Type: %b\r\n\r\n%b" % (media, body))

    [paper] = documents(save(served(b"application/pdf", pdf([[(50, 700, 10, "Owls hunt.")]]))))
    assert (paper.text, paper.address) == ("Owls hunt.", "http://example.org/")
    with pytest.raises(InputError, match="of a kind that is not read"):
        documents(save(served(b"application/msword", b"x")))


@pytest.mark.parametrize(
    ("opening", "kind"),
    [
        ("From: a\nTo: b\nMIME-Version: 1.0", "e-mail"),
        (r"\documentclass{book}", "LaTeX"),
        ("@UTF8", "CHAT"),
    ],
)
def test_a_format_is_named_by_its_opening(save, opening, kind):
    with pytest.raises(InputError, match=kind):
        blocks(save(f"{opening}\n\nOwls hunt at night."))


def test_a_crawl_saved_with_other_line_ends_is_not_empty(save):
    with pytest.raises(InputError, match="header is damaged"):
        documents(save(response(b"<p>Owls hunt.").replace(b"\n", b"")))
