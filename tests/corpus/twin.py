"""The rules of docs/inputs.md for making trees, written slowly and plainly."""

import re
import unicodedata

from colloc_fast.languages.tables import COMPOUND_PARTICLES, FORMAL_NOUNS
from tests.corpus.samples import Token

FUNCTION_TAGS = {"ADP", "AUX", "CCONJ", "CONJ", "DET", "PART", "PRON", "SCONJ"}


def nfc(text):
    return unicodedata.normalize("NFC", text)


def folded(text):
    return nfc(nfc(text).replace("İ", "i").replace("’", "'").lower())


def is_punctuation(token):
    return all(
        character.isspace()
        or (unicodedata.category(character)[0] == "P" and character not in "%#&@*§％＃＆＠＊")
        for character in token.form
    )


def is_particle(token):
    return token.tag.split("-")[0] == "助詞"


def without_end_punctuation(tokens):
    while tokens and is_punctuation(tokens[-1]):
        tokens = tokens[:-1]
    return tokens


def split(tokens):
    """A bunsetsu's content tokens and particle tokens."""
    rest = tokens = without_end_punctuation([Token(*map(nfc, token)) for token in tokens])
    while rest:
        starts = [
            at
            for at in range(len(rest))
            if is_particle(rest[at])
            and (at == len(rest) - 1 or "".join(t.form for t in rest[at:]) in COMPOUND_PARTICLES)
        ]
        if not starts:
            break
        rest = rest[: starts[0]]
    content = without_end_punctuation(without_end_punctuation(rest)[::-1])[::-1]
    return content, tokens[len(rest) :]


def without_grammar(tokens):
    for at in range(1, len(tokens)):
        before, token = tokens[at - 1 : at + 1]
        inflects = before.tag.split("-")[0] in ("動詞", "形容詞", "助動詞")
        if is_particle(token):
            is_kamo = [t.form for t in tokens[:-1][at : at + 2]] == ["か", "も"]
            opens = is_kamo or (inflects and token.form not in ("て", "で"))
        else:
            is_plain = before.tag == "助動詞" or (inflects and before.form == before.lemma)
            opens = token.form in FORMAL_NOUNS and is_plain
        if opens:
            return tokens[:at]
    return tokens


def stem(tokens):
    tokens = without_grammar(tokens)
    for at in range(1, len(tokens)):
        tail = tokens[at:]
        opener = tail[1:] if is_particle(tail[0]) and tail[0].form in ("の", "ん") else tail
        opens = opener and opener[0].tag == "助動詞"
        opens = opens or (
            is_particle(opener[0]) and opener[0].form in ("て", "で") if opener else 0
        )
        if opens and all(
            t.tag in ("助動詞", "助詞", "動詞-非自立可能") or is_punctuation(t) for t in tail
        ):
            return without_end_punctuation(tokens[:at])
    return without_end_punctuation(tokens)


def joined(pieces):
    return nfc(re.sub("(?<=[A-Za-z])\0(?=[A-Za-z])", " ", "\0".join(pieces)).replace("\0", ""))


def bunsetsu_label(tokens, is_content, label):
    if label == "form" or (label == "lemma" and not is_content):
        return joined(token.form for token in tokens)
    if not is_content:
        return "助詞"
    tokens = stem(tokens)
    if label == "lemma":
        return joined([*(token.form for token in tokens[:-1]), tokens[-1].lemma])
    tags = [token.tag.split("-")[0] for token in tokens]
    return [tags[0], *(tag for tag in tags if tag != "接尾辞")][-1]


def linked(units, heads):
    """Nodes with heads, from each unit's (label, is_content) pairs."""
    firsts = [sum(map(len, units[:at])) for at in range(len(units))]
    nodes = []
    for unit, head in zip(units, heads, strict=True):
        while head >= 0 and not units[head]:
            head = heads[head]
        for at, (label, is_content) in enumerate(unit, 1):
            above = len(nodes) + 1 if at < len(unit) else firsts[head] if head >= 0 else -1
            nodes.append((label, above, is_content))
    return nodes


def bunsetsu_nodes(units, heads, label="form"):
    def nodes(unit):
        parts = zip(split(unit), (True, False), strict=True)
        return [(bunsetsu_label(part, content, label), content) for part, content in parts if part]

    return linked([nodes(unit) for unit in units], heads)


def word_nodes(words, heads, label="form"):
    def nodes(word):
        text = word.tag if label == "pos" else folded(getattr(word, label))
        return [] if word.tag == "PUNCT" else [(text, word.tag not in FUNCTION_TAGS)]

    return linked([nodes(word) for word in words], heads)


def ancestors(node, heads):
    """The node and those above it, or None if they never end."""
    chain = []
    while node >= 0 and node not in chain:
        chain.append(node)
        node = heads[node]
    return chain if node < 0 else None


def bunsetsu_heads(units, word_heads, content_heads):
    owners = [at for at, unit in enumerate(units) for _ in unit]
    heads = []
    for at in range(len(units)):
        words = [word for word, owner in enumerate(owners) if owner == at]
        highest = min(reversed(words), key=lambda word: len(ancestors(word, word_heads)))
        start = max((word for word in words if word in content_heads), default=highest)
        outside = [owners[word] for word in ancestors(start, word_heads) if owners[word] != at]
        heads.append(outside[0] if outside else -1)
    return heads


def sexprs(nodes, head=-1):
    def escaped(label):
        label = re.sub(
            r"([()\\ ]|^[*?](?=$|&)|^(?=(?:form|lemma|pos|rel|class)=).)", r"\\\1", label
        )
        return label.replace("\t", r"\t").replace("\n", r"\n").replace("\r", r"\r")

    return [
        f"({escaped(label)}{''.join(sexprs(nodes, at))})"
        for at, (label, above, _) in enumerate(nodes)
        if above == head
    ]
