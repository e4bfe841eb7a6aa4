"""Subsets and new labels against files rewritten that way, and corpora made by hand."""

import re
from random import Random
from unicodedata import normalize

import numpy as np
import pytest

from colloc_fast import CollocError, Corpus, Settings, find, mine, read_corpus
from colloc_fast.corpus import COLUMNS, concatenate, write_index
from tests.corpus import samples
from tests.corpus.samples import contents, documents, row, tokens, trees
from tests.search.corpora import conllu

LABELS = ["form", "lemma", "pos"]
WORDS = tokens(
    "dogs/NOUN/dog dog/NOUN colour/NOUN color/NOUN 3/NUM 7/NUM ran/VERB/run the/DET ,/PUNCT"
)
STEMS = "表/名詞 3/名詞-数詞 7/名詞-数詞 子供/名詞 子ども/名詞 読ん/動詞/読む 見/動詞/見る"
BUNSETSU = [
    [*stem, *ending]
    for stem in [*([token] for token in tokens(STEMS)), *map(tokens, ["表/名詞 3/名詞-数詞"] * 2)]
    for ending in ([], *map(tokens, ["を/助詞", "た/助動詞", "7/名詞-数詞 に/助詞 、/補助記号"]))
]


def random_documents(random, unit):
    """Each document's genre, year, and sentences as (units, heads). A unit is a list of tokens."""
    units = BUNSETSU if unit == "bunsetsu" else [[word] for word in WORDS]

    def sentence():
        size = random.randint(1, 5)
        return random.choices(units, k=size), samples.random_heads(random, size)

    return [
        (f"d{at}", "ab"[at % 2], 998 + at, [sentence() for _ in range(random.randint(5, 40))])
        for at in range(8)
    ]


def spelt(given, unit, relabel=lambda tokens: tokens):
    def sentence(units, heads):
        units = list(map(relabel, units))
        if unit == "words":
            return samples.as_words([word for [word] in units], heads)
        return samples.as_cabocha(units, heads)

    return "".join(
        f"# newdoc id = {name}\n# meta::genre = {genre}\n# meta::year = {year}\n"
        + "".join(sentence(*parts) for parts in sentences)
        for name, genre, year, sentences in given
    )


def rows(corpus, ordered):
    found = list(mine(corpus, Settings(min_count=3, ordered=ordered), jobs=1))
    assert found
    return trees(corpus), documents(corpus), found


@pytest.mark.parametrize("unit", ["words", "bunsetsu"])
@pytest.mark.parametrize("seed", range(24))
def test_a_view_gives_the_rows_of_a_rewritten_file(seed, unit, read):
    random = Random(seed)
    given = random_documents(random, unit)
    conditions, is_kept = random.choice(
        [
            ([], lambda genre, year: True),
            (["genre=a"], lambda genre, year: genre == "a"),
            (["genre!=a", "year>999"], lambda genre, year: genre != "a" and year > 999),
            (["year=998", "year=1001", "year<1001"], lambda genre, year: year == 998),
        ]
    )
    opens = random.choice([[], ["NUM"]])
    classes = random.choice([{}, {"colour": "color", "子供": "子ども", "dog": "⟨pet⟩", "表": "図"}])
    label = random.choice(LABELS if not opens and not classes else LABELS[:2])

    def relabel(unit):
        renamed = []
        for token in unit:
            is_open = opens and token.tag in ("NUM", "名詞-数詞")
            name = classes.get(token.form) or classes.get(token.lemma) or (is_open and "⟨num⟩")
            if not (is_open and renamed and renamed[-1].form == name):
                renamed.append(token._replace(form=name, lemma=name) if name else token)
        return renamed

    corpus = read(spelt(given, unit), keep_text=True)
    if seed % 2:
        write_index(corpus, "saved")
        corpus = read_corpus("saved")
    view = corpus.labelled(label).where(*conditions).relabelled(open=opens, classes=classes)
    kept = [document for document in given if is_kept(*document[1:3])]
    rewritten = read(spelt(kept, unit, relabel), label=label)
    # A file cannot hold a word's label in capitals.
    if opens:
        ids, values = rewritten.coded(label)
        changes = {label: (ids, [value.replace("⟨num⟩", "⟨NUM⟩") for value in values])}
        if "form" in rewritten.columns:
            ids, values = rewritten.coded("form")
            changes["form"] = ids, [value.replace("⟨num⟩", "⟨NUM⟩") for value in values]
        rewritten = rewritten.with_columns(changes)
    assert rows(view, seed % 3 == 0) == rows(rewritten, seed % 3 == 0)


@pytest.mark.parametrize("spell", [samples.as_conllu, samples.as_cabocha, samples.as_knp])
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_column_is_the_same_whatever_else_is_read(spell, form, read):
    random = Random(1)
    text = "".join(spell(*samples.random_bunsetsu(random)) for _ in range(60))
    text = normalize(form, text)
    *_, whole = contents(read(text, keep_text=True))
    for name in COLUMNS:
        assert contents(read(text, columns=[name]))[2].get(name) == whole.get(name)


def test_a_subset_holds_what_a_file_of_those_sentences_does(read):
    random = Random(2)
    texts = [samples.as_conllu([BUNSETSU[at], BUNSETSU[-at]], [1, -1]) for at in range(30)]
    write_index(read("".join(texts), keep_text=True), "saved")
    chosen = random.choices(range(15), k=20)
    subset = read_corpus("saved").select(np.arange(30) % 2 == 0).select(chosen)
    expected = read("".join(texts[2 * at] for at in chosen), keep_text=True)
    assert contents(concatenate([subset])) == contents(expected)
    assert repr(subset) == f"<Corpus: 20 sentences, {expected.node_count} nodes; bunsetsu by form>"
    for wrong in ([20], [-1], [True], [0.5]):
        with pytest.raises(CollocError, match="20 sentences"):
            subset.select(wrong)


def values(corpus, name):
    ids, vocabulary = corpus.coded(name)
    return " ".join(vocabulary.take(ids))


def test_the_columns_of_a_bunsetsu(read):
    units = [
        tokens("精度/名詞 向上/名詞 を/助詞"),
        tokens("検討/名詞 し/動詞/する た/助動詞 。/記号"),
    ]
    corpus = read(samples.as_knp(units, [1, -1]), keep_text=True)
    assert [values(corpus, name) for name in ("lemma", "upos", "rel", "token_upos")] == [
        "精度向上 を 検討する",
        "NOUN ADP VERB",
        "P P P",
        "NOUN NOUN ADP NOUN VERB AUX PUNCT",
    ]
    extents = ("first_token", "head_token", "stem_stop", "stop_token")
    assert [corpus.numbers(name).tolist() for name in extents] == [
        [0, 2, 3],
        [1, 2, 4],
        [2, 3, 5],
        [2, 3, 6],
    ]
    assert corpus.numbers("token_opens_bunsetsu").tolist() == [1, 0, 0, 1, 0, 0, 0]
    with pytest.raises(CollocError, match="no column 'token_head'"):
        corpus.numbers("token_head")


PETS = (
    row(1, "Dogs", 2, "NOUN", lemma="dog") + row(2, "like", 0, "VERB") + row(3, "eels", 2, "NOUN")
)


@pytest.mark.parametrize(
    ("table", "tree"),
    [
        ("dog\tpet\n", "(like(pet)(eels))"),
        ("My classes\n\nclass,word\npet,dog\nfish,cod\n", "(like(pet)(eels))"),
        ('\ufeffWord;Class\r\n\r\n"Dogs";pet\r\n', "(like(pet)(eels))"),
        (
            "hyponym\thypernym\ndog\tmammal\nmammal\tanimal\neels\tanimal\n",
            "(like(⟨animal⟩)(⟨animal⟩))",
        ),
        (
            "hyponym,hypernym,score,documents\ndog,toy,1,2\ndog,pet,1,10\neels,fish,1,3\n",
            "(like(⟨pet⟩)(⟨fish⟩))",
        ),
        ('{"hyponym": "dog", "hypernym": "pet", "documents": 3}\n', "(like(⟨pet⟩)(eels))"),
    ],
)
def test_tables_of_classes(table, tree, read, save):
    view = read(PETS, keep_text=True).relabelled(classes=save(table, "classes"))
    assert trees(view) == [tree]
    assert values(view, "class").split()[0] == re.findall(r"\w+", tree)[1]


@pytest.mark.parametrize(
    ("sentence", "tree"),
    [
        ("lead/NOUN/2/nsubj leads=lead/VERB/0/root in/ADP/2/prt", "(leads(⟨x⟩)(in))"),
        ("Lyme/PROPN/2/compound diseases=disease/NOUN/0/root", "(⟨x⟩(lyme))"),
        ("Al/PROPN/3/poss~ ’s/PART/1/case disease/NOUN/0/root", "(⟨x⟩(al('s)))"),
        ("x/NOUN/3/dep~ -/PUNCT/3/punct~ ray/NOUN/0/root", "(⟨x⟩(x))"),
        ("bird/NOUN/0/root of/ADP/3/case prey/NOUN/1/nmod", "(⟨x⟩(prey(of)))"),
        ("Lyme/PROPN/3/obl disease/NOUN/3/nsubj ends/VERB/0/root", "(ends(lyme)(disease))"),
        ("lead/NOUN/2/compound pipe/NOUN/0/root", "(⟨x⟩(lead))"),
        ("rare/ADJ/2/amod disease/NOUN/0/root", "(disease(rare))"),
    ],
)
def test_a_hierarchys_terms_are_nouns_and_may_have_several_words(sentence, tree, read, save):
    terms = "lead", "lead pipe", "In", "Lyme disease", "Al's disease", "X-ray", "bird of prey"
    table = save("hyponym\thypernym\n" + "".join(f"{term}\tx\n" for term in terms), "export.tsv")
    text = conllu("Lyme/PROPN/0/root", "disease/NOUN/0/root", sentence)
    view = read(text, keep_text=True).relabelled(classes=table)
    assert trees(view) == ["(lyme)", "(disease)", tree]
    assert len(find(view, "⟨x⟩")) == tree.count("⟨x⟩")


@pytest.mark.parametrize("sentences", [['"Woof," it said.', "."], ['"Woof, it said.', 'Slip."']])
def test_a_late_quotation_in_an_export_is_text(sentences, read, save):
    rows = ["hyponym\thypernym\tsentence", *["cat\tpet\t."] * 60]
    rows += [f"{word}\tpet\t{text}" for word, text in zip(["dog", "eels"], sentences, strict=True)]
    view = read(PETS, keep_text=True).relabelled(classes=save("\n".join(rows), "export.tsv"))
    assert trees(view) == ["(like(⟨pet⟩)(⟨pet⟩))"]


def test_classes_come_before_parts_of_speech(read):
    view = read(PETS, keep_text=True).relabelled(open="noun", classes={"dog": "pet"})
    assert trees(view) == ["(like(pet)(⟨NOUN⟩))"]
    assert trees(view.labelled("pos")) == ["(VERB(NOUN)(NOUN))"]


def test_what_cannot_relabel_is_named(read, save):
    corpus = read(PETS, keep_text=True)
    for options, cause in [
        ({"open": ["NUMBER"]}, "no word is tagged 'NUMBER'; the tags are NOUN, VERB"),
        ({"classes": save("dog\n", "a")}, "a:1: the row 'dog' needs two cells"),
        ({"classes": save("dog\tpet\ndog\ttoy\n", "b")}, "dog is in both pet and toy"),
        ({"classes": save("term\tscore\ndog\t0.9\n", "d")}, "d: this lists terms, but no classes"),
        ({"classes": save("\n", "c")}, "c: the table is empty"),
    ]:
        with pytest.raises(CollocError, match=cause):
            corpus.relabelled(**options)


def test_a_corpus_from_arrays():
    corpus = Corpus.from_arrays(["b", "a"] * 2, [1, -1] * 2, [0, 2, 4], documents=["x", "y"])
    assert (trees(corpus), documents(corpus)) == (["(a(b))"] * 2, ["x", "y"])
    assert [found.text for found in mine(corpus, Settings(min_count=2))] == ["b a"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"labels": [0, 2]}, "'form' has an id outside 0 to 1"),
        ({"labels": [0, -1]}, "'form' has an id outside"),
        ({"labels": [0, 2**32]}, "fits int32"),
        ({"labels": [0.5, 1]}, "fits int32"),
        ({"labels": [0]}, "has 1 items, not 2"),
        ({"vocabulary": ["a", "a"]}, "twice"),
        ({"heads": [2, 0]}, "heads count from 0, and a root's is -1"),
        ({"heads": [0, 1]}, "heads count from 0, and a root's is -1"),
        ({"sentence_start": [0, 0, 2]}, "must rise from 0"),
        ({"sentence_start": []}, "must rise from 0"),
        ({"is_content": [1, 2]}, "neither 0 nor 1"),
        ({"documents": [1], "document_names": ["d"]}, "'document' has an id outside"),
    ],
)
def test_wrong_arrays_are_refused(change, cause):
    sound = {"labels": [0, 1], "heads": [1, -1], "sentence_start": [0, 2], "vocabulary": ["a", "b"]}
    with pytest.raises(CollocError, match=cause):
        Corpus.from_arrays(**sound | change)


def test_new_nodes_over_the_same_tokens(read):
    corpus = read(PETS, keep_text=True)
    nodes = {"sentence_start": [0, 1], "head": [-1], "is_content": [1], "form": ([0], ["all"])}
    view = corpus.with_columns(nodes | {"first_token": [0], "stop_token": [3]})
    assert (trees(view), "lemma" in view.columns) == (["(all)"], False)
    assert values(view.select([0]), "token_form") == "dogs like eels"
    with pytest.raises(CollocError, match="'stop_token' points outside"):
        corpus.with_columns(nodes | {"first_token": [0], "stop_token": [4]})
    with pytest.raises(CollocError, match="'form' is needed"):
        corpus.with_columns(nodes | {"form": None})
