"""A document gives the words that its reader sees."""

import zipfile

import pytest

from colloc_fast.documents.html import page_text
from colloc_fast.files.archives import archived_files
from tests.documents.files import blocks, documents, pdf, word_package, zipped

RULE = "-" * 30
LEGEND = f"\n\n{RULE}\n【テキスト中に現れる記号について】\n{RULE}\n"
CUE = "\n\n00:01.000 --> 00:02.000\n"


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "a.txt",
            f"題{LEGEND}ところ／″＼でちょろ／＼、時／″＼",
            "ところどころでちょろちょろ、時〴〵",
        ),
        (
            "a.txt",
            f"題{LEGEND}山［＃割り注］北［＃改行］南［＃割り注終わり］へ。",
            "山（北 南）へ。",
        ),
        (
            "a.html",
            '<div class="main_text">草を<img src="a.png" alt="※(「てへん＋劣」、第3水準1-84-77)" />'
            'る<span class="notes">［＃「る」に傍点］</span>。</div>',
            "草を挘る。",
        ),
        (
            "a.html",
            "<p>山田 太郎と<a>東京</a> <a>大阪</a>へ\n行く。",
            "山田 太郎と東京 大阪へ行く。",
        ),
        ("a.html", "<p>Owls <i>\ue900</i>hunt.", "Owls hunt."),
        ("a.md", "---\na: b\n...\nOwls <script>x</script>hunt.\n\n---\n\nSo.", "Owls hunt.|So."),
        (
            "a.txt",
            "Free to copy.\n\n*** START OF THE PROJECT GUTENBERG EBOOK OWLS ***\n\nOwls hunt.\n\n"
            "*** END OF THE PROJECT GUTENBERG EBOOK OWLS ***\n\nTerms.",
            "Owls hunt.",
        ),
        (
            "a.txt",
            "○議長（山川　一君）　会議を開きます。\n○山川委員　はい。\n○場所　議場\n○は丸です。",
            "会議を開きます。|はい。|- 場所 議場|- は丸です。",
        ),
        ("a.vtt", f"WEBVTT{CUE}Ann Lee: We saw{CUE}Ann Lee: owls.{CUE}Bo: So", "We saw owls.|So"),
        ("a.vtt", f"WEBVTT{CUE}<v Ann>It is. We{CUE}<v Bo>No.{CUE}No.", "It is. We|No.|No."),
        (
            "a.vtt",
            f"WEBVTT{CUE}Look: an owl (a bird) flew. (Laughs)",
            "Look: an owl (a bird) flew.",
        ),
        (
            "a.txt",
            "◆５番（乙川花子君）　伺います。\n◎市長（甲野一君）　はい。",
            "伺います。|はい。",
        ),
        ("a.md", '+++\ntitle = "x"\n+++\n\nOwls hunt.', "Owls hunt."),
        (
            "a.xml",
            "<TEI><text><app><rdg>Owls</rdg><rdg>Bats</rdg></app> "
            "<choice><seg>hunt</seg><seg>hint</seg></choice>.</text></TEI>",
            "Owls hunt.",
        ),
    ],
    ids=range(14),
)
def test_text(save, name, content, expected):
    assert blocks(save(content, name)) == expected.split("|")


def test_aozora_with_spaces_at_line_ends(save):
    assert blocks(save(f"題{LEGEND}本文。".replace("\n", " \n"))) == ["本文。"]


def test_the_author_is_no_editor_or_translator(save):
    [work] = documents(save(f"題\n原題\n作者\n甲訳\n乙訳\n丙編{LEGEND}本文。"))
    assert work.metadata == {
        "title": "題",
        "author": "作者",
        "translator": "甲、乙",
        "editor": "丙",
    }


def test_a_label_means_what_it_does_in_a_browser():
    assert (
        page_text("<p>똠방각하는 소설이다.".encode("cp949"), "euc-kr")[0] == "똠방각하는 소설이다."
    )


def test_word_s_other_parts_are_read_or_named(save):
    def paragraph(text, more=""):
        return f"<w:p><w:r>{more}<w:t>{text}</w:t></w:r></w:p>"

    box = f"<w:pict><w:txbxContent>{paragraph('In a box.')}</w:txbxContent></w:pict>"
    body = paragraph("m long.", box + '<w:t>5 </w:t><w:sym w:font="Symbol" w:char="F06D"/>')
    body += paragraph("Hidden.", '<w:rPr><w:rStyle w:val="h"/></w:rPr>')
    body += '<w:altChunk r:id="a.html"/><w:altChunk r:id="b.rtf"/>'
    parts = {
        "a.html": "<p>Owls hunt.",
        "b.rtf": r"{\rtf1 Lost.}",
        "footnotes.xml": f"<w:footnotes SPACES>{paragraph('A note.')}</w:footnotes>",
        "styles.xml": '<w:styles SPACES><w:style w:styleId="h"><w:rPr><w:vanish/></w:rPr></w:style>'
        "</w:styles>",
    }
    [document] = documents(save(word_package(body, parts=parts), "a.docm"))
    assert document.blocks == ["5 μm long.", "In a box.", "Owls hunt.", "A note."]
    assert "b.rtf is not read" in document.unread


def test_a_pdf_s_body_is_whole_beside_much_small_print(save):
    body = ["干潟には多くの鳥が集まり、潮が引", "くと一斉に餌を探し始め、夕方にな", "ると帰る。"]
    note = "の数は毎朝同じ場所から双眼鏡で数えたものであり、雨の日と風の強い日は除"
    notes = [*(bird + note for bird in "鴨鷺鴫雁鶴鵜"), "いた。"]
    page = [(50, 700 - 19 * row, 10.5, line) for row, line in enumerate(body)]
    page += [(50, 500 - 9 * row, 7, line) for row, line in enumerate(notes)]
    assert blocks(save(pdf([page]))) == ["".join(body), "".join(notes)]


@pytest.mark.parametrize(
    ("names", "codec"),
    [(["Größe.txt", "café.txt"], "cp850"), (["Отчет.txt"], "cp866"), (["報告.txt"], "cp932")],
)
def test_a_zip_s_names_in_a_code_page(save, names, codec):
    stand_ins = {str(n) * len(name.encode(codec)): name for n, name in enumerate(names)}
    content = zipped(dict.fromkeys(stand_ins, "a"))
    for stand_in, name in stand_ins.items():
        content = content.replace(stand_in.encode(), name.encode(codec))
    assert archived_files(str(save(content))) == names


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_members_of_one_name_are_all_kept(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for extra in (b"up\x0c\0\1abcd" + "猫.txt".encode(), b"", b""):
            entry = zipfile.ZipInfo("?.txt")
            entry.extra = extra
            archive.writestr(entry, "a")
    assert archived_files(str(tmp_path / "a.zip")) == ["? (2).txt", "?.txt", "猫.txt"]


def run(text, look=""):
    return f"<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>"


def field(*steps):
    marks = [f'<w:fldChar w:fldCharType="{step}"/>' for step in ("begin", "separate", "end")]
    instruction, result = (*steps, "")[:2]
    return f"{marks[0]}{instruction}{marks[1]}{result}{marks[2]}"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (field(field("", run("F")), run("Madam")) + run(", hello."), "Madam, hello."),
        (f'<w:pPr><w:framePr w:dropCap="drop"/></w:pPr>{run("O")}</w:p><w:p>{run("wls")}', "Owls"),
        (f"<w:pPr><w:rPr><w:vanish/></w:rPr></w:pPr>{run('O')}</w:p><w:p>{run('wls')}", "Owls"),
        (
            run("Owls") + run("no", '<w:rStyle w:val="b"/>') + run("no", '<w:vanish w:val="on"/>'),
            "Owls",
        ),
        (
            f"</w:p><w:tr><w:trPr><w:del/></w:trPr><w:p>{run('No')}</w:p></w:tr><w:p>{run('So')}",
            "So",
        ),
        (r'<w:fldSimple w:instr="EQ \o\ad(\s\up 9(ねこ),猫)"/><w:sym w:char="9CE5"/>', "猫鳥"),
        (field(r"<w:instrText>eq \o(\s\up 8(株式),\s\do 3(会社))</w:instrText>"), "株式会社"),
    ],
    ids=range(7),
)
def test_word_s_constructs(save, body, expected):
    parts = {
        "styles.xml": '<w:styles SPACES><w:style w:styleId="a"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:styleId="b"><w:basedOn w:val="a"/></w:style></w:styles>',
        "diagramData.xml": f"<w:model SPACES><w:p>{run('A diagram')}</w:p></w:model>",
    }
    assert blocks(save(word_package(f"<w:p>{body}</w:p>", parts=parts))) == [expected, "A diagram"]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (
            '<section id="navigation"><h2 id="cookie">Stars</h2><p>We sail.</section>',
            "Stars|We sail.",
        ),
        (
            '<div class="modal related"><p>Owls hunt.<p>Bats fly.<p>So.</div>',
            "Owls hunt.|Bats fly.|So.",
        ),
        ('<div class="cookie"><p>We use cookies on this site.</div><p>Owls hunt.', "Owls hunt."),
        (
            "<details><summary>Why?</summary>It is.</details>",
            "Why?|It is.",
        ),
        ('<p>Owls<sup class="noprint">[<a>who?</a>]</sup> hunt.', "Owls hunt."),
        ("<p>So <math><mi>y</mi><annotation>{y}</annotation></math> is.", "So y is."),
    ],
    ids=range(6),
)
def test_a_page_s_text_is_no_furniture(markup, expected):
    assert page_text(markup.encode())[0].split("\n") == expected.split("|")


def test_srt_as_it_is_written(save):
    cues = "1\n0:00:01 --> 0:00:02\nIf a<b or\n\nc>d, go.\n\n2\n0:00:02 --> 0:00:03\nIf a<b or c>d."
    assert blocks(save(cues)) == ["If a<b or c>d, go.", "If a<b or c>d."]
