"""Small corpora to search, read as users' files are."""

from colloc_fast import read_corpus


def corpus_from(folder, text, name="corpus.conllu"):
    (folder / name).write_text(text, encoding="utf-8")
    return read_corpus(folder / name, keep_text=True)


def conllu(*sentences):
    """A word is `form[=lemma]/UPOS[:XPOS]/head/rel`, with `~` after it if no space follows.

    A sentence that starts with `#` is a comment. In Japanese, `|` opens each bunsetsu.
    """
    lines = []
    for sentence in sentences:
        if sentence.startswith("#"):
            lines.append(sentence)
            continue
        for place, word in enumerate(sentence.split(), 1):
            forms, tags, head, rel = word.strip("|~").split("/")
            form, _, lemma = forms.partition("=")
            upos, _, xpos = tags.partition(":")
            misc = "SpaceAfter=No" if word.endswith("~") else "_"
            if "|" in sentence:
                misc = f"SpaceAfter=No|BunsetuBILabel={'B' if word[0] == '|' else 'I'}"
            cells = place, form, lemma or form, upos, xpos or "_", "_", head, rel, "_", misc
            lines.append("\t".join(map(str, cells)))
        lines.append("")
    return "\n".join(lines) + "\n"


def clause(noun, particle, verb):
    """Nouns of a compound are joined with +. The verb is `stem=lemma`, and takes た."""
    *before, last = noun.split("+")
    size = len(before) + 1
    words = [f"{word}/NOUN:名詞-普通名詞-一般/{size}/compound" for word in before]
    words += [
        f"{last}/NOUN:名詞-普通名詞-一般/{size + 2}/obj",
        f"{particle}/ADP:助詞-格助詞/{size}/case",
        f"|{verb}/VERB:動詞-一般/0/root",
        f"た/AUX:助動詞/{size + 2}/aux",
        f"。/PUNCT:補助記号-句点/{size + 2}/punct",
    ]
    return "|" + " ".join(words)
