"""The one reader of tables loses no row and no character, and takes no header for an answer."""

import io
import random

import pytest
import xlsxwriter

from colloc_fast import InputError, parse_text, read_corpus
from colloc_fast.documents import read_records
from colloc_fast.documents.tables import read_table
from tests.documents.files import blocks, delimited, documents, workbook, zipped

WORDS = {
    " ": ["owls", "hunt", "by", "night,", '"so"', "café", "and;", "it's", "€5", "at", "sea"],
    "": ["猫が", "魚を", "、", "「はい」と", "𠮷田さんの", "ｶﾞｽは", ",", '"', "静かに", "見て"],
}
ENDS = {" ": ("We saw {} there", "."), "": ("今日は{}歩きました", "。")}
QUESTIONS = ["text", "answer", "What did you see?", "ご意見をお聞かせください", "自由回答"]


def random_table(rng):
    """Its rows, the number of the first answer's row, and the answers."""
    space, has_stops = rng.choice(list(WORDS)), rng.random() < 0.7
    frame, stop = ENDS[space]

    def sentence():
        return frame.format(space.join(rng.choices(WORDS[space], k=6))) + stop * has_stops

    answers = [
        "\n".join(sentence() for _ in range(rng.choice([1, 1, 2])))
        for _ in range(rng.choice([3, 8, 70]))
    ]
    columns = [[rng.choice(QUESTIONS), *answers]]
    others = [
        ["no", *map(str, range(1, len(answers) + 1))],
        ["who", *(f"P{n}" for n in range(len(answers)))],
        ["性別", *rng.choices(["女性", "男性", ""], k=len(answers))],
        ["", *rng.choices(["", "checked"], k=len(answers))],
    ]
    columns += rng.sample(others, rng.randrange(5))
    rng.shuffle(columns)
    header, *body = map(list, zip(*columns, strict=True))
    blank, named = [""] * (len(header) - 1), sum(map(bool, header))
    heads = [[], [header], [header, [f"About {c}" for c in header], ['{"ImportId":"x"}', *blank]]]
    heads += [[["Spring survey", *blank], [], header]] * (named > 1)
    head = rng.choice(heads)
    return head + body, len(head) + 1, answers


@pytest.mark.parametrize("seed", range(4))
def test_every_row_and_character_comes_back(save, seed):
    rng = random.Random(seed)
    for _ in range(40):
        rows, first, answers = random_table(rng)
        pad = rng.choice(["", " "])
        rows = [[cell and cell + pad for cell in row] for row in rows]
        if rng.random() < 0.15:
            found = documents(save(workbook(a=rows), "a.xlsx"))
            assert [each.part for each in found] == [f":{first + n}" for n in range(len(answers))]
        else:
            text = delimited(rows, rng.choice(",;\t"))
            found = documents(save(text.encode(rng.choice(["utf-8-sig", "utf-16"])), "a.csv"))
        assert [each.text for each in found] == answers, rows[:5]


A, B = "The ferry was late again.", "We liked the new quay."


@pytest.mark.parametrize(
    ("content", "metadata", "remark"),
    [
        (f"Harbour poll,2031\nwho,view\nAl,{A}\nBo,{B}\n", {"who": "Al"}, "row 1 (Harbour poll"),
        (f"Poll,Spring\nname,view\nAl,{A}\nBo,{B}\n", {"name": "Al"}, "row 1 (Poll, Spring)"),
        (f"Al,{A}\nBo,{B}\n", {"1": "Al"}, "no header"),
        (f"who,Please describe your trip.\nAl,{A}\nBo,{B}\n", {"who": "Al"}, "field Please"),
        (f"who,Any other comments\nAl,{A}\nBo,{B}\n", {"who": "Al"}, "field Any"),
        (f"V1,Q1\nResponse,How was it?\n1,{A}\n2,{B}\n", {"V1": "1"}, "row 2 (Response"),
        (
            f"No,Boats used,,Why?\n,Ferry,Taxi,Open-Ended Response\n1,,Taxi,{A}\n2,Ferry,,{B}\n",
            {"No": "1", "Boats used Taxi": "Taxi"},
            "part of the header",
        ),
        (
            "a\tb\tc\td\te\tf\tg\th\ti\ttext\n" + "1\t2\t3\t4\t5\t6\t7\tx\t9\t{}\n" * 2,
            dict(zip("abcdefghi", "1234567x9", strict=True)),
            "",
        ),
    ],
    ids=range(8),
)
def test_titles_and_headers_are_told_from_answers_and_named(save, content, metadata, remark):
    path = save(content.format(A, B), "a.csv")
    assert blocks(path) == [A, B]
    assert documents(path)[0].metadata == metadata
    assert remark in next(read_records(path)).remark


def test_one_column_keeps_its_commas(save):
    answers = ["Yes, it was late.", "No, not at all."]
    assert blocks(save("\n".join(["answer", *answers]), "a.csv")) == answers


def test_a_short_row_that_holds_text_is_named(save):
    with pytest.raises(InputError, match="fewer cells"):
        documents(save(f"n,text\n1,{A}\n2,{A}\n{B}\n3,{A}\n", "a.csv"))


def test_a_column_is_named_by_its_number(save):
    assert blocks(save(f"n,good,bad\n1,{B},{A}\n", "a.csv"), text_field="3") == [A]


def test_merged_cells_and_hidden_sheets(save):
    with xlsxwriter.Workbook(data := io.BytesIO()) as book:
        old, sheet = book.add_worksheet("Old"), book.add_worksheet("New")
        for one in old, sheet:
            one.write_row(0, 0, ["port", "text"])
        old.write_row(1, 0, ["Leith", "This was withdrawn."])
        sheet.merge_range("A2:A4", "Oban")
        sheet.merge_range("B2:B3", A)
        sheet.write("B4", B)
        sheet.activate()
        old.hide()
    path = save(data.getvalue(), "a.xlsx")
    assert [(d.text, d.metadata["port"]) for d in documents(path)] == [(A, "Oban"), (B, "Oban")]
    assert "Old is hidden" in next(read_records(path)).remark
    assert [row.cells["port"] for row in read_table(path).rows] == ["Oban"] * 2


@pytest.mark.parametrize(
    "content",
    [
        'My list\n\nNote,Query,DECISION\n,"a, ""b""",keep\n',
        "\n\n\n" + '{"query": "a, \\"b\\"", "decision": "keep"}\n',
        workbook(
            About=[["x", "y"]], List=[[], [], ["query", "decision"], ['a, "b"', "keep", None]]
        ),
    ],
    ids=range(3),
)
def test_named_columns_come_with_their_rows_numbers(save, content):
    path = save(content, "list")
    [row] = read_table(path, ["query", "decision"], ["heading"]).rows
    assert (row.number, row.place[-2:]) == (4, ":4")
    assert row.cells.items() >= {"query": 'a, "b"', "decision": "keep", "heading": ""}.items()
    with pytest.raises(InputError, match=r"no column term; its columns are: .*query"):
        read_table(path, ["query", "decision", "term"])


def test_a_row_is_cited_by_its_number(save):
    table = save(f"id,text\nal@mail.example,{A}\nS123,{B}\n", "a.csv")
    lines = save(f'{{"id": "al@mail.example", "text": "{A}"}}\n{{"id": "x", "text": "{B}"}}', "b")
    found = [(each.part, each.id) for each in documents(table) + documents(lines)]
    assert found == [(":2", None), (":3", None), (":1", None), ("#x", "x")]


@pytest.mark.parametrize(
    ("name", "count"),
    {
        "unnamed-column.csv": 60,
        "no-header.csv": 3,
        "one-column.csv": 3,
        "title-two-cells.csv": 3,
        "qualtrics-repeated-names.csv": 3,
        "surveymonkey-second-header.csv": 3,
        "ten-columns-first-id-one.tsv": 2,
        "xlsx-merged.xlsx": 3,
    }.items(),
)
def test_reported_tables(shared, name, count):
    assert len(documents(shared / "reported" / "tables" / name)) == count


def test_a_parse_names_the_columns_that_it_copies_and_no_full_path(save, tmp_path, capsys):
    output = tmp_path / "out.conllu"
    for folder in "deep/down/news", "other":
        (tmp_path / folder).mkdir(parents=True)
        save("id,text\nal@mail.example,雨が降る。\n", f"{folder}/a.csv")
    parse_text([tmp_path / "deep/down/news", tmp_path / "other"], output, jobs=1)
    assert read_corpus(output).document_names.tolist() == ["news/a.csv:2", "other/a.csv:2"]
    assert "also holds these fields: id." in capsys.readouterr().err


SAID = ["The bus is late.", "I want more trains.", "It costs too much."]


@pytest.mark.parametrize("answers", [["None", *SAID], ["特になし", *SAID], ["Meh", *SAID, "Meh"]])
def test_a_short_first_answer_is_no_header(save, answers):
    assert blocks(save("\n".join(answers), "a.csv")) == answers


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ("Trams\n{}\n{}\n{}", "row 1 is taken for the header"),
        ("n,text,more\n1,{},\n2,{},\n3,,{}", "in row 4, text is empty"),
        ("n,text,\n1,{},\n2,Well,{}\n3,{},", "in row 3, words in a column without a name"),
        ("n,text,\n1,{},\n2,Well, {}\n3,{},", "quote its commas"),
    ],
)
def test_text_that_is_not_read_is_named(save, rows, said):
    records = read_records(save(rows.format(*SAID), "a.csv"))
    assert any(said in record.remark + record.content.decode() for record in records)


def test_merged_cells_in_ods(save):
    def row(first, text):
        return f"<table:table-row>{first}{cell(text)}</table:table-row>"

    def cell(text, more=""):
        opening = f'<table:table-cell office:value-type="string" {more}>'
        return f"{opening}<text:p>{text}</text:p></table:table-cell>"

    firsts = (
        cell("group"),
        cell("A", 'table:number-rows-spanned="2"'),
        "<table:covered-table-cell/>",
    )
    spaces = (
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"'
        for n in ("office", "table", "text")
    )
    rows = "".join(map(row, [*firsts, "<table:table-cell/>"], ["text", *SAID]))
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f'<office:document-content {" ".join(spaces)}><table:table table:name="a">'
        f"{rows}</table:table></office:document-content>",
    }
    assert [row.metadata.get("group") for row in documents(save(zipped(parts)))] == ["A", "A", None]


def test_a_second_header_that_spells_out_the_first(save):
    rows = [
        ["ResponseId", "Q1"],
        ["Response ID", "How is the bus?"],
        *zip("abc", SAID, strict=True),
    ]
    assert blocks(save(delimited(rows), "a.csv")) == SAID
