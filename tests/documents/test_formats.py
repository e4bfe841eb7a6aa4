import gzip
import io
import textwrap
from datetime import date

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, settings
from hypothesis import strategies as st

from colloc_fast.common.errors import InputError
from colloc_fast.documents import paragraphs, read_records
from colloc_fast.documents.text import from_plain_text
from tests.documents.files import (
    PICTURE,
    blocks,
    delimited,
    documents,
    pdf,
    response,
    table,
    workbook,
    zipped,
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A ﬁne waﬄe.", "A fine waffle."),
        ("⽇本の⻑い川。", "日本の長い川。"),
        ("\x1b[1;31mRed\x1b[0m cafe\u0301\u200b.", "Red café."),
        ("A **bold** [link](http://a/) here.", "A bold link here."),
        ("Tools:\n* saw\n2) axe\n・のみ", "Tools:\n- saw\n- axe\n- のみ"),
        ("It is a well-\nknown dictio-\nnary of pre-\nand post-war words.", None),
    ],
)
def test_plain_text(text, expected):
    assert from_plain_text(text) == (
        expected or "It is a well-known dictionary of pre- and post-war words."
    )


WORDS = st.sampled_from(["tide", "Flats", "rise.", "of", "12", "3.", "(a)", "well-", "-", "x,"])


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.lists(WORDS, min_size=30, max_size=30), min_size=2, max_size=6))
def test_the_quick_way_joins_a_plain_paragraph_as_the_slow_one_does(rows):
    lines = [" ".join(row)[:60].rpartition(" ")[0] for row in rows]
    lines[-1] += " end."
    if paragraphs._is_plain_paragraph("\n".join(lines), lines):
        assert paragraphs.unwrapped("\n".join(lines)) == paragraphs.joined(lines)


def test_an_aozora_work_loses_its_marks_and_keeps_its_characters(save):
    text = (
        "山の話\n副題\nグリム\n森川一訳\n\n［＃３字下げ］一［＃「一」は中見出し］\n"
        "　｜山道《やまみち》で※［＃「てへん＋丑」、第4水準2-12-93］り、"
        "※［＃「口＋世」、U+546D、12-3］と※［＃「謎の字」、8-1］をいよ／＼見た。\n"
        "※［＃始め二重山括弧、1-1-52］本※［＃終わり二重山括弧、1-1-53］だ。\n\n底本：「全集」\n入力：某\n"
    )
    [work] = documents(save(text.encode("cp932")))
    assert work.blocks == ["一", "山道で扭り、呭と〓をいよいよ見た。", "《本》だ。"]
    assert work.metadata == {"title": "山の話", "author": "グリム", "translator": "森川一"}


def test_a_title_in_angle_brackets_is_not_ruby(save):
    assert blocks(save("名画《ひまわり》を見た。")) == ["名画《ひまわり》を見た。"]
    assert blocks(save("漁師《りょうし》が繕《つくろ》う。")) == ["漁師が繕う。"]


def test_heading_tags_divide_documents(save):
    found = documents(save("<H1>上</H1>\n<h2>一</h2>\n雨だ。\n<h1>下</h1>\n雪だ。".encode("cp932")))
    assert [(each.metadata, each.text) for each in found] == [
        ({"h1": "上", "h2": "一"}, "雨だ。"),
        ({"h1": "下"}, "雪だ。"),
    ]


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (["<v Ann>We went to", "Paris &amp; Rome.", "[music]", "- Why?\n- For fun."], None),
        (["（太郎）雨が\n降ってきた", "♪", "傘がない"], ["雨が降ってきた", "傘がない"]),
        ([" \nwe saw", "we saw\nthree owls"], ["we saw", "three owls"]),
    ],
)
def test_subtitles(save, cues, expected):
    text = "WEBVTT\n\n" + "".join(f"00:01.000 --> 00:02.000 line:0\n{cue}\n\n" for cue in cues)
    assert blocks(save(text)) == (expected or ["We went to Paris & Rome.", "Why?", "For fun."])


def test_a_page_loses_its_ruby(save):
    page = "<title>題</title><p><ruby>漁師<rp>(</rp><rt>りょうし</rt><rp>)</rp></ruby>が来\n た。"
    [document] = documents(save(page))
    assert (document.text, document.metadata) == ("漁師が来た。", {"title": "題"})


def test_markdown(save):
    text = "---\nyear: '2020'\n---\n# 題\n\nこれは**「大事」**だ[^1]。\n\n"
    text += "| a | b |\n|-|-|\n| c | d |\n\n[^1]: 注。"
    [document] = documents(save(text, "a.md"))
    assert document.blocks == ["題", "これは「大事」だ。", "a", "b", "c", "d", "- 注。"]
    assert document.metadata == {"year": "2020"}


def test_word_gives_the_text_as_it_reads_with_changes_accepted(save):
    document = docx.Document()
    paragraph = document.add_paragraph("その")._p
    for part in (
        "<w:r {}><w:ruby><w:rt><w:r><w:t>りょうし</w:t></w:r></w:rt>"
        "<w:rubyBase><w:r><w:t>漁師</w:t></w:r></w:rubyBase></w:ruby></w:r>",
        "<w:del {}><w:r><w:delText>は</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>が来た。</w:t></w:r></w:ins>",
    ):
        paragraph.append(parse_xml(part.format(nsdecls("w"))))
    document.add_paragraph("網", "List Bullet")
    document.add_table(1, 2).cell(0, 1).text = "船"
    document.save(data := io.BytesIO())
    assert blocks(save(data.getvalue())) == ["その漁師が来た。", "- 網", "船"]


def test_a_pdf_s_sentence_goes_on_past_notes_and_captions(save):
    def page(number, *lines):
        return [(50, 770, 9, f"Shore Studies {number}"), *lines, (300, 30, 10, str(number))]

    first = page(
        7,
        (50, 720, 14, "Tides"),
        (50, 700, 10, "The water of the bay takes up a lot of CO"),
        (255, 698, 7, "2"),
        (50, 688, 10, "in spring,"),
        (100, 692, 6, "1"),
        (108, 688, 10, "and gives it back in the au-"),
        (50, 676, 10, "tumn, when storms stir up the well-known"),
        (50, 80, 8, "Measured at noon."),
    )
    second = page(
        8,
        (50, 720, 10, "Figure 1: The bay, as it was seen in May."),
        (50, 690, 10, "Mud of the flats, which lie to the south."),
        (62, 678, 10, "A new paragraph begins here, and it is"),
        (50, 666, 10, "short."),
    )
    assert blocks(save(pdf([first, second]))) == [
        "Tides",
        "The water of the bay takes up a lot of CO2 in spring, and gives it back in the autumn, "
        "when storms stir up the well-known Mud of the flats, which lie to the south.",
        "Measured at noon.",
        "Figure 1: The bay, as it was seen in May.",
        "A new paragraph begins here, and it is short.",
    ]


def test_a_pdf_in_vertical_writing(save):
    columns = ["干潟には3種の鳥が集まり潮が", "引くと1時間ほど餌を探し回る。"]
    page = [(500 - 17 * column, 700, 10, text) for column, text in enumerate(columns)]
    assert blocks(save(pdf([page], matrix="0 -1 1 0"))) == ["".join(columns)]


SURVEY = [
    ["id", "age", "どう思いますか。"],
    [1, 20, '駅が遠い, と"少し"思う。\n坂も多い。'],
    [2, 30, ""],
    [3, 20, "家賃が高いです。"],
]


@pytest.mark.parametrize(
    "content",
    [
        delimited(SURVEY),
        delimited(SURVEY).encode("cp932"),
        delimited([["調査", "", ""], [], *SURVEY, ["", "", ""]], ";"),
        "sep=;\n" + delimited(SURVEY, ";"),
        delimited([*SURVEY[:2], *SURVEY[:1], *SURVEY[2:]], "\t"),
        workbook(one=[["調査"], [], *SURVEY]),
    ],
    ids=range(6),
)
def test_a_table_reads_alike_however_it_was_saved(save, content):
    path = save(content, "a.csv")
    assert [(each.blocks, each.metadata) for each in documents(path)] == [
        (['駅が遠い, と"少し"思う。', "坂も多い。"], {"id": "1", "age": "20"}),
        (["家賃が高いです。"], {"id": "3", "age": "20"}),
    ]
    assert "the field どう思いますか。" in next(read_records(path)).remark


def test_the_text_field_is_named_or_the_choices_are_listed(save):
    path = save(delimited([["n", "good", "bad"], [1, "It was warm.", "It was dear."]]), "a.csv")
    with pytest.raises(InputError, match=r"one or more of: good, bad$"):
        documents(path)
    with pytest.raises(InputError, match=r"no field is named ugly.*: n, good, bad$"):
        documents(path, text_field="ugly")
    [row] = documents(path, text_field="bad")
    assert (row.text, row.metadata) == ("It was dear.", {"n": "1", "good": "It was warm."})
    assert blocks(path, text_field=["good", "ugly", "bad"]) == ["It was warm.", "It was dear."]


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ('1\tOwls hunt, we think.\n2\t"So," she said to me.\n', "a.tsv"),
        ('answer\nOwls hunt, we think.\n"""So,"" she said to me."\n', "a.csv"),
        ('Owls hunt, we think.\n"So," she said to me.\n', "a.txt"),
    ],
)
def test_no_text_is_taken_for_a_header_or_lost_at_a_comma(save, content, name):
    assert blocks(save(content, name)) == ["Owls hunt, we think.", '"So," she said to me.']


def test_each_sheet_with_text_is_read(save):
    rows = [["day", "note"], [date(2024, 5, 1), "The tide was low."]]
    [row] = documents(save(workbook(May=rows, Sums=[["a", "b"], [1, 2.5]])))
    assert (row.part, row.metadata) == (":May:2", {"sheet": "May", "day": "2024-05-01"})


BODY = b"<p>Owls hunt at night.</p>"


@pytest.mark.parametrize(
    "headers",
    ["Content-Encoding: none", "Content-Encoding: gzip", "Transfer-Encoding: chunked"],
)
def test_a_crawled_body_under_stale_headers(save, headers):
    assert blocks(save(response(BODY, headers + "\r\n"))) == ["Owls hunt at night."]


def test_a_crawled_body_that_is_half_decoded(save):
    headers = "Content-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n"
    assert blocks(save(response(gzip.compress(BODY), headers))) == ["Owls hunt at night."]


OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)
LOCK = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >>"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pdf([[PICTURE], [PICTURE], [(50, 700, 10, "A cover that has text.")]]), "scanned: 2 of"),
        (pdf([[(50, 700, 10, "Secret.")]], LOCK), "PDF is encrypted"),
        (pdf([[]])[:200], "PDF is truncated"),
        (OLE + "WordDocument".encode("utf-16-le"), r"old Word file \(.doc\)"),
        (OLE + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        (zipped({"word/document.xml": "<a"}), "damaged"),
        (workbook(a=SURVEY)[:-40], "truncated"),
        (zipped({"ppt/presentation.xml": ""}), "PowerPoint"),
        ("{\\rtf1 Hello}", "RTF"),
        ("[Script Info]\nTitle: Owls", "ASS"),
        ("From: <Saved by Blink>\nSubject: Owls", "MHTML"),
        ('<mediawiki xmlns="x">', "WikiExtractor"),
        (
            '<?xml version="1.0"?>\n<!-- Owls -->\n<TEI><text><s>One</s><s>Two</s>',
            "XML is not well-formed",
        ),
        ('n,text\n1,"It is never closed.\n2,Next one here.\n', "a.csv:2: a quotation mark"),
        ("n,text\n1,One and two.\n2,Two and one.\n3,Yes, it is.\n", "more cells than the header"),
    ],
    ids=range(15),
)
def test_an_unreadable_file_names_its_true_cause(save, content, cause):
    with pytest.raises(InputError, match=cause):
        documents(save(content, "a.csv"))


def test_a_pdf_s_scanned_pages_are_named(save):
    typed = [(50, 700, 10, "Owls hunt at night, and sleep by day.")]
    stamped = [PICTURE.join(("q ", " Q")), (50, 20, 8, "Scanned by the library of Seaton")]
    [document] = documents(save(pdf([typed, [PICTURE], stamped, []])))
    assert document.blocks[0] == typed[0][3]
    assert document.unread.startswith("pages 2, 3 are pictures")
    assert not documents(save(pdf([typed, []])))[0].unread


def test_only_drawings_have_tags_that_close_themselves(save):
    for tag in "<div/>", "<path/>":
        with pytest.raises(InputError, match="nest deeper"):
            blocks(save("<p>" + tag * 6000))
    page = "<p>Owls hunt.</p><svg>" + '<path d="M0 0"/>' * 6000 + "</svg>" + "<br/>" * 6000
    assert blocks(save(page)) == ["Owls hunt."]


OWLS = "Owls hunt at night."
TIMES = "00:00:01,000 --> 00:00:02,000"
TOKYO = 'Tokyo (東京) was renamed in 1868, and it has held the "Olympic" games in 2 large stadiums.'
CLAUSES = ["本稿では,新しい手法を提案する", "実験の結果,精度が向上した", "今後は,他にも適用したい"]
STUDY = ["本を読む。", "底本：文庫を用いた。", "本文が続く。"]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", textwrap.fill(TOKYO, 12), [TOKYO]),
        ("a.txt", textwrap.fill(TOKYO, 30).replace("\n", "\r\r\n"), [TOKYO]),
        ("a.txt", "\n".join(CLAUSES), CLAUSES),
        ("a.txt", "\n\n".join(STUDY), STUDY),
        ("a.txt", "A file opens with %PDF-1.4 and more.", ["A file opens with %PDF-1.4 and more."]),
        ("a.pdf", b"\xef\xbb\xbf" + pdf([[(50, 700, 10, OWLS)]]), [OWLS]),
        ("a.srt", f"1\n{TIMES}\nOwls hunt\n2\n{TIMES}\nat night.\n", [OWLS]),
        ("a.srt", f"{TIMES.replace(' ', '')}\n{OWLS}\n", [OWLS]),
        ("a.csv", f"id|text\n1|{OWLS}\n2|Yes, they do.\n", [OWLS, "Yes, they do."]),
        ("a.csv", delimited([["Q1"], ["What did you see?"], ['{"ImportId":"Q"}'], [OWLS]]), [OWLS]),
        ("a.xlsx", workbook(About=[["Notes"], ["Made by us."]], Data=table([OWLS])), [OWLS]),
        (
            "a.html",
            "<ul><li><a href=/>Home</a></ul><ul><li>owls<li>bats</ul>",
            ["- owls", "- bats"],
        ),
        ("a.html", "<p>We saw:</p><ul><li><a href=/>owls</a></ul>", ["We saw:", "- owls"]),
    ],
    ids=range(13),
)
def test_no_text_is_lost_and_none_added(save, name, content, expected):
    assert blocks(save(content, name)) == expected


def test_a_sheet_of_notes_is_named(save):
    path = save(workbook(Data=table([OWLS]), About=[["Notes"], ["Made by us."]]))
    assert "About is taken for notes" in next(read_records(path)).remark
    assert blocks(path, text_field=["answer", "Notes"]) == [OWLS, "Made by us."]


def test_a_placeholder_is_no_address(save):
    rows = [["url", "text"], *([url, OWLS] for url in ("N/A", "-", "n.a.", "example.org/a"))]
    found = documents(save(delimited(rows), "a.csv"))
    assert [each.address for each in found] == [None, None, None, "example.org/a"]
