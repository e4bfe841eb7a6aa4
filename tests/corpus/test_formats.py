"""What real tools write, one trap at a time."""

import pytest

from colloc_fast.common.errors import InputError
from tests.corpus.samples import (
    as_cabocha,
    as_conllu,
    as_knp,
    documents,
    row,
    sentences,
    tokens,
    trees,
)

RAIN = row(1, "Rain", 2) + row(2, "fell", 0) + "\n"
WO = "を\t助詞,格助詞,一般,*,*,*,を,ヲ,ヲ\n"
KNP_WO = "を を を 助詞 9 格助詞 1 * 0 * 0 NIL\n"


def knp(word, header="# S-ID:1"):
    return f"{header}\n* -1D\n+ -1D\n{word} 名詞 6 普通名詞 1 * 0 * 0\n{KNP_WO}EOS\n"


def marked(corpus):
    """The first sentence's text, and the part of it that each node covers."""
    text = corpus.strings("text")[0].encode()
    spans = zip(corpus.numbers("span_start"), corpus.numbers("span_end"), strict=True)
    return text.decode(), [text[start:end].decode() for start, end in spans]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (row("0.1", "x", "_") + row(1, "a", 0) + row("1.1", "x", "_") + row(2, "b", 1), ["(a(b))"]),
        (row("1-2", "zum", "_") + row(1, "zu", 2) + row(2, "dem", 0), ["(dem(zu))"]),
        (row(1, "a", 0, misc="N=1")[:-1] + row(1, "b", 0, misc="N=1\t"), ["(a)", "(b)"]),
        (row(1, "#", 0) + row(2, "*", 1) + row(3, "_", 1), [r"(#(\*)(_))"]),
        (row(1, "New York", 0) + row(2, " ", 1, lemma=" "), [r"(new\ york(\ ))"]),
        (row(1, "a", 0) + row(2, "\t", 1, lemma="\t", misc="Reading=\t"), [r"(a(\t))"]),
        (row(1, "a", 0) + row(2, "b", "_") + row(3, "c", 0), ["(a)", "(b)", "(c)"]),
        (row(1, "a", 2) + row(2, "-", 0, "PUNCT") + row(3, "b", 2), ["(a)", "(b)"]),
        (row(1, "a", 0) + row(2, "-", 1, "PUNCT") + row(3, "b", 2), ["(a(b))"]),
        ("\n\n# echoed\n\n" + row(1, "a", 0) + "# inside\n" + row(2, "b", 1), ["(a(b))"]),
        (
            row(1, "a", 0) + "\t\t\t\n" + row(1, "b\ufeff", 0) + row(1, "c", 0),
            ["(a)", "(b)", "(c)"],
        ),
    ],
)
def test_conllu(text, expected, read):
    assert trees(read(text, strict=True)) == expected


@pytest.mark.parametrize(
    ("bunsetsu", "form", "lemma", "pos"),
    [
        ("述べ/動詞/述べる た/助動詞 。/補助記号", "(述べた)", "(述べる)", "(動詞)"),
        (
            "検討/名詞 し/動詞-非自立可能/する て/助詞 い/動詞-非自立可能/いる た/助動詞 が/助詞",
            "(が(検討していた))",
            "(が(検討する))",
            "(助詞(動詞))",
        ),
        ("読み/動詞/読む 始め/動詞-非自立可能/始める", "(読み始め)", "(読み始める)", "(動詞)"),
        ("見/動詞/見る られ/動詞-接尾/られる", "(見られ)", None, None),
        ("見/動詞/見る ない/接尾辞-形容詞性述語接尾辞", "(見ない)", "(見る)", "(動詞)"),
        ("研究/名詞 者/接尾辞 だ/判定詞", "(研究者だ)", "(研究者)", "(名詞)"),
        (
            "猫/名詞 に/助詞 つい/動詞/つく て/助詞 は/助詞 、/補助記号",
            "(については(猫))",
            "(については(猫))",
            "(助詞(名詞))",
        ),
        ("「/記号 何/名詞 か/助詞 」/記号 を/助詞", "(を(何か))", "(を(何か))", None),
        ("で/助詞 も/助詞", "(でも)", "(でも)", "(助詞)"),
        ("ad/名詞 hoc/名詞 5/名詞 %/記号", r"(ad\ hoc5%)", None, None),
    ],
)
@pytest.mark.parametrize("spell", [as_conllu, as_cabocha, as_knp])
def test_bunsetsu_labels(spell, bunsetsu, form, lemma, pos, read):
    text = spell([tokens(bunsetsu)], [-1])
    for label, expected in (("form", form), ("lemma", lemma), ("pos", pos)):
        if expected:
            assert trees(read(text, label=label)) == [expected]


def test_particles_by_upos_where_there_is_no_xpos(read):
    text = row(1, "猫", 0, "NOUN", misc="BunsetuBILabel=B")
    text += row(2, "が", 1, "ADP", misc="BunsetuBILabel=I")
    corpus = read(text, keep_text=True)
    assert sentences(corpus) == [[("猫", 1, 1), ("が", -1, 0)]]
    assert marked(corpus) == ("猫が", ["猫", "が"])


@pytest.mark.parametrize(
    ("token", "lemma"),
    [
        ("見\t動詞,自立,*,*,一段,連用形,見る,ミ,ミ", "見る"),
        ("見\t動詞,自立,*,*,一段,連用形,見る,ミ,ミ\tO", "見る"),
        ("見られ\t動詞,自立,*,*,一段,連用形,見られる,ミ,ミ,追加", "見られる"),
        ("ホゲ\t名詞,一般,*,*,*,*,*", "ホゲ"),
        ("見\t動詞,*,母音動詞,基本連用形,見る,み,代表表記:見る/みる 補文ト\tB@0.9", "見る"),
        ("し\t動詞,一般,*,*,サ行,連用形,スル,為る,し,シ,する,スル,和,*,*,*,*", "する"),
        ('し\t動詞,一般,*,*,,,スル,"為,る",し,シ,する' + ',"1,2"' * 18 + "\t\t\tB", "する"),
        ("ホゲ\t名詞,普通名詞,一般,*,*,*", "ホゲ"),
        ("1,000\t名詞,数詞,*,*,*,*,1,000,セン,*\tO", "1,000"),
    ],
)
def test_cabocha_dictionaries(token, lemma, read):
    assert trees(read(f"* 0 -1D\n{token}\n{WO}EOS\n", label="lemma")) == [f"(を({lemma}))"]


@pytest.mark.parametrize(
    "text",
    [
        "EOS\nEOS\n* 0 1D 0/9 -1.5\n{a}* 1 -1D 0/0 0.0\n{b}EOS\n\n# echoed\tline\nEOS\n",
        "# S-ID: 1; J.DepP\n* 0 1D@0.9\n{a}* 1 -1D@0.0\n{b}EOS\n# S-ID: 2; J.DepP\nEOS\n",
        "* 0 1D 0D@0.5\n{a}* 1 -1D -1D@0.5\n{b}EOS",
        '#! DOC\t0\n* 0 1FX 0/0 0\n{a}* 1 -1Z 0/0 0\n{b}#! SEGMENT_S x 0 1 "a,b"\nEOS\n',
        "猫を-D\n  見る\nEOS\n* 0 1D 0/1 0.0\n{a}* 1 -1D 0/0 0.0\n{b}EOS\n",
        "* 0 1D\n{a}* 1 -1D\n{b}\t\t空白,*,*,*,*,*,\t,\t,*\tO\n \t空白,*,*,*,*,*, , ,*\nEOS\n",
    ],
)
def test_cabocha_dialects(text, read):
    text = text.format(a="猫\t名詞,一般,*,*,*,*,*\n" + WO, b="見る\t動詞,自立,*,*,*,*,*\n")
    assert trees(read(text, strict=True)) == ["(見る(を(猫)))"]


@pytest.mark.parametrize(
    ("word", "label"),
    [
        *((f"{mark} {mark} {mark}", mark) for mark in ("+", "#", "@", "EOS", "12")),
        ("* * *", r"\*"),
        ("猫 ねこ *", "猫"),
        *((f"a{gap}b a{gap}b a{gap}b", r"a\ b") for gap in (" ", "\\ ", "\\␣")),
        ("a\\ b えー a\\ b", r"a\ b"),
        *((f"{gap} {gap} {gap}", None) for gap in (" ", "\\ ", "\\␣", "\u00a0", ";", ";;")),
    ],
)
@pytest.mark.parametrize("kind", ["form", "lemma"])
def test_knp_morphemes(word, label, kind, read):
    assert trees(read(knp(word), label=kind, strict=True)) == [
        f"(を({label}))" if label else "(を)"
    ]


def test_knp_diagnostics(read):
    good = knp("猫 ねこ 猫")
    corpus = read(
        knp("猫 ねこ 猫", "# S-ID:1 ERROR:slow\n;; a note").replace("EOS", "EOS ERROR")
        + "EOD\nstray\n# S-ID:2 ERROR:failed\nEOS\n"
        + good.replace("-1D", "0 -1A").replace("EOS", "@ " + KNP_WO + "EOS")
    )
    assert trees(corpus) == ["(を(猫))"] * 2
    assert corpus.reading.stray_lines == 1
    assert corpus.reading.problems == (
        "input:9: a line that is no part of KNP",
        "input:11: the parser reports an ERROR, and gives no tree (sentence 2)",
    )


def test_stray_lines_hide_no_sentences(read):
    good = knp("猫 ねこ 猫")
    with pytest.raises(InputError, match=r"input:\d+: the file changes from KNP to CoNLL-U"):
        read(good * 50 + "1\tcats\t_\t_\t_\t_\t0\t_\t_\t_\n\n")


def test_s_expressions(read):
    corpus = read("# a comment\n( A (b\\ c) (\\(\\t\\\\) )\n\n(\\*)(d)\n", keep_text=True)
    assert sentences(corpus) == [
        [("A", -1, 1), ("b c", 0, 1), ("(\t\\", 0, 1)],
        [("*", -1, 1), ("d", -1, 1)],
    ]
    assert corpus.unit == "nodes"
    assert list(corpus.strings("text")) == ["A b c (\t\\", "* d"]


def test_text_is_as_written(read):
    text = "# sent_id = s 1\n" + row(1, "Geh", 0) + row("2-3", "zum", "_") + row(2, "zu", 4)
    text += row(3, "dem", 4) + row(4, "Cafe\u0301", 1, misc="A|SpaceAfter=No")
    corpus = read(text + row(5, "!", 1, "PUNCT"), keep_text=True)
    assert marked(corpus) == ("Geh zum Café!", ["Geh", "zum", "zum", "Café"])
    assert list(corpus.strings("sentence_id")) == ["s 1"]
    assert "text" not in read(text, columns=[]).columns
    units = [tokens("「/記号 ad/名詞 hoc/名詞 」/記号 と/助詞"), tokens("言う/動詞 。/記号")]
    corpus = read(as_knp(units, [1, -1]), keep_text=True)
    assert marked(corpus) == ("「ad hoc」と言う。", ["ad hoc", "と", "言う"])


def test_documents_in_conllu(read):
    marks = ["", "# newdoc id = a\n", "", "# newdoc\n\n", "# newdoc\n", "# newdoc id = a\n"]
    corpus = read("".join(mark + RAIN for mark in marks))
    assert documents(corpus) == ["input", "a", "a", "input#1", "input#2", "a"]


def test_documents_in_knp_and_cabocha(read):
    ids = ["7", "950101003-001", "wiki00000001-00-01", "w201106-0000000002-1-01", "2022-5-0"]
    corpus = read("".join(knp("猫 ねこ 猫", f"# S-ID:{id} KNP:5-0") for id in ids), keep_text=True)
    assert documents(corpus) == ["input", "950101003", "wiki00000001", ids[3][:18], "2022-5"]
    assert list(corpus.strings("sentence_id")) == ids
    body = f"* 0 -1D\n{WO}EOS\n"
    corpus = read(f"#! DOC\t0\n{body}#! DOC\t1\n#! DOCATTR\t<a># newdoc id = x</a>\n{body}{body}")
    assert documents(corpus) == ["input#1", "x", "x"]
