"""Files as users save them, and broken ones."""

import gzip
import json
import lzma
import unicodedata

import pytest

from colloc_fast.documents import cutting, files, warc
from colloc_fast.documents.html import page_text
from taxonomy import Store, Taxonomy, harvest
from tests.taxonomy.helpers import DEMO, contents, harvested_pairs

WESTERN = "She bought drinks such as café crème, rosé and tea at the “Café Noël” for £3.\n"
JAPANESE = (
    "They ate dishes such as sushi and ramen (お寿司とラーメンを毎日のように食べていました).\n"
)
SAVES = {
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").encode(),
    "joined": lambda text: text.encode("utf-8-sig") + b"\n" + text.encode("utf-8-sig"),
    "NFD": lambda text: unicodedata.normalize("NFD", text).encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "EUC-JP": lambda text: text.encode("euc-jp"),
    "CP932": lambda text: text.encode("cp932"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
}


def as_json_lines(text):
    rows = ({"id": f"p{n}", "text": part} for n, part in enumerate(text.split("\n\n")))
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


@pytest.fixture
def read(tmp_path):
    def read(data, name="input", **options):
        (tmp_path / name).write_bytes(data)
        database = tmp_path / f"{name}.db"
        return harvest(tmp_path / name, database, jobs=1, **options), database

    return read


@pytest.mark.parametrize("form", [str, as_json_lines], ids=["text", "jsonl"])
@pytest.mark.parametrize("save", SAVES)
def test_a_file_as_saved_gives_the_clean_result(read, form, save):
    extra = JAPANESE if save in ("EUC-JP", "CP932") else WESTERN
    text = form(DEMO.read_text("utf-8") + "\n" + extra)
    report, database = read(SAVES[save](text))
    assert (report.failures, report.problems) == ([], [])
    assert contents(database) == contents(read(text.encode(), "clean")[1])


def test_the_encoding_can_be_named(read):
    _, database = read("We saw cities such as Łódź.".encode("iso-8859-2"), encoding="iso-8859-2")
    assert harvested_pairs(database) == {("Łódź", "city")}


def test_a_long_text_is_one_document(read, monkeypatch):
    whole = contents(read(DEMO.read_bytes(), "whole")[1])
    monkeypatch.setattr(cutting, "TEXT_PIECE_BYTES", 1500)
    report, database = read(DEMO.read_bytes())
    assert (report.documents, contents(database)) == (1, whole)


def test_broken_lines_are_skipped_counted_and_named(read, monkeypatch):
    monkeypatch.setattr(files, "MAX_RECORD_BYTES", 20_000)
    lines = [
        b'{"id": "cut", "text": "We saw',
        b'{"text": "We saw birds such as owls \\ud83d."}',
        b"",
        b'{"id": 1, "body": "no text"}',
        b'["text"]',
        b'{"text": "\xff"}',
        b"[" * 10_000,
        b'{"text": "' + b"x" * 20_000 + b'"}',
        b'{"id": 7, "text": "We saw fish such as cod."}',
    ]
    report, database = read(b"\n".join(lines), encoding="utf-8")
    assert [problem.split(":")[1] for problem in report.problems] == list("145678")
    assert (report.documents, report.skipped) == (2, 6)
    assert harvested_pairs(database) == {("owl", "bird"), ("cod", "fish")}
    sources = {name.rpartition("/")[2] for _, name in contents(database, sources=True)[-1]}
    assert sources == {"input:2", "input#7"}


def test_a_bad_byte_costs_only_its_line(read):
    report, database = read(b"Fine.\nBad \xff.\nWe saw fish such as cod.\n", encoding="utf-8")
    assert [problem.split(":")[1] for problem in report.problems] == ["2"]
    assert harvested_pairs(database) == {("cod", "fish")}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "holds no text"),
        (bytes(range(256)) * 20, "binary"),
        (b'[{"text": "birds such as owls"}]', "JSON array"),
        (b'{\n  "text": "birds such as owls"\n}', "spans several lines"),
        (b'{"id": 1,\r\n "text": "birds such as owls"}', "spans several lines"),
        (gzip.compress(DEMO.read_bytes())[:-200], "truncated"),
    ],
    ids=["empty", "binary", "array", "indented", "wrapped", "truncated"],
)
def test_an_unreadable_file_names_the_cause(read, data, cause):
    [failure] = read(data)[0].failures
    assert "input: " in failure
    assert cause in failure


PAGE = """<!DOCTYPE html><html><head><title>Titles such as Tab</title>{}
<script>let a = "scripts such as Spy"</script></head><body>
<nav><ul><li>Menus such as Home and About</li></ul></nav>
<main><h1>A heading that is long enough to pass for a line of wrapped prose</h1>
<p>Drinks such as <a href="x">café</a><sup class="reference">1</sup> and
<b>tea</b> are hot.</p></main>
<footer>Legal pages such as Terms</footer></body></html>"""


@pytest.mark.parametrize(
    ("meta", "encoding"),
    [
        ("", "utf-8"),
        ("", "utf-8-sig"),
        ("", "utf-16"),
        ("", "cp1252"),
        ('<meta charset="iso-8859-1">', "latin-1"),
        ('<meta charset="iso-8859-1">', "utf-8"),
        ('<meta charset="utf-8">', "cp1252"),
        ('<meta charset="euc-jp">', "euc-jp"),
    ],
)
def test_a_page_gives_its_main_text(read, meta, encoding):
    _, database = read(PAGE.format(meta).encode(encoding))
    assert harvested_pairs(database) == {("café", "drink"), ("tea", "drink")}
    assert [text for _, text in contents(database)[1]] == ["Drinks such as café and tea are hot."]


@pytest.mark.parametrize("encoding", [None, "utf-8"])
def test_a_stray_byte_costs_a_page_nothing(read, encoding):
    page = PAGE.format('<meta charset="utf-8">').encode() + b"\xff"
    _, database = read(page, encoding=encoding)
    assert harvested_pairs(database) == {("café", "drink"), ("tea", "drink")}


@pytest.mark.parametrize(
    ("header", "encoding", "city"),
    [
        ("iso-8859-1", "utf-8", "Zürich"),
        ("iso-8859-1", "cp1252", "Zürich"),
        ("koi8-r", "koi8-r", "Омск"),
        ("shift_jis", "cp932", "東京"),
        ("gb2312", "gbk", "北京"),
        ("utf-16", "utf-16", "Zürich"),
        ("utf-8", "utf-8-sig", "Zürich"),
    ],
)
def test_the_header_s_charset_counts_unless_the_bytes_deny_it(header, encoding, city):
    text = f"We saw cities such as {city}."
    assert page_text(f"<p>{text}</p>".encode(encoding), header)[0] == text


@pytest.mark.parametrize(
    "text",
    [
        'The reply is:\n{"ok": true}\n\nWe saw fish such as cod.',
        '{"ok": true}\n\nWe saw fish such as cod.',
        "<section><p>We saw fish such as <i>cod</i>.</p></section>",
        "<h2>Fish</h2>We saw fish such as <i>cod</i>.",
        'cut", "id": 1}\n{"text": "We saw fish such as\\u0020cod."}',
    ],
)
def test_the_format_is_told_by_content(read, text):
    assert harvested_pairs(read(text.encode())[1]) == {("cod", "fish")}


@pytest.mark.parametrize("form", ["{}", '{{"text": "{}"}}', '{{"id": 1, "text": "{}"}}', "<p>{}"])
def test_a_file_is_known_by_its_full_path(tmp_path, monkeypatch, form):
    database = tmp_path / "a.db"
    for verb in ("saw", "fed"):
        (tmp_path / verb).mkdir()
        monkeypatch.chdir(tmp_path / verb)
        (tmp_path / verb / "a").write_text(form.format(f"We {verb} birds such as owls."))
        harvest("./a", database, jobs=1)
        harvest("a", database, jobs=1)
    with Store(database) as store:
        assert [relation.documents for relation in Taxonomy(store).hypernyms("owl")] == [2]
        assert len(Taxonomy(store).why("owl", "bird")) == 2


def test_deep_nesting_is_refused(read):
    [problem] = read(b"<div></b>" * 200_000)[0].problems
    assert "nest deeper" in problem


def record(body, kind="response", media="application/http; msgtype=response", length=None):
    header = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: http://example.org/{len(body)}\r\n"
        f"Content-Type: {media}\r\nContent-Length: {length or len(body)}\r\n\r\n"
    )
    return header.encode() + body + b"\r\n\r\n"


def response(word, status="200 OK", headers="Content-Type: text/html", pack=bytes, **options):
    body = pack(f"<p>We saw birds such as {word}.</p>".encode())
    return record(f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n".encode() + body, **options)


ZIPPED = "Content-Type: text/html; charset=utf-8\r\nContent-Encoding: gzip"


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_warc_and_wet_records(read, pack):
    records = [
        response("owls"),
        response("rheas", headers=ZIPPED, pack=gzip.compress),
        response("errors", status="404 Not Found"),
        response("pixels", headers="Content-Type: image/png"),
        record(b"Home\nWe saw birds such as wrens\nlog in", "conversion", "text/plain"),
        record(b"note: birds such as notes", "warcinfo", "application/warc-fields"),
    ]
    report, database = read(b"".join(map(pack, records)))
    assert (report.documents, report.problems) == (3, [])
    assert harvested_pairs(database) == {(word, "bird") for word in ("owl", "rhea", "wren")}


@pytest.mark.parametrize(
    "bad",
    [
        response("dodos", length=20),
        response("dodos", length=150),
        response("dodos", length=10**12),
        response("dodos", length="many"),
        response("dodos").replace(b"WARC/1.0", b"junk"),
        response("dodos", headers=ZIPPED, pack=lambda body: gzip.compress(body)[:10] + b"\xff" * 9),
        response("dodos" + " " * 10**6, headers=ZIPPED, pack=gzip.compress),
    ],
    ids=["short", "long", "huge", "no length", "no header", "bad gzip", "bomb"],
)
def test_a_broken_record_costs_only_itself(read, bad, monkeypatch):
    monkeypatch.setattr(warc, "MAX_RECORD_BYTES", 100_000)
    report, database = read(response("owls") + bad + response("wrens") + response("emus")[:-20])
    assert [problem.split(": ")[1] for problem in report.problems] == ["record 2", "record 4"]
    assert harvested_pairs(database) == {("owl", "bird"), ("wren", "bird")}


def test_real_web_files(shared, tmp_path):
    pages = [path for path in (shared / "data" / "web").iterdir() if path.suffix != ".json"]
    for path in pages:
        report = harvest(path, tmp_path / "web.db", jobs=1)
        assert (report.failures, report.problems) == ([], [])
        assert report.documents >= 1
        assert report.cue_sentences > 0 or not path.name.startswith("wikipedia")
    assert len(pages) >= 9
