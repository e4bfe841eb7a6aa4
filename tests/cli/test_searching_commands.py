import json
import re

import pytest
from click.testing import CliRunner
from wcwidth import wcswidth

from colloc_fast import cli
from tests.cli.running import EXAMPLE, colloc, on_terminal, rows_of
from tests.search.corpora import clause, conllu
from tests.search.test_concordance import ENGLISH


def plain(shown):
    return re.sub(r"\x1b\[[0-9;]*m", "", shown)


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    path = tmp_path_factory.mktemp("index") / "papers.colloc"
    colloc("index", EXAMPLE, "-o", path)
    return path


@pytest.mark.parametrize(
    ("arguments", "columns"),
    [
        (["find", "必要がある", "--sort", "left"], "left match right document sentence"),
        (["count", "(示す(を(?)))"], "text uses documents per_million"),
        (["sketch", "示す"], "relation collocate uses log_dice text"),
        (["sketch", "挙げる", "--versus", "示す"], "relation collocate uses log_dice text"),
    ],
)
def test_an_index_gives_what_its_file_gives(index, arguments, columns):
    output = colloc(*arguments, EXAMPLE).stdout
    assert output.startswith(columns.replace(" ", "\t")) and rows_of(output)
    assert colloc(*arguments, index).stdout == output


def test_top_and_sample(index):
    lines = rows_of(colloc("find", "の", index).stdout)
    assert rows_of(colloc("find", "の", index, "--top", 3).stdout) == lines[:3]
    sample = rows_of(colloc("find", "の", index, "--sample", 5, "--seed", 1).stdout)
    assert len(sample) == 5 and sample == [line for line in lines if line in sample] != lines[:5]


def test_a_terminal_aligns_the_matches(index):
    lines = [
        line for line in on_terminal("find", "必要がある", index).splitlines() if "\x1b[1m" in line
    ]
    assert len({wcswidth(plain(line.partition("\x1b[31m")[0])) for line in lines}) == 1
    assert max(wcswidth(plain(line)) for line in lines) <= 120
    assert "～を" in on_terminal("sketch", "示す", index)
    assert "～を  示す" in on_terminal("sketch", "挙げる", "--versus", "示す", index)


def test_a_corpus_cannot_drive_the_terminal(tmp_path):
    path = tmp_path / "corpus.conllu"
    padding = ["and/CCONJ/0/root"] * 50  # or the file would be taken for binary
    path.write_text(conllu(*padding, *["see/VERB/0/root \x1b]0;x/NOUN/1/obj"] * 2))
    for command in ("find", "sketch"):
        assert "\\x1b]0;x" in on_terminal(command, "see", path)


def test_keyness_of_some_documents_against_the_rest(tmp_path):
    path = tmp_path / "corpus.conllu"
    path.write_text(ENGLISH, encoding="utf-8")
    options = ["--label", "lemma", "--select", "paper", "--min-count", "2", "--margin", "0"]
    [row] = rows_of(colloc("keyness", path, "--where", "year<2000", *options).stdout)
    assert list(row)[:6] == [
        "text",
        "uses",
        "reference_uses",
        "log_ratio",
        "log_likelihood",
        "pattern",
    ]
    assert (row["pattern"], row["uses"], row["reference_uses"]) == ("(give(up))", "2", "0")
    [row] = rows_of(colloc("keyness", path, "--against", path, "--min-docs", 1, *options).stdout)
    assert (row["reference_uses"], row["log_ratio"]) == ("2", "0.000000")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["find", "(a(b)", "missing.conllu"], "never closed\n  (a(b)\n  ^"),
        (["find", "take", "care", EXAMPLE], "in quotes"),
        (["count", "の", EXAMPLE, "--by", "author"], "author"),
        (["keyness", EXAMPLE], "--against"),
    ],
)
def test_errors(arguments, message):
    assert message in colloc(*arguments, status=1).stderr


def test_metadata_is_for_the_first_corpus(tmp_path):
    (tmp_path / "table.csv").write_text("file,genre\npapers,paper\n")
    other = tmp_path / "other.conllu"
    other.write_text(conllu(clause("本", "を", "見=見る")), encoding="utf-8")
    options = "--metadata", tmp_path / "table.csv", "--where", "genre=paper", "--min-docs", 1
    assert rows_of(colloc("keyness", EXAMPLE, "--against", other, *options).stdout)


def test_keyness_refuses_two_schemes(tmp_path):
    (tmp_path / "ud").write_text(conllu("look/VERB/0/root for/ADP/3/case it/PRON/1/obl"))
    (tmp_path / "spacy").write_text(conllu("look/VERB/0/root for/ADP/1/prep it/PRON/2/pobj"))
    for other, status in ("spacy", 1), ("ud", 0):
        run = colloc("keyness", tmp_path / "ud", "--against", tmp_path / other, status=status)
        assert ("of both in the same way" in run.stderr) == bool(status)


def test_a_sketch_names_the_other_words_that_may_be_meant(tmp_path):
    path = tmp_path / "corpus.conllu"
    path.write_text(conllu("cells/NOUN/0/root", *["cells=cell/NOUN/0/root"] * 3))
    assert "See also cells (1 use)." in colloc("sketch", "cells", path).stderr
    assert "See also" not in colloc("sketch", "cell", path).stderr
    clauses = clause("検討", "を", "見=見る"), *[clause("本", "を", "検討し=検討する")] * 2
    path.write_text(conllu(*clauses), encoding="utf-8")
    assert "See also 検討する (2 uses)." in colloc("sketch", "検討", path).stderr


def test_a_sketch_words_a_class_by_its_name(tmp_path):
    path = tmp_path / "corpus.conllu"
    path.write_text(conllu(*(f"{w}/ADJ/2/amod sky/NOUN/0/root" for w in ("gray", "grey", "grey"))))
    (tmp_path / "classes.tsv").write_text("gray\tgrey\n")
    [row] = rows_of(colloc("sketch", "sky", path, "--classes", tmp_path / "classes.tsv").stdout)
    assert (row["text"], row["uses"]) == ("grey sky", "3")


def test_a_table_of_phrases_fits_the_terminal(index):
    lines = plain(on_terminal("mine", index)).splitlines()
    assert max(wcswidth(line) for line in lines if "  (" in line) <= 120
    assert "A file or a wider window also has: log_likelihood, uses, salience." in lines


def test_a_frame_is_cited_in_its_usual_voice(index):
    assert "～が挙げられる" in [
        row["text"] for row in rows_of(colloc("sketch", "挙げる", index).stdout)
    ]


def in_process(*arguments):
    run = CliRunner().invoke(cli.colloc, list(map(str, arguments)), catch_exceptions=False)
    return run.stdout and rows_of(run.stdout)


def dated(tmp_path, *years):
    """A corpus with a document for each year's sentences, and the option that dates them."""
    corpus, table = tmp_path / "years.conllu", tmp_path / "years.csv"
    lines = (line for at, own in enumerate(years) for line in (f"# newdoc id = d{at}", *own))
    corpus.write_text(conllu(*lines), "utf-8")
    table.write_text("document,year\n" + "".join(f"d{n},{2000 + n}\n" for n in range(len(years))))
    return corpus, "--metadata", table


def test_a_tiny_p_keeps_its_digits(tmp_path):
    rising, other = clause("結果", "を", "示し=示す"), clause("例", "に", "戻っ=戻る")
    source = dated(tmp_path, *([rising] * n + [other] for n in range(1, 13)))
    arguments = "trends", *source, "--by", "year", "--words"
    in_process(*arguments, "-o", tmp_path / "rows.jsonl")
    written = json.loads((tmp_path / "rows.jsonl").read_text("utf-8").split("\n")[0])
    assert in_process(*arguments)[0]["p"] == "4.17535e-09"  # 2 / 12!
    assert written["p"] == 4.17535e-09


@pytest.mark.parametrize("option", ["--dedupe", "--dedupe-near"])
def test_keyness_by_drops_copies_as_one_run_for_each_value_does(tmp_path, option):
    shared = [clause(f"物{n}", "を", "示し=示す") for n in range(4)]
    source = dated(tmp_path, shared * 2, shared[1:], [*shared[2:], clause("例", "に", "戻っ=戻る")])
    arguments = "keyness", *source, option, "--words", "--min-count", "2"
    expected = [
        row | {"value": year}
        for year in ("2000", "2001", "2002")
        for row in in_process(*arguments, "--where", f"year={year}")
    ]
    assert in_process(*arguments, "--by", "year") == expected
    assert [row["uses"] for row in expected if row["text"] == "を"] == ["4", "3", "2"]
