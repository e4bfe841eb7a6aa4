"""Random sentences, their spelling in each format, and ways to look at a Corpus."""

import io
import json
import struct
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from colloc_fast.corpus import merge_parts, parse_block, read_blocks, write_trees
from colloc_fast.corpus.columns import arrays_of


class Token(NamedTuple):
    form: str
    tag: str  # subdivisions are joined by "-"
    lemma: str


def tokens(text):
    """From "読ん/動詞/読む だ/助動詞": a form, a tag, and a lemma if it differs."""
    return [Token(*[*part.split("/"), part.split("/")[0]][:3]) for part in text.split(" ")]


JAPANESE = tokens(
    "こと/名詞 見る/動詞 か/助詞 も/助詞 "
    "猫/名詞 問題/名詞 的/接尾辞 読ん/動詞/読む つい/動詞/つく し/動詞-非自立可能/する "
    "い/動詞-非自立可能/いる めぐっ/動詞/めぐる とも/名詞 た/助動詞 ない/助動詞 Ad/名詞 hoc/名詞 "
    "に/助詞 に/助詞 と/助詞 て/助詞 て/助詞 は/助詞 を/助詞 の/助詞 で/助詞 に/助動詞/だ "
    "、/補助記号 。/補助記号 「/補助記号 　/空白 %/補助記号 */名詞 #/名詞 +/名詞 EOS/名詞 (/名詞 "
    "か\u3099/助詞 \u3099/記号 \uf91d/名詞 めく\u3099っ/動詞/めく\u3099る"
)
WORDS = tokens(
    "The/DET/the dogs/NOUN/dog ran/VERB/run of/ADP ,/PUNCT ./PUNCT _/SYM #/SYM */SYM (/X \\/X "
    "ΟΔΟΣ/NOUN İz/NOUN STRAẞE/NOUN Cafe\u0301/NOUN 𐐀/X Ж/X international/ADJ \u1100\u1161/X "
    "L’/DET/le ?/SYM pos=1/X J\u030c/X \u00a0/X"
)


def random_heads(random, count):
    """A forest, with heads on either side."""
    order = random.sample(range(count), count)
    heads = [-1] * count
    for at, node in enumerate(order):
        if at and random.random() > 0.1:
            heads[node] = random.choice(order[:at])
    return heads


def random_bunsetsu(random):
    units = [random.choices(JAPANESE, k=random.randint(1, 6)) for _ in range(random.randint(1, 6))]
    return units, random_heads(random, len(units))


def row(id, form, head, upos="X", xpos="_", lemma="_", misc="_"):
    return f"{id}\t{form}\t{lemma}\t{upos}\t{xpos}\t_\t{head}\tdep\t_\t{misc}\n"


def as_words(words, heads):
    rows = (
        row(at + 1, word.form, heads[at] + 1, word.tag, lemma=word.lemma)
        for at, word in enumerate(words)
    )
    return "".join(rows) + "\n"


def as_conllu(units, heads, word_heads=None, content_heads=None):
    """Unless told otherwise, a bunsetsu's first word is its content head and heads the rest."""
    starts = [sum(map(len, units[:at])) for at in range(len(units))]
    rows = []
    for unit, start, head in zip(units, starts, heads, strict=True):
        for at, token in enumerate(unit, start):
            above = start if at > start else starts[head] if head >= 0 else -1
            above = word_heads[at] if word_heads else above
            is_head = at in (starts if content_heads is None else content_heads)
            misc = (
                f"LUWBILabel=B|BunsetuBILabel={'B' if at == start else 'I'}|SpaceAfter=No"
                f"|BunsetuPositionType={'SEM_HEAD' if is_head else 'CONT'}"
            )
            rows.append(row(at + 1, token.form, above + 1, "X", token.tag, token.lemma, misc))
    return "".join(rows) + "\n"


def as_cabocha(units, heads):
    lines = []
    for at, unit in enumerate(units):
        lines.append(f"* {at} {heads[at]}D 0/1 -0.5")
        for token in unit:
            tags = [*token.tag.split("-"), *"*****"][:6]
            lines.append(f"{token.form}\t{','.join(tags)},{token.lemma},ヨミ,*")
    return "\n".join([*lines, "EOS\n"])


def as_knp(units, heads):
    lines = ["# S-ID:1"]
    for head, unit in zip(heads, units, strict=True):
        lines += [f"* {head}P <体言>", "+ -1D"]
        for token in unit:
            main, sub = [*token.tag.split("-"), "*"][:2]
            lines.append(f'{token.form} よみ {token.lemma} {main} 1 {sub} 0 * 0 * 0 "a b" <c> ')
    return "\n".join([*lines, "EOS\n"])


def read_in_blocks(path, block_bytes, label="form", **options):
    blocks = read_blocks(path, block_bytes=block_bytes)
    return merge_parts((parse_block(block, label, True) for block in blocks), **options)


def trees(corpus):
    stream = io.BytesIO()
    write_trees(corpus, stream)
    return stream.getvalue().decode().split("\n")[:-1]


def sentences(corpus):
    """Each sentence's nodes, as (label, head, is_content)."""
    words = corpus.vocabulary.tolist()
    labels = [words[label] for label in corpus.labels]
    nodes = list(zip(labels, corpus.heads.tolist(), corpus.is_content.tolist(), strict=True))
    starts = corpus.sentence_start.tolist()
    return [nodes[starts[at] : starts[at + 1]] for at in range(corpus.sentence_count)]


def documents(corpus):
    return [corpus.document_names[document] for document in corpus.documents]


def contents(corpus):
    """Everything in a corpus but how it was read, ids included."""
    columns = {
        name: [array.tolist() for array in arrays_of(column).values()]
        for name, column in corpus.columns.items()
    }
    return corpus.unit, corpus.label_kind, columns


def write_as_is(corpus, changes, path):
    """An index of version 2 with right checksums, whatever is wrong with the changed columns."""
    data, arrays = b"\x89colloc\0\2\0\0\0", {}
    for name, column in {**corpus.columns, **changes}.items():
        for ending, array in arrays_of(column).items():
            arrays[name + ending] = array.dtype.str, len(data), len(array), crc32(array.tobytes())
            data += array.tobytes()
    table = json.dumps({"unit": corpus.unit, "label": corpus.label_kind, "arrays": arrays}).encode()
    Path(path).write_bytes(data + table + struct.pack("<QI", len(table), crc32(table)))
