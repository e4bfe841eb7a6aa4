"""Decisions hold through spreadsheets, updates and failed saves."""

import csv
import errno
import json
import os
from zipfile import ZipFile

import openpyxl
import pytest
from click.testing import CliRunner
from lxml import etree

from colloc_fast import CollocError, Dictionary, Edition, InputError, Settings, read_corpus
from colloc_fast.cli import colloc
from colloc_fast.dictionary.editing.keys import Keys
from colloc_fast.dictionary.editing.sheet import marked, unmarked
from colloc_fast.dictionary.editing.table import Changed, Decision, DecisionTable
from colloc_fast.dictionary.entry import Example
from tests.cli.running import EXAMPLE, rows_of
from tests.dictionary.dictionaries import tagged, texts

AWKWARD = ['=HYPERLINK("x")', '"quoted"', '"open, and; more', "<b>&amp;</b> ]]>", "-1", r"a\tb 𠮷"]


def run(*arguments, status=0):
    result = CliRunner().invoke(colloc, list(map(str, arguments)))
    assert result.exit_code == status, result.output
    return result


def saved(path, *rows, columns=("query", "decision", "heading", "example", "note")):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([columns, *rows])
    return path


def fill_in(path, cells_by_text):
    book = openpyxl.load_workbook(path)
    header, *rows = book.active.iter_rows()
    rows = [dict(zip((cell.value for cell in header), row, strict=True)) for row in rows]
    by_text = {row["text"].value: row for row in rows}
    for text, cells in cells_by_text.items():
        for name, value in cells.items():
            by_text[text][name].value = value
    book.save(path)
    return {text: {name: own.value for name, own in row.items()} for text, row in by_text.items()}


def write_document(path, endings, subjects):
    text = "".join(f"{subject}{ending}。\n" for subject in subjects for ending in endings)
    path.write_text(text, encoding="utf-8")


def test_decisions_hold_from_spreadsheet_through_an_update_to_publication(tmp_path):
    (papers := tmp_path / "papers").mkdir()
    index, review, new = (tmp_path / name for name in ("p.colloc", "review.xlsx", "new.xlsx"))
    endings = ["の原因がわかる", "の実験を行う", "に影響を与える"]
    write_document(papers / "a.txt", endings, ["（注）故障", "（注）事故", "（注）停電"])
    run("index", papers, "-o", index)
    run("dictionary", index, "--min-count", 3, "-o", review)
    decisions = {
        "原因がわかる": {"decision": "keep", "heading": "〈事〉の原因がわかる", "note": "自動詞"},
        "影響を与える": {"decision": "Ｋｅｅｐ "},
        "実験を行う": {"decision": "drop"},
    }
    before = fill_in(review, decisions)

    endings = ["の原因が分かる", "に影響を与える", "の実験を行う", "の問題を解く"]
    write_document(papers / "b.txt", endings, ["火災", "故障", "渋滞", "騒音", "漏水"])
    run("index", papers, "-o", index, "--add")
    options = index, "--decisions", review, "--min-count", 4
    run("dictionary", *options, "--undecided", "-o", new)
    undecided = fill_in(new, {"問題を解く": {"decision": "keep"}})
    assert not {"原因が分かる", *decisions} & undecided.keys()

    plain = rows_of(run("show", "影響を与える", index, "--min-count", 4).stdout)[0]
    assert plain["example_1"] != before["影響を与える"]["example"]

    options += "--decisions", new, "--kept", "--examples", 1
    for ending in "tsv", "xml", "zip", "html":
        run("dictionary", *options, "-o", tmp_path / f"out.{ending}")
    rows = {row["text"]: row for row in rows_of((tmp_path / "out.tsv").read_text("utf-8"))}
    assert rows.keys() == {"〈事〉の原因がわかる", "影響を与える", "問題を解く"}
    assert "分かる" in rows["〈事〉の原因がわかる"]["query"]
    assert "わかる" in before["原因がわかる"]["query"]
    assert rows["影響を与える"]["example_1"] == before["影響を与える"]["example"]
    assert rows["影響を与える"]["source_1"] == before["影響を与える"]["source"]
    tei = etree.parse(tmp_path / "out.xml")
    assert {orth.text for orth in tei.iterfind(".//{*}form[@type='phrase']/{*}orth")} == rows.keys()
    terms = json.loads(ZipFile(tmp_path / "out.zip").read("term_bank_1.json"))
    of_verb = {term[0]: (term[1], str(term[5])) for term in terms}
    assert (of_verb["分かる"][0], of_verb["わかる"][0]) == ("わかる", "")
    assert "〈事〉の原因がわかる" in of_verb["わかる"][1]
    assert "自動詞" in of_verb["分かる"][1]
    assert "実験" not in str(terms)


def test_a_key_ignores_the_order_of_siblings_unless_that_was_mined(papers):
    one, other = "(lemma=a(lemma=b)(lemma=\\)))", "(lemma=z)|(lemma=a(lemma=\\))(lemma=b))"
    for ordered in False, True:
        keys = Keys(papers.corpus, ordered)
        assert (keys.of(one)[0] in keys.of(other)) != ordered


def test_lemmas_that_share_a_spelling_keep_their_own_decisions(tmp_path):
    def corpus(*verbs):
        sentence = (
            "1\t{2}\t{2}\tNOUN\t名詞-普通名詞-一般\t_\t3\tobj\t_\tBunsetuBILabel=B\n"
            "2\tを\tを\tADP\t助詞-格助詞\t_\t1\tcase\t_\tBunsetuBILabel=I\n"
            "3\t{0}\t{0}\tVERB\t動詞-一般\t_\t0\troot\t_\tBunsetuBILabel=B|Norm={1}\n\n"
        )
        (path := tmp_path / "c.conllu").write_text(
            "".join(sentence.format(*v) for v in verbs), "utf-8"
        )
        return Keys(read_corpus(path), False)

    query = "(lemma={}(lemma=を(lemma=絵)))".format
    drawing = [("描く", "描く", "絵")] * 3 + [("かく", "描く", "絵")]
    keys = corpus(*drawing, *[("かく", "掻く", "汗")] * 2)
    assert keys.of(query("かく")) == keys.of(query("描く"))
    assert keys.means(query("かく"), query("描く"))
    assert not keys.means(query("掻く"), query("描く"))
    assert not corpus(*drawing, *[("かく", "掻く", "絵")] * 2).means(query("かく"), query("描く"))


def test_the_longer_rows_of_a_dropped_pair_take_its_place(papers, tmp_path):
    pair = papers.entry("挙げる").relations["～が"][0]
    edition = Edition(papers, saved(tmp_path / "d.csv", [pair.query, "drop"]))
    listed = texts(edition.entry("挙げる").relations["～が"])
    assert listed[: len(pair.longer)] == texts(pair.longer) != []
    assert pair.text not in texts([*edition.entries(), *edition.lookup("点", pair.text)])
    assert len(edition.entries()) == len(papers.entries()) - 1
    assert edition.gone() == []


def test_a_row_is_found_by_its_old_heading_and_its_new_one(papers, tmp_path):
    row = papers.search("役割を果たす").rows[0]
    table = saved(tmp_path / "d.csv", [row.query, "", "一役買う", "彼が【一役買った】。"])
    edition = Edition(papers, table)
    for typed in row.text, "一役買う":
        [found] = (own for own in edition.lookup(typed) if own.query == row.query)
        assert found.text == "一役買う"
        assert found.examples == (Example(("彼が", "一役買った", "。"), "", ""), *row.examples[:2])


def test_a_sentence_typed_over_an_example_loses_its_source(papers, tmp_path):
    row = papers.entries()[0]
    cells = row.query, "keep", "作った文。", row.examples[0].source
    table = saved(tmp_path / "d.csv", cells, columns=("query", "decision", "example", "source"))
    assert Edition(papers, table, only="kept").entries()[0].examples[0].source == ""


def test_an_example_keeps_its_own_brackets():
    example = Example(("【注】", "a】", "b"), "d", "")
    assert unmarked(marked(example), "d") == example


def test_a_row_that_is_parsed_otherwise_now_goes_by_its_heading(papers, tmp_path):
    row = papers.entries()[0]
    cells = "(lemma=別(lemma=木))", "drop", row.text
    table = saved(tmp_path / "d.csv", cells, columns=("query", "decision", "text"))
    assert row.text not in texts(Edition(papers, table).entries())


def test_a_mined_phrase_that_became_a_pair_keeps_its_decision(tmp_path):
    dictionary = tagged(tmp_path, ["lose/VERB/0/root electrons/NOUN/1/obj"] * 3)
    [pair] = dictionary.entries()
    row = pair._replace(text="lose an electron")
    for text, verdict in ("lose electrons", "drop"), ("electrons, lose", ""):
        cells = f"(lemma=lose(lemma={pair.labels[1]}))", "drop", text
        table = saved(tmp_path / "d.csv", cells, columns=("query", "decision", "text"))
        assert Edition(dictionary, table).decisions.of(row).decision == verdict


def test_a_later_table_overrules_but_not_with_an_empty_cell(papers, tmp_path):
    a, b = papers.entries()[:2]
    first = saved(tmp_path / "1.csv", [a.query, "drop"], [b.query, "keep"])
    second = saved(tmp_path / "2.csv", [a.query, "keep"], [b.query, "", "", "an example"])
    assert texts(Edition(papers, first, second, only="kept").entries()) == [a.text, b.text]


def test_a_decision_whose_row_is_gone_is_reported(tmp_path):
    table = saved(tmp_path / "d.csv", ["(lemma=幻(lemma=の))", "keep"])
    said = run("dictionary", EXAMPLE, "--decisions", table, "-o", tmp_path / "d.html").stderr
    assert f"{table}:2: (lemma=幻(lemma=の))" in said


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (["(lemma=b)", "kepe"], "'kepe' is no decision"),
        (["", "keep"], "query is missing"),
        (["(lemma=b(lemma=c)", "keep"], "query is not whole"),
        (["(lemma=a)", "drop"], "d.csv:2 says keep"),
        (["(lemma=b)", "keep", "", "", "one", "two"], "more cells"),
    ],
)
def test_a_malformed_table_is_an_error_that_names_its_row(tmp_path, row, cause):
    with pytest.raises(InputError, match=rf"d\.csv:3: .*{cause}"):
        DecisionTable(saved(tmp_path / "d.csv", ["(lemma=a)", "keep"], row))


def test_an_empty_file_is_not_taken_for_no_decisions(tmp_path):
    (path := tmp_path / "d.csv").touch()
    with pytest.raises(InputError, match="empty"):
        DecisionTable(path)


def test_no_output_replaces_an_editors_work(tmp_path):
    review, copy = tmp_path / "review.xlsx", tmp_path / "copy.xlsx"
    for _ in range(2):
        run("dictionary", EXAMPLE, "-o", review)
    fill_in(review, {"ことが分かる": {"decision": "keep"}})
    content = review.read_bytes()
    assert "would be lost" in run("show", "示す", EXAMPLE, "-o", review, status=1).exception.args[0]
    run("dictionary", EXAMPLE, "--decisions", review, "-o", review, status=1)
    assert review.read_bytes() == content
    for _ in range(2):
        run("dictionary", EXAMPLE, "--decisions", review, "-o", copy)


@pytest.mark.parametrize("ending", ["csv", "tsv", "jsonl"])
def test_what_is_saved_is_read_back(papers, tmp_path, ending):
    path = tmp_path / f"d.{ending}"
    decisions = Edition(papers, DecisionTable(path, may_be_new=True)).decisions
    for row, text in zip(papers.entries(), AWKWARD, strict=False):
        decisions.save(row, decision := Decision("keep", text, text, text, text))
        assert Edition(papers, path).decisions.of(row) == decision
    assert [own.decision.note for own in DecisionTable(path).records] == AWKWARD
    assert (b',"=' not in path.read_bytes()) or ending != "csv"


def test_a_save_changes_nothing_else_in_a_workbook(papers, tmp_path):
    rows, book = papers.entries(), openpyxl.Workbook()
    book.active.append(["Notes", "=1+1"])
    sheet = book.create_sheet("Rows")
    for cells in ["My review"], ["query", "mine", "decision"], [rows[0].query, "=2+2", "drop"]:
        sheet.append(cells)
    sheet["C3"].font = openpyxl.styles.Font(bold=True)
    book.save(path := tmp_path / "d.xlsx")
    decisions = Edition(papers, path).decisions
    for row, text in zip(rows, [*AWKWARD, "_x0041_"], strict=False):
        decisions.save(row, decision := Decision("keep", text, text, text, text))
        assert Edition(papers, path).decisions.of(row) == decision
    notes, sheet = openpyxl.load_workbook(path)
    assert [notes["B1"].value, sheet["A1"].value, sheet["B3"].value] == [
        "=1+1",
        "My review",
        "=2+2",
    ]
    assert (sheet["C3"].value, sheet["C3"].font.bold) == ("keep", True)
    assert [cell.coordinate for row in sheet for cell in row if cell.data_type == "f"] == ["B3"]


def test_a_cell_that_other_rows_depend_on_is_not_saved_over(papers, tmp_path):
    rows, book = papers.entries(), openpyxl.Workbook()
    cells = ["query", "decision"], [rows[0].query, "keep"], [rows[1].query], [rows[2].query, "=B2"]
    for own in cells:
        book.active.append(own)
    book.active.merge_cells("B2:B3")
    book.save(path := tmp_path / "d.xlsx")
    for row in rows[:3]:
        with pytest.raises(CollocError, match="a formula or a merged cell"):
            Edition(papers, path).decisions.save(row, Decision("drop"))


def test_a_save_keeps_what_others_wrote(papers, tmp_path):
    a, b, c = papers.entries()[:3]
    columns = "Decision", "checked by", "query"
    path = saved(tmp_path / "d.csv", ["", "Aoi\nRen", a.query], columns=columns)
    ours, theirs = Edition(papers, path).decisions, Edition(papers, path).decisions
    theirs.save(a, Decision("drop"))
    theirs.save(b, Decision("keep"))
    with pytest.raises(Changed):
        ours.save(a, Decision("keep"), seen=Decision())
    ours.save(c, Decision("keep"), seen=Decision())
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines(keepends=True)))
    assert [row["decision"] for row in rows] == ["drop", "keep", "keep"]
    assert rows[0]["checked by"] == "Aoi\nRen"


def test_a_save_gives_way_to_a_program_that_writes_meanwhile(papers, tmp_path, monkeypatch):
    a, b = papers.entries()[:2]
    decisions = Edition(papers, path := saved(tmp_path / "d.csv")).decisions
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", lambda _: saved(path, [b.query, "drop"]))
        with pytest.raises(Changed):
            decisions.save(a, Decision("keep"))
    decisions.save(a, Decision("keep"))
    assert Edition(papers, path).tally()[:2] == (1, 1)
    path.write_bytes(b"")
    with pytest.raises(InputError, match="emptied"):
        decisions.save(b, Decision("keep"))


def test_a_full_disk_loses_nothing(papers, tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    a, b = papers.entries()[:2]
    decisions = Edition(papers, path := saved(tmp_path / "d.csv", [a.query, "drop"])).decisions
    content = path.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        with pytest.raises(CollocError, match="No space left"):
            decisions.save(b, Decision("keep"))
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (content, [path])
    decisions.save(b, Decision("keep"), seen=Decision())
    assert Edition(papers, path).tally()[:2] == (1, 1)


def test_an_editors_text_stays_text_in_both_exports(papers, tmp_path):
    pairs = zip(papers.entries(), AWKWARD, strict=False)
    rows = ([row.query, "keep", text, f"【{text}】", text + "\ufffe"] for row, text in pairs)
    edition = Edition(papers, saved(tmp_path / "d.csv", *rows), only="kept")
    edition.write(tmp_path / "d.xml", AWKWARD[3])
    tei = etree.parse(tmp_path / "d.xml")
    for name in "orth", "quote":
        assert set(AWKWARD) <= {"".join(own.itertext()) for own in tei.iterfind(f".//{{*}}{name}")}
    ids = tei.xpath("//@xml:id")
    assert len(ids) == len(set(ids))
    edition.write(tmp_path / "d.zip", AWKWARD[3])
    archive = ZipFile(tmp_path / "d.zip")
    assert json.loads(archive.read("index.json"))["title"] == AWKWARD[3]
    bank = archive.read("term_bank_1.json").decode()
    assert all(json.dumps(text, ensure_ascii=False) in bank for text in AWKWARD)


def test_yomitan_terms_say_how_they_are_read_and_inflected(papers, tmp_path):
    Edition(papers).write(tmp_path / "d.zip")
    terms = json.loads(ZipFile(tmp_path / "d.zip").read("term_bank_1.json"))
    found = {word: (reading, rules) for word, reading, _, rules, *_ in terms}
    assert found["示す"] == ("しめす", "v5")
    assert found["提案する"] == ("ていあんする", "vs")
    assert found["役割"] == ("やくわり", "")
    assert found["大きい"] == ("おおきい", "adj-i")


def test_an_empty_dictionary_is_not_published(papers, tmp_path):
    edition = Edition(Dictionary(papers.corpus, Settings(min_count=9999)))
    with pytest.raises(CollocError, match="no row"):
        edition.write(tmp_path / "d.xml")
