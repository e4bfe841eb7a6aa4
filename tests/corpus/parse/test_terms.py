import pytest

from colloc_fast.common.errors import CollocError
from colloc_fast.corpus.parse.models import find_model, parse_batch
from colloc_fast.corpus.parse.run import parse_text
from colloc_fast.corpus.parse.terms import Terms, read_terms

TERMS = "係り受け\n係り受け解析\n君の名は\n京都\nDeep Trees\nぽよら\nice cream"


def rows(model, text):
    [sentences] = parse_batch(find_model(model, TERMS), [text])
    return [line.split("\t") for line in b"".join(sentences).decode().split("\n") if "\t" in line]


def test_a_term_is_one_word(japanese_model):
    found = rows(japanese_model, "東京都で君の名はを見て、ｄｅｅｐ treesの係り受け解析を試す。")
    assert [row[1] for row in found] == [
        *("東京都", "で", "君の名は", "を", "見", "て", "、", "ｄｅｅｐ trees", "の"),
        *("係り受け解析", "を", "試す", "。"),
    ]
    assert (found[2][4], found[2][6:8]) == ("名詞-普通名詞-一般", ["5", "obj"])
    assert found[7][2] == "Deep Trees"


def test_a_term_is_one_word_in_any_language(english_model):
    found = rows(english_model, "Ice cream is a nice cream.")
    assert [row[1] for row in found] == ["Ice cream", "is", "a", "nice", "cream", "."]


@pytest.mark.parametrize(
    ("term", "tokens", "expected"),
    [
        ("ぽよら", "ぽ よ らは 来る", "ぽよら は 来る"),
        ("形態素解析", "新形態 素 解析", "新 形態素解析"),
        ("京都府", "東京都 府中市", "東京都 府中市"),
        ("東京", "東京都 の 東京", "東京都 の 東京"),
        ("山川", "山 川山 川", "山川 山川"),
        ("山山", "山 山 山", "山山 山"),
    ],
)
def test_a_term_cuts_a_token_only_if_it_fits_on_one_side(term, tokens, expected):
    text, bounds = tokens.replace(" ", ""), [(0, 0)]
    for token in tokens.split():
        bounds.append((bounds[-1][1], bounds[-1][1] + len(token)))
    pieces = Terms([term]).regroup(text, bounds[1:])
    assert " ".join(text[piece.start : piece.end] for piece in pieces) == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_a_list_reads_alike_however_it_was_saved(tmp_path, encoding):
    saved = "係り受け解析 \r\n\r\n機械\u3000学習\r\nかな漢字変換の辞書\t\r\n"
    (tmp_path / "terms.txt").write_bytes(saved.encode(encoding))
    assert read_terms(tmp_path / "terms.txt") == "係り受け解析\n機械 学習\nかな漢字変換の辞書"


@pytest.mark.parametrize(
    "saved",
    ['"深層学習"\r\n"1,2-ジオール"\r\n', "id;Term\n1;深層学習\n2;1,2-ジオール\n"],
)
def test_a_spreadsheet_gives_its_column_of_terms(tmp_path, saved):
    (tmp_path / "terms.csv").write_text(saved, "utf-8-sig")
    assert read_terms(tmp_path / "terms.csv") == "深層学習\n1,2-ジオール"


def test_a_table_is_refused_and_the_list_is_never_replaced(tmp_path):
    (text := tmp_path / "a.txt").write_text("雨が降る。", "utf-8")
    (terms := tmp_path / "terms.conllu").write_text("雨\n雪\t名詞\n", "utf-8")
    with pytest.raises(CollocError, match=r"terms.conllu:2: put one term on each line"):
        parse_text(text, tmp_path / "out.conllu", terms=terms)
    with pytest.raises(CollocError, match="also an input"):
        parse_text(text, terms, terms=terms)
    terms.write_text("\n")
    with pytest.raises(CollocError, match="no terms"):
        read_terms(terms)
