"""Documents' fields, and the options that use them."""

import shutil
from pathlib import Path

import pytest
import xlsxwriter

from colloc_fast import CollocError, read_corpus
from tests.cli.running import EXAMPLE, colloc, rows_of
from tests.corpus.samples import documents, read_in_blocks, row

RAIN = row(1, "Rain", 2) + row(2, "fell", 0) + "\n"
TEXT = (
    f"# newdoc id = a\n# meta::author = Ann Lee\n# meta::date = 1950-04\n# sent_id = 1\n{RAIN}"
    f"# newdoc id = b\n# author = Bo\n# date = 999\n# sent_id = 2\n# speaker = x\n{RAIN}"
    f"# sent_id = 3\n# meta::genre = a = b\n{RAIN}"
    f"# newdoc id = c\n{RAIN}"
)


@pytest.fixture
def corpus(save):
    Path("novels").mkdir()
    return read_corpus(save(TEXT, "novels/old.conllu"))


def test_fields_come_from_comments_the_file_and_the_folder(corpus):
    place = {"file": "old.conllu", "folder": "novels"}
    expected = [
        place | {"author": "Ann Lee", "date": "1950-04"},
        place | {"author": "Bo", "date": "999", "genre": "a = b"},
        place,
    ]
    for read in (corpus, read_in_blocks("novels/old.conllu", 30)):
        assert list(map(read.metadata, range(3))) == expected
    assert corpus.field_names() == ["document", "file", "folder", "author", "date", "genre"]


@pytest.mark.parametrize(
    ("conditions", "chosen"),
    [
        (["author=Ann Lee"], "a"),
        (["author = Bo", "author=Ann Lee"], "abb"),
        (["author!=Bo"], "ac"),
        (["author!=Ann\u3000Lee"], "bbc"),
        (["author="], "c"),
        (["date>1000"], "a"),
        (["date<=1950"], "abb"),
        (["date>=1950-03", "date<1950-05"], "a"),
        (["genre=a = b"], "bb"),
        (["folder=novels", "document!=a"], "bbc"),
    ],
)
def test_where(corpus, conditions, chosen):
    kept, rest = corpus.split(*conditions)
    assert "".join(documents(kept)) == chosen
    assert sorted(documents(kept) + documents(rest)) == documents(corpus)


@pytest.mark.parametrize(
    ("conditions", "cause"),
    [
        (["author"], "where takes FIELD=VALUE"),
        (["writer=Bo"], "no document has the field 'writer'; there are: document, file"),
        (["author=bo"], "the values of author are: Ann Lee, Bo"),
        (["author=Bo", "date>1000"], "no document has all of"),
        (["author<C"], "only numbers and dates have an order, not 'C'"),
        (["date<1950-04-15"], "'1950-04' lies on both sides"),
    ],
)
def test_a_condition_that_chooses_nothing_is_explained(corpus, conditions, cause):
    with pytest.raises(CollocError, match=cause):
        corpus.where(*conditions)


@pytest.mark.parametrize(
    ("values", "condition"),
    [
        (["1950/10/1", "1950/9/30"], "x>1950-09"),
        (["1950-04-30 12:00:00", "1950-05-01"], "x<=1950-04"),
        (["1950年10月", "１９５０年９月"], "x>=1950-10"),
        (["1950.10.01", "unknown"], "x<1951"),
        (["1,200 words", "999"], "x>1000"),
        (["1.2E+03", "999.5"], "x>1000"),
        (["-300", "14"], "x<0"),
        (["1200", "5"], "x>1,000"),
        (["1.5万", "9000"], "x>10,000"),
        (["30-39", "20-29"], "x>=30"),
        (["60代以上", "20代"], "x>50"),
        (["1949-01-02", "1951-12-05"], "x<April 1950"),
        (["13 May 1960", "Jan 2, 1960"], "x>1960-04"),
        (["19511205", "19490102"], "x>=1951"),
        (["令和10年1月1日", "昭和64年1月5日"], "x>=令和2年"),
        (["R1.5.1", "平成三十一年四月一日"], "x>=令和元年"),
        (["2019/4/1", "2018/12/1"], "x>=2019年"),
        (["2020-01-02 1:30 PM", "2020-01-02T09:00:00Z"], "x>2020-01-02 12:00"),
        (["甲野\u3000一郎", "乙川"], "x=甲野\u3000一郎"),
    ],
)
def test_numbers_and_dates_as_spreadsheets_write_them(corpus, save, values, condition):
    table = save("Document\tX\na\t{}\nb\t{}\n".format(*values), "table.tsv")
    assert documents(corpus.with_metadata(table).where(condition)) == ["a"]


@pytest.mark.parametrize("value", ["3,5", "1.200,5", "1 200", "13/05/1960", "1960-02-30", "$4"])
def test_a_value_that_could_be_misread_is_refused(corpus, save, value):
    corpus = corpus.with_metadata(save(f"document\tx\na\t2000\nb\t{value}\n", "table.tsv"))
    for condition in "x>4", "x>1950-04", "x>01/04/1950":
        with pytest.raises(CollocError, match="in order; write numbers as"):
            corpus.where(condition)
    assert documents(corpus.where(f"x={value}")) == ["b", "b"]


def test_a_table_overrules_a_field_in_another_case(corpus, save):
    corpus = corpus.with_metadata(save("document,Author\nb,Cy\n", "table.csv"))
    assert corpus.field("author").values.tolist() == ["Ann Lee", "Cy", ""]


@pytest.mark.parametrize("path", ["{}/1.conllu", "{}/1", "C:\\texts\\{}\\1.conllu"])
def test_a_table_tells_files_of_one_name_by_their_folders(save, path):
    for folder in "xy":
        Path(folder).mkdir()
        save(f"# newdoc id = in-{folder}\n{RAIN}", f"{folder}/1.conllu")
    table = save(f"file,genre\n{path.format('x')},news\n{path.format('y')},verse\n", "table.csv")
    corpus = read_corpus(["x", "y"]).with_metadata(table)
    assert documents(corpus.where("genre=verse")) == ["in-y"]


def test_a_table_joins_on_the_documents_own_ids(save):
    text = "".join(f"# newdoc id = a.csv:{n + 1}\n# meta::id = 0{n}\n{RAIN}" for n in (1, 2))
    corpus = read_corpus(save(text)).with_metadata(save("age,ID\nold,02\nyoung,01\n", "t.csv"))
    assert documents(corpus.where("age=old")) == ["a.csv:3"]


def test_a_row_names_one_document_and_what_is_left_over_is_told(save, capsys):
    names = "1", "1.1", "1.2", "1.txt", "2.txt"
    corpus = read_corpus(save("".join(f"# newdoc id = {name}\n{RAIN}" for name in names)))
    corpus = corpus.with_metadata(save("document,genre\n1,news\n2,news\n3,news\n", "t.csv"))
    assert documents(corpus.where("genre=news")) == ["1", "2.txt"]
    told = capsys.readouterr().err
    assert "1 row names no document or file: '3' (row 4)" in told
    assert "3 documents have no row: 1.1, 1.2, 1.txt" in told


def test_rows_that_disagree_are_refused(corpus, save):
    with pytest.raises(CollocError, match=r"csv:3: b has the genre 'verse' here, but 'news' in"):
        corpus.with_metadata(save("document,genre\nb,news\nb,verse\n", "t.csv"))


def test_a_table_of_classes_needs_words(corpus, save):
    with pytest.raises(CollocError, match="no words"):
        corpus.relabelled(classes=save("word,class\n", "classes.csv"))


def test_a_table_names_documents_or_files(corpus, save):
    with xlsxwriter.Workbook("table.xlsx") as book:
        sheet = book.add_worksheet()
        for at, cells in enumerate([["name", "date"], ["old", 1900], ["b", 1800]]):
            sheet.write_row(at, 0, cells)
    for table in (
        "table.xlsx",
        save('"date"\t"document"\n1800\t"b"\n1900\t"old.conllu"\n', "table.tsv"),
        save("Books\r\n名前,date\r\nold,1900\r\nb,1800\r\nc,\r\n".encode("utf-16"), "table.csv"),
    ):
        ids, values = corpus.with_metadata(table).field("date")
        assert values.take(ids).tolist() == ["1900", "1800", "1900"]
    with pytest.raises(CollocError, match=r"'name' names no document or file; .* a, b, c"):
        corpus.with_metadata(save("name,date\nz,1\n", "other"))


def test_duplicates_are_sought_among_the_chosen(corpus):
    run = colloc("trees", "novels", "--where", "author=Bo", "--dedupe")
    assert run.stdout == "(fell(rain))\n"
    assert "1 duplicate dropped" in run.stderr


def test_an_index_keeps_what_the_options_made(corpus, save):
    options = ["--metadata", save("id,era\nb,old\n", "t.csv"), "--where", "era=old"]
    colloc(
        "index", "novels", *options, "--classes", save("rain\tsnow\n", "c.tsv"), "-o", "b.colloc"
    )
    assert colloc("trees", "b.colloc", "--where", "era=old").stdout == "(fell(snow))\n" * 2
    assert b"Ann Lee" not in Path("b.colloc").read_bytes()
    assert "t.csv" in colloc("mine", "novels", *options, "-o", "t.csv", status=1).stderr


@pytest.mark.parametrize("command", ["index novels -o a.colloc", "find rain novels -o a.csv"])
def test_fields_that_go_into_an_output_are_named(corpus, command):
    assert "also holds these fields: author, date, genre." in colloc(*command.split()).stderr


def test_open_numbers_make_one_row(tmp_path):
    shutil.copy(EXAMPLE, tmp_path)
    found = rows_of(colloc("patterns", tmp_path, "--open", "NUM", "--min-count", "3").stdout)
    assert "(に(表⟨NUM⟩))" in [row["pattern"] for row in found]
    assert not any(character.isdigit() for row in found for character in row["pattern"])
    found = rows_of(
        colloc("mine", tmp_path, "--open", "NUM", "--select", "core", "--min-count", "3").stdout
    )
    assert "結果を表⟨NUM⟩に示す" in [row["text"] for row in found]


def test_a_missing_workbook_is_named():
    assert "lost.xlsx" in colloc("trees", EXAMPLE, "--metadata", "lost.xlsx", status=1).stderr
