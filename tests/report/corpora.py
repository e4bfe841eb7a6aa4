"""Small corpora, written as `word/head` and read as users' files are."""

import subprocess
import sys
from pathlib import Path

from colloc_fast import read_corpus

EXAMPLE = Path(__file__).parents[2] / "examples" / "papers.conllu"
TAGS = {"the": "DET", "a": "DET", "of": "ADP", "to": "ADP", ",": "PUNCT", "-": "PUNCT"}
TAGS |= dict.fromkeys("().", "PUNCT")


def conllu(sentences, per_document=1):
    """A word is `form|head` or `form|head|lemma`; a `~` after it means that no space follows."""
    lines = []
    for number, sentence in enumerate(sentences):
        if number % per_document == 0:
            lines.append(f"# newdoc id = d{number // per_document}")
        lines.append(f"# sent_id = s{number}")
        for place, word in enumerate(sentence.split(" "), 1):
            form, head, lemma, *_ = *word.removesuffix("~").split("|"), "_"
            tag, misc = TAGS.get(form.lower(), "NOUN"), "SpaceAfter=No" * word.endswith("~") or "_"
            lines.append(f"{place}\t{form}\t{lemma}\t{tag}\t_\t_\t{head}\tdep\t_\t{misc}")
        lines.append("")
    return "\n".join(lines) + "\n"


def with_background(*sentences):
    """Other words, so that association is above chance."""
    return [*sentences, *(f"x{number}|2 y{number}|0" for number in range(40))]


def corpus_of(folder, sentences, **options):
    path = folder / "corpus.conllu"
    path.write_text(conllu(with_background(*sentences)), encoding="utf-8")
    return read_corpus(path, **{"keep_text": True, **options})


HOSTILE = [
    "</script><script>document.title='run'</script>",
    "=a+b",
    "\"q'&amp;<b>",
    "<!--\x1b[31m😀",
]


def write_hostile(folder):
    """A corpus whose one collocation, ids and documents are all markup, formulas and quotes."""
    sentence = " ".join(
        f"{word}|{1 if at else 0}" for at, word in enumerate(HOSTILE[1:] + HOSTILE[:1])
    )
    text = conllu(with_background(*[sentence] * 10)).replace("id = d", "id = =A1\t<img src=x>")
    path = folder / "hostile.conllu"
    path.write_text(text, encoding="utf-8")
    return path


def colloc(*arguments):
    command = [sys.executable, "-m", "colloc_fast", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8")
