"""One text, saved in each format."""

import csv
import io
import json
import textwrap
import zipfile

import docx
import xlsxwriter

from colloc_fast.documents import read_document, read_records

PICTURE = "600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"  # it fills a PDF's page


def documents(path, **options):
    return [read_document(record) for record in read_records(path, **options)]


def blocks(path, **options):
    return [block for document in documents(path, **options) for block in document.blocks]


def pdf(pages, trailer="", matrix="1 0 0 1"):
    """Each page is a list of (x, y, size, text), or of raw drawing commands."""

    def command(item):
        if isinstance(item, str):
            return item
        x, y, size, text = item
        return f"BT /F {size} Tf {matrix} {x} {y} Tm <{text.encode('utf-16-be').hex()}> Tj ET"

    def stream(text):
        return f"<< /Length {len(text)} >>\nstream\n{text}\nendstream"

    # A font that is not embedded: a code is a character, and Latin letters are half an em wide.
    letters = {c for page in pages for item in page if not isinstance(item, str) for c in item[3]}
    letters.add(" ")
    pairs = " ".join(f"1 beginbfchar <{ord(c):04x}> <{ord(c):04x}> endbfchar" for c in letters)
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids ["
        + " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
        + "] >>",
        "<< /Type /Font /Subtype /Type0 /BaseFont /Helvetica /Encoding /Identity-H "
        "/ToUnicode 4 0 R /DescendantFonts [<< /Type /Font /Subtype /CIDFontType2 "
        "/BaseFont /Helvetica /DW 1000 /W [0 255 500] >>] >>",
        stream(f"begincmap 1 begincodespacerange <0000> <ffff> endcodespacerange {pairs} endcmap"),
    ]
    for page in pages:
        objects.append(
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] "
            f"/Resources << /Font << /F 3 0 R >> >> /Contents {len(objects) + 2} 0 R >>"
        )
        objects.append(stream("\n".join(map(command, page))))
    body, offsets = "%PDF-1.4\n", []
    for number, content in enumerate(objects, 1):
        offsets.append(f"{len(body):010} 00000 n \n")
        body += f"{number} 0 obj\n{content}\nendobj\n"
    table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n{''.join(offsets)}"
    end = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R {trailer} >>\nstartxref\n{len(body)}"
    return f"{body}{table}{end}\n%%EOF\n".encode()


def wrapped(paragraph):
    return textwrap.wrap(paragraph, 44 if paragraph.isascii() else 22)


def two_columns(paragraphs):
    """Columns of three lines, so that sentences run across columns and pages."""
    lines = [(n == 0, line) for text in paragraphs for n, line in enumerate(wrapped(text))]
    pages = []
    for first in range(0, len(lines), 6):
        page = [(50, 760, 9, "Journal of Shores")]
        for row, (opens, line) in enumerate(lines[first : first + 6]):
            page.append((50 + 270 * (row // 3) + 10 * opens, 700 - 13 * (row % 3), 10, line))
        pages.append([*page, (300, 40, 10, str(len(pages) + 1))])
    return pdf(pages)


def word(paragraphs):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Journal of Shores"
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(data := io.BytesIO())
    return data.getvalue()


def workbook(**sheets):
    with xlsxwriter.Workbook(data := io.BytesIO(), {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return data.getvalue()


def delimited(rows, delimiter=","):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue()


def table(paragraphs):
    return [["age", "answer"], *([20 + n, text] for n, text in enumerate(paragraphs))]


def cues(paragraphs, point):
    lines = [line for paragraph in paragraphs for line in wrapped(paragraph)]
    return "".join(
        f"{n + 1}\n00:00:{n:02}{point}000 --> 00:00:{n + 1:02}{point}000\n<i>{line}</i>\n\n"
        for n, line in enumerate(lines)
    )


def page(paragraphs):
    body = "".join("<p>" + "\n  ".join(wrapped(text)) + "</p>" for text in paragraphs)
    return f"<!doctype html><nav>Home</nav><main>{body}</main><footer>Terms</footer>"


def warc(content, kind="response"):
    media = "application/http; msgtype=response" if kind == "response" else "text/plain"
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: http://example.org/\r\n"
    sizes = f"Content-Type: {media}\r\nContent-Length: {len(content)}\r\n\r\n"
    return (head + sizes).encode() + content + b"\r\n\r\n"


def response(body, headers=""):
    return warc(f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n{headers}\r\n".encode() + body)


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def aozora(paragraphs):
    rule, body = "-" * 55, "\n".join(f"　{text}［＃改ページ］" for text in paragraphs)
    legend = f"{rule}\n【テキスト中に現れる記号について】\n《》：ルビ\n{rule}"
    text = f"題\n作者\n\n{legend}\n{body.replace('干潟', '｜干潟《ひがた》')}\n\n底本：「全集」\n"
    return text.replace("\n", "\r\n").encode("cp932")


def each_format(paragraphs):
    """File names, and the bytes of each."""
    lines = "\n".join(paragraphs)
    hard_wrapped = "\n\n".join("\n".join(wrapped(text)) for text in paragraphs)
    files = {
        "plain.txt": lines,
        "wrapped.txt": hard_wrapped,
        "a.md": f"---\ntitle: Shores\n---\n{hard_wrapped}\n\n```\ncode such as this\n```\n",
        "a.html": page(paragraphs),
        "a.docx": word(paragraphs),
        "a.pdf": two_columns(paragraphs),
        "a.csv": delimited([["Survey"], [], *table(paragraphs)], ";"),
        "a.tsv": delimited(table(paragraphs), "\t").encode("utf-16"),
        "a.xlsx": workbook(answers=table(paragraphs)),
        "a.jsonl": "\n".join(json.dumps({"content": text, "n": 1}) for text in paragraphs),
        "a.srt": cues(paragraphs, ","),
        "a.vtt": "WEBVTT\n\nNOTE not said\n\n" + cues(paragraphs, "."),
        "aozora.zip": zipped({"work.txt": aozora(paragraphs)}),
        "wiki_00": f'<doc id="1" url="http://example.org/1" title="Shores">\n{lines}\n</doc>\n',
        "khcoder.txt": f"<h1>Shores</h1>\n{lines}\n",
        "a.warc": response(page(paragraphs).encode()),
        "a.wet": warc(lines.encode(), "conversion"),
        "a.wacz": zipped(
            {
                "archive/data.warc": response(page(paragraphs).encode()),
                "pages/pages.jsonl": json.dumps({"text": lines}),
                "datapackage.json": "{}",
            }
        ),
    }
    return {name: data.encode() if isinstance(data, str) else data for name, data in files.items()}


def word_package(body, *, is_strict=False, parts=None):
    """A Word file from its body's XML. Each further part is linked under its own name."""
    main = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    if is_strict:
        main = "http://purl.oclc.org/ooxml/wordprocessingml/main"
    spaces = f'xmlns:w="{main}" xmlns:mc="urn:mc" xmlns:r="urn:r"'
    link = '<Relationship Id="{1}" Type="urn:r/{0}" Target="{1}"/>'.format
    links = "".join(link(name.partition(".")[0], name) for name in parts or {})
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "_rels/.rels": f"<All>{link('officeDocument', '/word/document2.xml')}</All>",
            "word/document2.xml": f"<w:document {spaces}><w:body>{body}</w:body></w:document>",
            "word/_rels/document2.xml.rels": f"<All>{links}</All>",
            **{f"word/{n}": part.replace("SPACES", spaces) for n, part in (parts or {}).items()},
        }
    )
