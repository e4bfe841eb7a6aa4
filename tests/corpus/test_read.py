"""Files as they are saved, bad input, limits, and putting blocks and files together."""

import gzip
import io
import subprocess
import sys
import unicodedata
import zipfile
from random import Random

import pytest

from colloc_fast.common.errors import CollocError, InputError, LimitError
from colloc_fast.corpus import Corpus, concatenate, corpus_from_docs, read_corpus
from tests.corpus import samples
from tests.corpus.samples import contents, documents, row, sentences, tokens, trees

RAIN = row(1, "Rain", 2) + row(2, "fell", 0) + "\n"
UNITS = [
    tokens("表/名詞 を/助詞 めぐっ/動詞/めぐる て/助詞"),
    tokens("ポイント/名詞 が/助詞"),
    tokens("挙げ/動詞/挙げる られる/助動詞 。/補助記号"),
]
TREE = "(挙げられる(をめぐって(表))(が(ポイント)))"
CLEAN = {
    "conllu": samples.as_conllu(UNITS, [2, 2, -1]),
    "commented": "# sent_id = 1\n" + samples.as_conllu(UNITS, [2, 2, -1]),
    "cabocha": samples.as_cabocha(UNITS, [2, 2, -1]),
    "knp": samples.as_knp(UNITS, [2, 2, -1]),
    "trees": TREE + "\n",
}
SAVED = {
    "bom": lambda text: (("\ufeff" + text) * 2).encode(),
    "crlf": lambda text: (text * 2).replace("\n", "\r\n").encode(),
    "cr": lambda text: (text * 2).replace("\n", "\r").encode(),
    "no last newline": lambda text: (text * 2).rstrip().encode(),
    "joined": lambda text: ((text.rstrip() + "\n") * 2).encode(),
    "joined in a line": lambda text: (text.rstrip() * 2).encode(),
    "joined with bom": lambda text: (("\ufeff" + text.rstrip()) * 2).encode(),
    "trailing blanks": lambda text: (text * 2).replace("\n", " \t\n").encode(),
    "nfd": lambda text: unicodedata.normalize("NFD", text * 2).encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16") * 2,
    "euc-jp": lambda text: (text * 2).encode("euc_jp"),
    "cp932": lambda text: gzip.compress((text * 2).encode("cp932")),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("format", CLEAN)
def test_files_as_saved(format, saved, read):
    corpus = read(SAVED[saved](CLEAN[format]), strict=True, keep_text=True)
    assert trees(corpus) == [TREE] * 2
    if format != "trees":
        assert contents(corpus) == contents(read(CLEAN[format] * 2, keep_text=True))


@pytest.mark.parametrize(
    ("format", "old", "new", "line", "cause"),
    [
        ("conllu", "\t0\t", "\t1\t", 1, "cycle"),
        ("conllu", "\t0\t", "\t99\t", 1, "outside the sentence"),
        ("conllu", "\t0\t", "\t-1\t", 7, "HEAD is not a number"),
        ("conllu", "\t0\t", "\t99999999999999999999\t", 7, "HEAD is not a number"),
        ("conllu", "\n3\t", "\n4\t", 3, "do not count up"),
        ("conllu", "\tが\tが", "\tが", 6, "ten tab-separated"),
        ("conllu", "\tが\tが", "\t\tが", 6, "FORM is empty"),
        ("conllu", "\n3\t", "\nx\t", 3, "word's ID"),
        ("conllu", "BunsetuBILabel=I", "", 2, "no BunsetuBILabel"),
        ("conllu", "表", "\udcff", 1, "encoding"),
        ("cabocha", "* 1 2D", "* 1 1D", 1, "cycle"),
        ("cabocha", "* 1 2D", "* 1 3D", 1, "outside the sentence"),
        ("cabocha", "* 1 2D", "* 5 2D", 6, "do not count up"),
        ("cabocha", "が\t", "が ", 8, "not a CaboCha token"),
        ("cabocha", "* 0 2D 0/1 -0.5\n", "", 1, "before any bunsetsu"),
        ("cabocha", "EOS\n", "", 13, "no EOS"),
        ("knp", "EOS\n", "", 17, "no EOS"),
        ("knp", "助詞 1", "助詞", 5, "not a KNP morpheme"),
        ("trees", "表)", "表", 1, "do not match"),
        ("trees", "表", "", 1, "no label"),
        ("trees", "表", "a b", 1, "holds a space"),
        ("trees", "表", "\udce8", 1, "encoding"),
    ],
)
def test_a_bad_sentence_is_skipped_and_named(format, old, new, line, cause, read):
    good = CLEAN[format]
    data = (good * 20 + good.replace(old, new) + good).encode(errors="surrogateescape")
    place = f"input:{20 * good.count(chr(10)) + line}: "
    corpus = read(data)
    assert trees(corpus) == [TREE] * 21
    assert corpus.reading.skipped == 1
    assert corpus.reading.problems[0].startswith(place)
    assert cause in corpus.reading.problems[0]
    with pytest.raises(InputError, match=place):
        read(data, strict=True)


def zipped():
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("a"), RAIN, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "no text"),
        ("# sent_id = 1\n\n", "no sentences"),
        ("EOS\nEOS\n", "no sentences"),
        (row(1, ".", 0, "PUNCT"), "anything but punctuation"),
        (Random(0).randbytes(5000), "binary"),
        (zipped()[:-9], "truncated"),
        (gzip.compress(RAIN.encode() * 9)[:-9], "truncated"),
        ("猫を---D\n  よく-D\n    見る\nEOS\n", "-f0 drawing"),
        ('<sentence>\n <chunk id="0" link="1">\n', "XML"),
        (RAIN.replace("\t_\t2", "\tfeature=a\t2").replace("\t_\t0", "\tfeature=a\t0"), "-f4"),
        ("猫\t名詞,一般,*,*,*,*,猫,ネコ,ネコ\nEOS\n", "MeCab"),
        ("# sent_id = 1\n猫を見る。\n(これは)生の文章だ。\n", "colloc parse"),
        (RAIN.replace("\t", " "), "ten tab-separated"),
        (RAIN + row(1, "a", 1) + "\n" + row(1, "a", 1), "input:4: .*2 of the file's 3 sentences"),
        (RAIN + "Some raw text.\n" * 9, "9 of its 12 lines"),
    ],
    ids=range(15),
)
def test_a_bad_file_is_refused(data, cause, read):
    with pytest.raises(InputError, match=cause) as error:
        read(data)
    assert str(error.value).startswith("input:")


def test_bad_options(read):
    with pytest.raises(CollocError, match="form, lemma or pos"):
        read(RAIN, label="tag")
    with pytest.raises(InputError, match="S-expressions have no lemma"):
        read("(a)", label="lemma")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (
            lambda: "(a)\n" + "(a" * 1_000_001 + ")" * 1_000_001,
            "input:2: more than 1,000,000 nodes",
        ),
        (lambda: "(a)\n(" + "a" * 2**24 + ")", "input:2: more than 16,777,216 bytes in a line"),
        (lambda: "* 0 -1D\n" + "a\tb,c,d,e\n" * 1_000_001, "more than 1,000,000 tokens"),
        (lambda: RAIN + ("#" * 999 + "\n") * 75_000, "without the end of a sentence"),
    ],
)
def test_limits(make, message, read):
    with pytest.raises(LimitError, match=message):
        read(make())


@pytest.mark.parametrize("tag", ["X", "PUNCT"])
def test_a_deep_chain(tag, read):
    depth = 100_000
    rows = [row(at, "a", at + 1, tag) for at in range(1, depth)]
    text = "".join([*rows, row(depth, "a", 0)])
    kept = depth if tag == "X" else 1
    assert trees(read(text)) == trees(read("(a" * kept + ")" * kept)) == ["(a" * kept + ")" * kept]
    assert read(text.replace("_\n", "BunsetuBILabel=B\n")).edge_count == depth - 1


def test_units_do_not_mix_but_formats_do(save):
    files = [save(CLEAN["knp"], "a"), save(CLEAN["cabocha"], "b"), save(RAIN, "c")]
    assert read_corpus(files[:2]).reading.formats == ("KNP", "CaboCha")
    with pytest.raises(InputError, match="a holds trees of bunsetsu, but c holds trees of words"):
        read_corpus(files)


def test_no_document_spans_two_files(save):
    files = [save(RAIN + "# newdoc id = doc1\n" + RAIN, name) for name in "ab"]
    assert documents(read_corpus(files)) == ["a", "doc1", "b", "doc1 (b)"]


def test_duplicates_are_told_by_their_text(read):
    snow = RAIN.replace("Rain", "Snow")
    corpus = read(RAIN + snow + RAIN + snow + RAIN, dedupe=True, label="pos", keep_text=True)
    assert list(corpus.strings("text")) == ["Rain fell", "Snow fell"]
    assert (corpus.node_count, corpus.reading.duplicates) == (4, 3)
    corpus = read("(a(b)(c))\n(a(b(c)))\n(a (b) (c))\n", dedupe=True, columns=[])
    assert (trees(corpus), "text" in corpus.columns) == (["(a(b)(c))", "(a(b(c)))"], False)


@pytest.mark.parametrize("dedupe", [False, True])
@pytest.mark.parametrize("spell", [samples.as_conllu, samples.as_cabocha, samples.as_knp])
def test_blocks_and_jobs_change_nothing(spell, dedupe, save):
    random = Random(5)
    pool = [samples.random_bunsetsu(random) for _ in range(80)] + [(UNITS, [1, 0, -1])] * 8
    marks = ["", "", "", "# newdoc\n", "# newdoc id = a\n", "# newdoc id = b\n\n"]
    path = save("".join(random.choice(marks) + spell(*random.choice(pool)) for _ in range(200)))
    whole = read_corpus(path, keep_text=True, dedupe=dedupe, jobs=1)
    assert whole.reading.skipped > 5
    others = [samples.read_in_blocks(path, n, keep_text=True, dedupe=dedupe) for n in (50, 3000)]
    for other in [*others, read_corpus(path, keep_text=True, dedupe=dedupe, jobs=3)]:
        assert (contents(other), other.reading) == (contents(whole), whole.reading)


def test_archives_read_side_by_side_keep_their_order(save):
    texts = {word: RAIN.replace("Rain", word) * 3 for word in ("hail", "rain", "snow")}
    plain = read_corpus([save(text, name) for name, text in texts.items()], keep_text=True)
    files = [save(gzip.compress(text.encode()), name) for name, text in texts.items()]
    assert contents(read_corpus(files, keep_text=True, jobs=2)) == contents(plain)
    save(gzip.compress(RAIN.encode())[:-4], "rain")
    with pytest.raises(InputError, match="rain: the gz archive is truncated"):
        read_corpus(files, jobs=2)


def test_slices_join_up_again(read):
    random = Random(6)
    text = "".join(
        f"# newdoc id = {at // 7}\n" + samples.as_conllu(*samples.random_bunsetsu(random))
        for at in range(50)
    )
    corpus = read(text, keep_text=True)
    slices = [corpus.slice(*ends) for ends in [(0, 10), (10, 10), (10, 33), (33, 999)]]
    assert sentences(slices[2]) == sentences(corpus)[10:33]
    assert contents(concatenate(slices)) == contents(corpus)
    with pytest.raises(InputError, match="cannot join"):
        concatenate([corpus, read(RAIN)])


def test_docs(require):
    from importlib.util import find_spec

    require(find_spec("spacy"), "spaCy")
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

    tags = ["名詞", "助詞-格助詞", "動詞"]
    doc = Doc(
        Vocab(), ["猫", "を", "見る"], [False] * 3, tags=tags, heads=[2, 0, 2], deps=["x"] * 3
    )
    assert trees(corpus_from_docs(doc)) == ["(見る(猫(を)))"]
    doc.user_data["bunsetu_bi_labels"] = ["B", "I", "B"]
    corpus = corpus_from_docs([doc, doc], keep_text=True)
    assert trees(corpus) == ["(見る(を(猫)))"] * 2
    assert (documents(corpus), corpus.strings("text")[0]) == (["doc1", "doc2"], "猫を見る")


def test_content_flags_survive_a_join_that_starts_with_ones():
    flags = [[1, 1], [1, 1], [1, 0], [1, 1]]
    parts = [Corpus.from_arrays(["a", "b"], [-1, 0], [0, 2], is_content=pair) for pair in flags]
    assert concatenate(parts[:2]).is_content.tolist() == [1] * 4
    assert concatenate(parts).is_content.tolist() == [1, 1, 1, 1, 1, 0, 1, 1]


def test_trees_are_read_without_importing_numpy(save):
    files = [save(text, f"{at}") for at, text in enumerate(["(a(b))\n", "(c)\n"])]
    code = "import sys, colloc_fast; colloc_fast.read_corpus(sys.argv[1:])"
    code += "; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code, *files], check=True)
