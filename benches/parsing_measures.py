"""Trees as spans of their text, so that parses with other words and bunsetsu can be compared."""

from collections import defaultdict
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple


class Tree(NamedTuple):
    text: str
    bunsetsu: dict  # for each one's span, its head's or None
    words: dict  # for each one's span: UPOS, relation, and where its head ends


def spans(texts):
    """Spaces do not count."""
    ends = list(accumulate(len("".join(text.split())) for text in texts))
    return list(zip([0, *ends], ends, strict=False))


def arcs(texts, heads):
    places = dict(enumerate(spans(texts)))
    return {places[at]: places.get(head) for at, head in enumerate(heads)}


def conllu_trees(conllu):
    """Without bunsetsu labels, each word counts as a bunsetsu."""
    for block in conllu.strip().split("\n\n"):
        rows = [row for line in block.split("\n") if (row := line.split("\t"))[0].isdigit()]
        units = list(accumulate("BunsetuBILabel=I" not in row[9] for row in rows))
        texts, heads = [""] * units[-1], [-1] * units[-1]
        for row, unit in zip(rows, units, strict=True):
            texts[unit - 1] += row[1]
            head = units[int(row[6]) - 1] if row[6] != "0" else 0
            if head != unit and (row[7] != "punct" or heads[unit - 1] < 0):
                heads[unit - 1] = head - 1
        places = [(0, 0), *spans(row[1] for row in rows)]
        words = {
            places[at]: (row[3], row[7].partition(":")[0], places[int(row[6])][1])
            for at, row in enumerate(rows, 1)
        }
        yield Tree(block.partition("# text = ")[2].partition("\n")[0], arcs(texts, heads), words)


def knp_trees(records):
    for record in records:
        texts, heads = [], []
        for fields in (line.split(" ") for line in record.splitlines()):
            is_unit = fields[0] in ("*", "+") and fields[1][:-1].lstrip("-").isdigit()
            if is_unit and fields[0] == "*":
                texts.append("")
                heads.append(int(fields[1][:-1]))
            elif texts and not is_unit:
                texts[-1] += fields[0]
        yield Tree("".join(texts), arcs(texts, heads), {})


def scores(gold, found):
    """The share that is right by each measure. docs/quality.md defines them."""
    marks = defaultdict(list)
    for right, tree in zip(gold, found, strict=True):
        by_end = {end: head or (0, 0) for (_, end), head in tree.bunsetsu.items()}
        for place, head in right.bunsetsu.items():
            if head:
                marks["strict"].append(tree.bunsetsu.get(place) == head)
            if head and (ours := by_end.get(place[1])):
                marks["neutral"].append(ours[0] < head[1] and head[0] < ours[1])
        for place in right.words.keys() & tree.words.keys():
            pairs = zip(right.words[place], tree.words[place], strict=True)
            upos, relation, head = (a == b for a, b in pairs)
            marks["UPOS"].append(upos)
            marks["relation"].append(relation)
            marks["head and relation"].append(head and relation)
    return {measure: fmean(values) for measure, values in marks.items()}
