"""Random Japanese and English text, under random markup and spacing, comes back whole."""

import html
import random
import textwrap

import pytest

from colloc_fast.documents import Kind, Record, read_document
from tests.documents.files import pdf, word_package

NOUNS = ["猫", "魚", "東京", "干潟", "𠮷田", "データ", "調査結果", "川", "ＡＩ", "髙橋"]
PARTICLES = ["は", "が", "を", "の", "に", "と", "から", "では、"]
VERBS = ["見た。", "ある。", "増加した。", "調べている。"]
WORDS = ["a", "tide", "café", "€", "5", "R&D", "Paris—France’s", "of", "estuary,", "naïve", "I"]
SEEDS = range(150)


def paragraph(rng, is_japanese):
    """Its words, with the spaces between them."""
    words = []
    for _ in range(rng.randint(1, 3)):
        if is_japanese:
            for _ in range(rng.randint(2, 9)):
                words += [rng.choice(NOUNS), rng.choice(PARTICLES)]
            words.append(rng.choice(VERBS))
        else:
            for word in ["We", *rng.choices(WORDS, k=rng.randint(4, 14)), "today."]:
                words += [" ", word]
    return words[not is_japanese :]


def sample(seed):
    rng = random.Random(seed)
    paragraphs = [paragraph(rng, seed % 2) for _ in range(rng.randint(1, 5))]
    return rng, paragraphs, ["".join(words) for words in paragraphs]


def read(kind, content):
    content = content if isinstance(content, bytes) else content.encode()
    return read_document(Record(kind, "input", "", content)).blocks


INLINE = [
    *["{}"] * 4,
    '<a href="/a">{}</a>',
    '<a href="/a" rel="tag"><b>{}</b></a>',
    '<i><span class="like">{}</span></i>',
    "<time>{}</time>",
    "<label>{}</label>",
    "<ruby><rb>{}</rb><rp>(</rp><rt>よみ</rt><rp>)</rp></ruby>",
    '{}<sup class="reference"><a href="#1">[1]</a></sup>',
    "{}<!-- no --><wbr>",
    '{}<span style="display:none">no</span><img src="a.png" alt="no">',
]
BLOCKS = ["<p>{}</p>", "<div>{}</div>", "<table><tr><td>{}</table>", "<figure><p>{}</p></figure>"]


def test_html():
    for seed in SEEDS:
        rng, paragraphs, expected = sample(seed)

        def marked(word, rng=rng, gaps=("", "", "\n  ") if seed % 2 else ("",)):
            if word == " ":
                return rng.choice([" ", "\n", " \t "])
            spelt = rng.choice([html.escape(word), "".join(f"&#{ord(c)};" for c in word)])
            return rng.choice(INLINE).format(spelt) + rng.choice(gaps)

        body = "".join(rng.choice(BLOCKS).format("".join(map(marked, p))) for p in paragraphs)
        depth = rng.randint(0, 8)
        page = f"<nav>Home</nav>{'<div class=a>' * depth}{body}{'</div>' * depth}<footer>Terms"
        assert read(Kind.HTML, page) == expected, seed


RUN = '<w:r><w:t xml:space="preserve">{0}</w:t></w:r>'
FIELD = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
RUNS = [
    *[RUN] * 3,
    f"<w:ins>{RUN}</w:ins><w:del><w:r><w:delText>no</w:delText></w:r></w:del>",
    f"<w:hyperlink><w:smartTag>{RUN}</w:smartTag></w:hyperlink>",
    f"<w:r><w:ruby><w:rt>{RUN.format('よみ')}</w:rt><w:rubyBase>{RUN}</w:rubyBase></w:ruby></w:r>",
    FIELD("begin")
    + r"<w:r><w:instrText>EQ \* jc2 \o\ad(\s\up 9(よみ),</w:instrText></w:r>"
    + "<w:r><w:instrText>{0})</w:instrText></w:r>"
    + FIELD("end"),
    f"{FIELD('begin')}<w:r><w:instrText>REF a</w:instrText></w:r>{FIELD('separate')}{RUN}"
    + FIELD("end"),
    f"<mc:AlternateContent><mc:Choice>{RUN}</mc:Choice><mc:Fallback>{RUN}</mc:Fallback>"
    "</mc:AlternateContent>",
    f"{RUN}<w:r><w:rPr><w:vanish/></w:rPr><w:t>no</w:t></w:r>",
    '<w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:t>{0}</w:t></w:r>',
    f"<w:sdt><w:sdtPr/><w:sdtContent>{RUN}</w:sdtContent></w:sdt><w:sdt><w:sdtPr>"
    f"<w:showingPlcHdr/></w:sdtPr><w:sdtContent>{RUN.format('no')}</w:sdtContent></w:sdt>",
]
DELETED_MARK = "<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{}</w:p>"


def test_word():
    for seed in SEEDS:
        rng, paragraphs, expected = sample(seed)
        body = ""
        for words in paragraphs:
            runs = [(RUN if "," in w else rng.choice(RUNS)).format(html.escape(w)) for w in words]
            cut = rng.randrange(len(runs))
            text = DELETED_MARK.format("".join(runs[:cut])) + f"<w:p>{''.join(runs[cut:])}</w:p>"
            body += rng.choice(["{}", "<w:tbl><w:tr><w:tc>{}</w:tc></w:tr></w:tbl>"]).format(text)
        assert read(Kind.DOCX, word_package(body, is_strict=seed % 3 == 0)) == expected, seed


@pytest.mark.parametrize("is_vertical", [False, True])
def test_pdf(is_vertical):
    for seed in SEEDS[1:120:2] if is_vertical else SEEDS[:120]:
        rng, _, expected = sample(seed)
        # The test font has no characters beyond 16 bits, and only Latin-1 in half width.
        expected = [text.translate(str.maketrans("𠮷€—’", "吉£/'")) for text in expected]
        size, measure = rng.choice([9, 10.5, 12]), rng.randint(18, 30)
        pages, level = [[]], 0
        for text in expected:
            leading = size * rng.choice([1.3, 1.7, 2.0, 3.4])
            for line in textwrap.wrap(text, measure * (1 if seed % 2 else 2)):
                if level > 400:
                    pages, level = [*pages, []], 0
                if is_vertical:  # glyph by glyph, with punctuation in the corner of its square
                    for place, glyph in enumerate(line):
                        aside = 0.6 * size * (glyph in "、。")
                        x, y = 520 - level + aside, 700 - place * size + aside
                        pages[-1].append((x, y, size, glyph))
                else:
                    pages[-1].append((60, 700 - level, size, line))
                level += leading
            level += rng.choice([0, size])
        for number, page in enumerate(pages if pages[1:] else []):
            page += [(60, 780, 8, "Shore Studies"), (300, 30, 8, str(number + 1))]
        found = read(Kind.PDF, pdf(pages))
        # Where a paragraph's last line is full, nothing shows its end.
        assert ("" if seed % 2 else " ").join(found) == ("" if seed % 2 else " ").join(expected), (
            seed
        )
        assert all(block.endswith((".", "。")) for block in found), seed


STYLES = ["{}", "<I>{}</I>", "{{i}}{}{{/i}}", "&lrm;<c.loud>{}</c>", "{{\\an8}}{}", "{} [music]"]
STYLES += ["<ruby>{}<rt.small>よみ</ruby>", "<00:00:01.500>{}"]


def test_subtitles():
    for seed in SEEDS:
        rng, _, expected = sample(seed)
        label = rng.choice(["<v {}>", "{}: ", "（{}）", "- ", ">> (sighs) "])
        cues = []
        for turn, text in enumerate(expected):
            lines = textwrap.wrap(text, rng.randint(16, 40), break_on_hyphens=False)
            lines = [rng.choice(STYLES).format(html.escape(line)) for line in lines]
            lines[0] = label.format(["ANN LEE", "BO"][turn % 2]) + lines[0]
            while lines:
                taken = rng.randint(1, 2)
                cues += ["\n".join(lines[:taken]), *rng.choice([[], [], ["\nNOTE not said"]])]
                del lines[:taken]
        gap = rng.choice([" ", "\t", "  "])
        source = "WEBVTT\n\n" + "".join(
            f"{number}\n00:01.000{gap}-->{gap}00:02.000\n{cue}\n\n"
            for number, cue in enumerate(cues)
        )
        found = read(Kind.SUBTITLES, source.replace("\n", rng.choice(["\n", "\r\n"])))
        assert ("" if seed % 2 else " ").join(found) == ("" if seed % 2 else " ").join(expected), (
            seed
        )
        assert all(block.endswith((".", "。")) for block in found), seed
