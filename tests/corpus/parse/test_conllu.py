import pytest
from hypothesis import given
from hypothesis import strategies as st

from colloc_fast.common.errors import InputError
from colloc_fast.corpus.parse.conllu import doc_to_conllu


def rows(conllu):
    return [line.split("\t") for line in conllu.splitlines() if line[:1].isdigit()]


def make_doc(spacy, words, heads, **user_data):
    deps = ["ROOT" if head == place else "obj" for place, head in enumerate(heads)]
    spaces = [False] * len(words)
    return spacy.tokens.Doc(
        spacy.Vocab(), words, spaces, heads=heads, deps=deps, user_data=user_data
    )


def test_agrees_with_ginzas_own_writer(ginza):
    from ginza.analyzer import format_doc

    def essence(conllu):
        return [
            (*row[:5], *row[6:8], [item for item in row[9].split("|") if "Bunsetu" in item])
            for row in rows(conllu)
        ]

    doc = ginza(
        "問題として、次の3点が挙げられる。今後は「UD Japanese」についても調べる予定である。"
    )
    ours = doc_to_conllu(doc)
    assert essence(ours) == essence(format_doc(doc, "conllu", False, True))
    assert ours.startswith("# text = 問題として、次の3点が挙げられる。\n1\t問題\t")
    assert ours.count("BunsetuPositionType=ROOT") == 2


def test_a_bunsetsu_that_opens_with_white_space_keeps_its_start(spacy):
    doc = make_doc(spacy, ["雨", "\t", "降る"], [1, 2, 2], bunsetu_bi_labels=["B", "B", "I"])
    assert doc_to_conllu(doc) == (
        "# text = 雨 降る\n"
        "1\t雨\t_\t_\t_\t_\t2\tobj\t_\tBunsetuBILabel=B\n"
        "2\t降る\t_\t_\t_\t_\t0\troot\t_\tSpaceAfter=No|BunsetuBILabel=B\n\n"
    )


@given(st.lists(st.text("a語# \t\n\r\u3000\u2028\x85", min_size=1), min_size=1), st.randoms())
def test_any_white_space_gives_a_valid_tree(spacy, words, random):
    order = random.sample(range(len(words)), len(words))
    heads = [order[0]] * len(words)
    for rank, place in enumerate(order[1:], 1):
        heads[place] = random.choice(order[:rank])
    conllu = doc_to_conllu(make_doc(spacy, words, heads))

    assert [row[1] for row in rows(conllu)] == [" ".join(w.split()) for w in words if w.strip()]
    for block in conllu.split("\n\n")[:-1]:
        table = rows(block)
        assert len(block.splitlines()) == len(table) + 1
        assert all(len(row) == 10 and all(row) for row in table)
        assert [row[7] for row in table if row[6] == "0"] == ["root"]
        spelt = "".join(row[1] + " " * ("SpaceAfter=No" not in row[9]) for row in table)
        assert block.splitlines()[0] == "# text = " + spelt.strip()
        for node in range(1, len(table) + 1):
            for _ in table:
                node = node and int(table[node - 1][6])
            assert node == 0


def test_docs_that_would_give_wrong_trees_are_refused(spacy):
    with pytest.raises(InputError, match="has a parser"):
        doc_to_conllu(spacy.blank("en")("Not parsed."))
    with pytest.raises(InputError, match="parse it again"):
        doc_to_conllu(make_doc(spacy, ["雨天"], [0], bunsetu_bi_labels=["B", "I"]))
