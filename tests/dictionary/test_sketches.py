# ruff: noqa: E501
import shlex
from math import log2

import pytest

from colloc_fast import CollocError, contrast, find, read_corpus, sketch, sketches
from colloc_fast.corpus import write_index
from colloc_fast.languages import relations
from colloc_fast.languages.conventions import Language
from colloc_fast.sketching import pairs
from colloc_fast.sketching.headwords import look_up
from colloc_fast.sketching.storing import pairs_of
from tests.cli.running import EXAMPLE, colloc
from tests.search.corpora import clause, conllu, corpus_from

# The same sentences in both schemes.
UNIVERSAL = [
    "Cells=cell/NOUN/2/nsubj play/VERB/0/root a/DET/4/det role/NOUN/2/obj in/ADP/6/case growth/NOUN/2/obl",
    "Tests=test/NOUN/3/nsubj:pass were=be/AUX/3/aux:pass carried=carry/VERB/0/root out/ADP/3/compound:prt by/ADP/6/case Al=al/PROPN/3/obl:agent",
    "Big=big/ADJ/2/amod roles=role/NOUN/5/nsubj are=be/AUX/5/cop very/ADV/5/advmod rare/ADJ/0/root",
    "cats=cat/NOUN/0/root~ ,/PUNCT/3/punct dogs=dog/NOUN/1/conj and/CCONJ/5/cc mice=mouse/NOUN/1/conj",
]
SPACY = [
    "Cells=cell/NOUN/2/nsubj play/VERB/0/ROOT a/DET/4/det role/NOUN/2/dobj in/ADP/2/prep growth/NOUN/5/pobj",
    "Tests=test/NOUN/3/nsubjpass were=be/AUX/3/auxpass carried=carry/VERB/0/ROOT out/ADP/3/prt by/ADP/3/agent Al=al/PROPN/5/pobj",
    "Big=big/ADJ/2/amod roles=role/NOUN/3/nsubj are=be/AUX/0/ROOT very/ADV/5/advmod rare/ADJ/3/acomp",
    "cats=cat/NOUN/0/ROOT~ ,/PUNCT/1/punct dogs=dog/NOUN/1/conj and/CCONJ/3/cc mice=mouse/NOUN/3/conj",
]
JAPANESE = [
    *[clause("結果", "を", "示し=示す")] * 3,
    clause("実験+結果", "を", "示し=示す"),
    *[clause("例", "を", "示し=示す")] * 2,
    *[clause("例", "を", "述べ=述べる")] * 1,
    *[clause("結果", "について", "述べ=述べる")] * 2,
]


def everything(corpus, **options):
    return {found.headword: list(found) for found in sketches(corpus, **options)}


def test_both_schemes_give_the_same_sketches(tmp_path):
    universal, spacy = (
        {
            (headword.lemma, row.relation, row.collocate): row[2:5]
            for headword, rows in everything(corpus_from(tmp_path, conllu(*s)), min_count=1).items()
            for row in rows
        }
        for s in (UNIVERSAL, SPACY)
    )
    assert universal == spacy
    texts = {key: text for key, (_, _, text) in spacy.items()}
    assert texts["play", "object", "role"] == texts["role", "object of", "play"] == "play a role"
    assert texts["play", "subject", "cell"] == "cells play"
    assert texts["play", "in ～", "growth"] == "play … in growth"
    assert texts["carry", "particle", "out"] == "carry out"
    assert texts["carry out", "object", "test"] == "tests were carried out"
    assert texts["carry out", "subject", "al"] == "carried out by Al"
    assert texts["role", "predicate", "rare"] == "roles … rare"
    assert texts["dog", "and/or", "cat"] == "cats, dogs"
    assert ("mouse", "and/or", "cat") in texts


def test_a_separable_verb_is_cited_whole(tmp_path):
    sentence = "Es=es/PRON/2/nsubj fand=finden/VERB:VVFIN/0/root oft/ADV/2/advmod statt/ADP:PTKVZ/2/compound:prt"
    corpus = corpus_from(tmp_path, conllu(sentence, sentence))
    assert [row.text for row in sketch(corpus, "finden").relations()["particle"]] == ["stattfinden"]


@pytest.mark.parametrize(
    ("verb", "cited"),
    [
        ("示され=示す", "示される"),
        ("検討され=検討する", "検討される"),
        ("見られ=見る", "見られる"),
        ("現れ=現れる", "現れる"),
    ],
)
def test_a_pair_is_cited_in_its_voice(tmp_path, verb, cited):
    corpus = corpus_from(tmp_path, conllu(*[clause("差", "が", verb)] * 2))
    assert [row.text for row in sketch(corpus, "差")] == [f"差が{cited}"]


def test_log_dice_and_wording(tmp_path):
    found = sketch(corpus_from(tmp_path, conllu(*JAPANESE)), "示した")
    assert found.headword[:2] == ("示す", 6)
    # 示す has six pairs under を. 結果 has five in all, and 例 three.
    assert [row[:5] for row in found.relations()["～を"]] == [
        ("～を", "結果", 3, pytest.approx(14 + log2(6 / 11)), "結果を示す"),
        ("～を", "例", 2, pytest.approx(14 + log2(4 / 9)), "例を示す"),
    ]


def test_compounds_count_under_their_head(tmp_path):
    corpus = corpus_from(tmp_path, conllu(*JAPANESE))
    found = sketch(corpus, "結果", compounds=True)
    assert found.headword.uses == len(find(corpus, found.headword.query)) == 6
    assert [row[:3] for row in found] == [("を～", "示す", 4), ("について～", "述べる", 2)]


def test_contrast_is_exact_below_min_count(tmp_path):
    corpus = corpus_from(tmp_path, conllu(*JAPANESE))
    rows = {row[:2]: row for row in contrast(corpus, "述べる", "示す")}
    assert rows["particle", "について"].prefers == "述べる"
    assert rows["particle", "を"].prefers == "示す"
    shared = rows["～を", "例"]
    assert (shared.uses, shared.versus_uses, shared.prefers) == (1, 2, "(both)")
    for row in rows.values():
        assert len(find(corpus, row.query)) == row.uses
        assert len(find(corpus, row.versus_query)) == row.versus_uses
    with pytest.raises(CollocError, match="both words"):
        contrast(corpus, "示す", "示した")


def test_an_empty_sketch_says_why(tmp_path):
    corpus = corpus_from(tmp_path, conllu(*JAPANESE))
    assert "lacks" in sketch(corpus, "猫").why_empty
    assert "3 uses" in sketch(corpus, "結果を示す").why_empty
    assert "1 use" in sketch(corpus, "実験結果").why_empty


@pytest.mark.parametrize("compounds", [False, True])
@pytest.mark.parametrize("source", ["example", "mixed schemes"])
def test_every_number_is_a_concordance(tmp_path, source, compounds):
    if source == "example":
        corpus = read_corpus(EXAMPLE, keep_text=True)
    else:
        corpus = corpus_from(tmp_path, conllu(*UNIVERSAL, *SPACY))
    found = everything(corpus, compounds=compounds)
    assert len(found) > 10
    for headword, rows in found.items():
        assert len(find(corpus, headword.query)) == headword.uses
        for row in rows:
            lines = find(corpus, row.query)
            assert (len(lines), len(set(lines.documents))) == (row.uses, row.documents), row


def test_a_damaged_sketch_is_refused(tmp_path):
    path = tmp_path / "papers.colloc"
    colloc("index", EXAMPLE, "-o", path)
    corpus = read_corpus(path)
    pairs = pairs_of(corpus, look_up(corpus, "示す"), min_count=2, compounds=False).rows
    sound = pairs.tobytes()
    pairs["uses"][0] += 1
    (tmp_path / "damaged.colloc").write_bytes(path.read_bytes().replace(sound, pairs.tobytes()))
    assert "is damaged" in colloc("sketch", "示す", tmp_path / "damaged.colloc", status=1).stderr


@pytest.mark.parametrize("min_count", [1, 2, 4])
def test_an_index_and_the_one_pass_give_each_sketch(tmp_path, min_count):
    colloc("index", EXAMPLE, "-o", tmp_path / "papers.colloc")
    corpus, index = (read_corpus(p, keep_text=True) for p in (EXAMPLE, tmp_path / "papers.colloc"))
    for headword, rows in list(everything(corpus, min_count=min_count).items())[:25]:
        for searched in (corpus, index):
            found = sketch(searched, headword.lemma, min_count=min_count)
            assert (found.headword, found) == (headword, rows)
        best = [row for of in found.relations().values() for row in of[:2]]
        assert sketch(index, headword.lemma, min_count=min_count, top=2) == best


@pytest.mark.parametrize(
    ("sentence", "relation", "cited"),
    [
        ("nimmt=nehmen/VERB:VVFIN/0/root gern/ADV/1/advmod Platz/NOUN/1/obj", "object", "Platz nehmen"),
        ("Platz/NOUN/3/obj zu/PART/3/mark nehmen/VERB:VVINF/0/root", "object", "Platz nehmen"),
        ("nimmt=nehmen/VERB:VVFIN/0/root die/DET/3/det Bahn/NOUN/1/obj", "object", "die Bahn nehmen"),
        ("in/ADP/2/case Kauf/NOUN/3/obl genommen=nehmen/VERB:VVPP/0/root", "in ～", "in Kauf nehmen"),
        ("in/ADP/2/case Kauf/NOUN/3/obl genommen=nehmen/VERB:VVPP/0/root", "preposition", "nehmen in"),
    ],
)  # fmt: skip
def test_a_german_verb_is_cited_last(tmp_path, sentence, relation, cited):
    corpus = corpus_from(tmp_path, conllu(sentence, sentence))
    assert sketch(corpus, "nehmen").relations()[relation][0].text == cited


def test_no_subject_follows_a_dictionary_form(tmp_path):
    sentence = (
        "Hier/ADV/2/advmod geht=gehen/VERB/0/root es/PRON/2/nsubj um/ADP/5/case Geld/NOUN/2/obl"
    )
    corpus = corpus_from(tmp_path, conllu(sentence, sentence))
    texts = {row.relation: row.text for row in sketch(corpus, "gehen")}
    assert (texts["preposition"], texts["pronoun subject"]) == ("gehen um", "geht es")


def test_a_table_of_another_grammar_is_not_read(tmp_path, monkeypatch):
    corpus = corpus_from(tmp_path, conllu(*["see/VERB/0/root owls/NOUN/1/obj"] * 2))
    write_index(corpus, tmp_path / "old.colloc")
    monkeypatch.setattr(Language, "relations", Language.relations[::-1])
    [row] = sketch(read_corpus(tmp_path / "old.colloc"), "see")
    assert row.relation == "object"


def test_a_suggested_command_is_quoted(tmp_path):
    corpus = corpus_from(tmp_path, conllu("Al/PROPN/0/root 's/PART/1/case"))
    command = sketch(corpus, "'s").why_empty.split("`")[1]
    assert shlex.split(command) == ["colloc", "count", "(?(lemma='s))"]


def test_a_subtype_counts_as_its_relation_and_tiger_has_a_grammar(shared):
    def listed(name, word):
        corpus = read_corpus(shared / "reported/queries" / name, keep_text=True)
        return sorted(row[:3] for row in sketch(corpus, word) if row.relation != "subject")

    assert listed("rel-subtypes.conllu", "prendre") == [
        ("object", "décision", 6),
        ("object", "train", 6),
    ]
    assert listed("rel-subtypes.conllu", "dépendre") == [
        ("de ～", "météo", 6),
        ("preposition", "de", 6),
    ]
    assert listed("rel-tiger.conllu", "trinken") == [("object", "milch", 6)]
    assert listed("rel-tiger.conllu", "Milch") == [
        ("modifier", "kalt", 6),
        ("object of", "trinken", 6),
    ]


def test_no_place_of_a_grammar_lies_deeper_than_a_look_up_seeks():
    def depths(node, depth=0):
        yield depth
        for child in node.children:
            yield from depths(child, depth + 1)

    grammars = relations.WORDS + relations.TIGER + relations.BUNSETSU
    roots = [pairs.opened(query)[0].roots[0] for own in grammars for query in own.queries]
    assert max(depth for root in roots for depth in depths(root)) == pairs.DEEPEST_PLACE
