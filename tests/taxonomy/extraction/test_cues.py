import textwrap
from importlib.util import find_spec

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from colloc_fast.common.errors import CollocError
from taxonomy.extraction import Pattern, extract
from taxonomy.extraction.english.sentences import REACH, cue_sentences, wording
from taxonomy.extraction.english.terms import term_key
from tests.taxonomy.helpers import DEMO, pairs


@pytest.mark.parametrize(
    ("sentence", "pattern"),
    [
        ("We saw birds such as herons and storks.", Pattern.SUCH_AS),
        ("We saw such birds as herons and storks.", Pattern.SUCH_X_AS),
        ("Such birds as herons or storks wade.", Pattern.SUCH_X_AS),
        ("We saw birds, including herons and storks.", Pattern.INCLUDING),
        ("We saw birds, especially herons and storks.", Pattern.ESPECIALLY),
        ("We saw herons, storks and other birds.", Pattern.AND_OTHER),
        ("We saw herons, storks, and many other birds.", Pattern.AND_OTHER),
        ("We saw herons, storks or other birds.", Pattern.OR_OTHER),
        ("We saw birds like herons and storks.", Pattern.LIKE),
        ("We saw birds, most notably herons and storks.", Pattern.NOTABLY),
        ("We saw birds, particularly herons and storks.", Pattern.NOTABLY),
        ("We saw birds (e.g. herons and storks).", Pattern.FOR_EXAMPLE),
        ("We saw birds, for example herons and storks.", Pattern.FOR_EXAMPLE),
        ("The birds include herons and storks.", Pattern.INCLUDE),
    ],
)
def test_each_pattern(sentence, pattern):
    [(text, matches)] = extract("test", sentence).statements
    assert text == sentence
    assert {match[:3] for match in matches} == {(w, "bird", pattern) for w in ("heron", "stork")}


HARD = {
    "the noun before the cue": [
        ("Countries in Europe such as France and Spain export wine.", "country: France, Spain"),
        ("We saw a wide variety of fruits, such as apples, pears, etc.", "fruit: apple, pear"),
        ("It grows many kinds of fruit such as figs.", "fruit: fig"),
        ("Citizens of countries such as the U.S. need no visa.", "country: U.S."),
        ("Birds of prey such as hawks and eagles hunt.", "bird: hawk, eagle"),
        ("Builders with equipment such as cranes came.", "equipment: crane"),
        ("Viruses, worms, and many other kinds of malware spread.", "malware: virus, worm"),
    ],
    "names": [
        ("Banks such as the Bank of England lend money.", "bank: Bank of England"),
        (
            "We saw islands such as Cuba, Trinidad and Tobago, and Malta.",
            "island: Cuba, Trinidad and Tobago, Malta",
        ),
        (
            "We saw islands such as Cuba, Malta, and Trinidad and Tobago.",
            "island: Cuba, Malta, Trinidad and Tobago",
        ),
        (
            "We saw Cuba, Trinidad and Tobago, and other islands.",
            "island: Cuba, Trinidad and Tobago",
        ),
        (
            "He likes genres such as jazz, rock and roll, funk and soul.",
            "genre: jazz, rock and roll, funk, soul",
        ),
        ("Firms such as AT&T and Procter & Gamble are old.", "firm: AT&T, Procter & Gamble"),
        ("Languages such as C++, C# and Node.js are used.", "language: C++, C#, Node.js"),
        ('He wrote plays such as "Much Ado," and "Hamlet".', "play: Much Ado, Hamlet"),
        ("We met leaders such as the Cuban president Fidel Castro.", "leader: Fidel Castro"),
        ("We saw nations such as the Philippines.", "nation: Philippines"),
        ("We saw cities such as St. Louis. It rained.", "city: St. Louis"),
    ],
    "quantifiers and plurals": [
        ("We play genres such as jazz and blues.", "genre: jazz, blues"),
        ("We play blues, jazz and other genres.", "genre: jazz, blues"),
        ("We grow organisms such as yeast and bacteria.", "organism: yeast, bacterium"),
        ("We mix colours such as reds and blues.", "colour: red, blue"),
        (
            "Many animals such as mice, geese and several wolves live here.",
            "animal: mouse, goose, wolf",
        ),
        ("We saw two other famous Greek islands, including Crete.", "Greek island: Crete"),
        ("We saw species such as bears, ducks and flies.", "species: bear, duck, fly"),
        (
            "Bruises, wounds, broken bones or other injuries heal.",
            "injury: bruise, wound, broken bone",
        ),
        ("He tried sports such as swimming and ice skating.", "sport: swimming, ice skating"),
    ],
    "parts": [
        ("It is part of a feast, such as Easter.", "feast: Easter"),
        ("We saw cranes and other pieces of equipment.", "equipment: crane"),
        ("It rains in parts of countries such as Peru.", "country: Peru"),
    ],
    "a singular that opens the sentence": [
        (f"{noun}{cue} cod and tuna are sold here.", f"{noun.lower()}: cod, tuna")
        for noun in ("Fish", "Food", "Species", "Equipment", "Software")
        for cue in (" such as", ", such as", ", including")
    ],
    "letters": [
        (
            "We need nutrients such as vitamin C and vitamin B12.",
            "nutrient: vitamin C, vitamin B12",
        ),
        ("We need nutrients such as vitamins A and C.", "nutrient: vitamin A, vitamin C"),
        ("It causes hepatitis B, mumps and other diseases.", "disease: hepatitis B, mumps"),
        ("Diseases such as chronic hepatitis B spread.", "disease: chronic hepatitis B"),
        ("We use tools such as the language C.", "tool: C"),
    ],
    "markup and hyphens": [
        ("Birds such as **cranes** and *herons* nest here.", "bird: crane, heron"),
        ("- __Fish__ such as `cod` and _tuna_ live here.", "fish: cod, tuna"),
        ("Birds such as [cranes](https://a.example/Crane_(bird)) nest here.", "bird: crane"),
        ("We saw birds such as mag-\npies and her\u00ad\nons.", "bird: magpie, heron"),
        ("We saw birds such as bee-\neaters.", "bird: bee-eater"),
        ("We saw lands such as Guinea-\nBissau.", "land: Guinea-Bissau"),
    ],
    "words between a cue and its list": [
        ("We sell nuts including but not limited to pecans.", "nut: pecan"),
        ("We sell nuts, including, but not limited to, pecans.", "nut: pecan"),
        ("Nuts include, but are not limited to, pecans.", "nut: pecan"),
        ("We sell nuts such as, for example, pecans.", "nut: pecan"),
        ("The mix has nuts, which may also include pecans.", "nut: pecan"),
        ("The boats--such as ketches and yawls--lay at anchor.", "boat: ketch, yawl"),
        ("We sail boats such as ketches.They are slow.", "boat: ketch"),
    ],
    "bullets": [
        (
            "We sell nuts such as:\n- Pecans\n- Walnuts, whole\n\nWe close at six.",
            "nut: pecan, walnut",
        ),
        ("Our nuts include:\n\n• pecans – large\n• walnuts", "nut: pecan, walnut"),
        ("The following nuts are sold:\n1. Pecans\n2. Walnuts", "nut: pecan, walnut"),
    ],
    "what is left out": [
        ("Use metals other than alloys, such as zinc.", "metal: zinc"),
        ("We grow rye, other cereals, beans, and other legumes.", "legume: bean"),
    ],
    "a noun that could be a verb": [
        ("Gout causes signs such as fever and joint pain.", "sign: fever, joint pain"),
        ("Saltpans feed birds such as avocets.", "bird: avocet"),
        ("Germs such as Bacillus cereus cause illness.", "germ: Bacillus cereus"),
    ],
    "whole terms": [
        ("It needs molecules such as transfer RNA.", "molecule: transfer RNA"),
        ("We heard groups such as The Who and The Kinks.", "group: The Who, Kinks"),
        ("Amphipods and other arthropods live here.", "arthropod: amphipod"),
        ('We met Kirk and other "Star Trek" captains.', "Star Trek captain: Kirk"),
        ("We sell Marks & Spencer goods such as socks.", "Marks & Spencer good: sock"),
        ("We met Bank of Japan governors such as Ueda.", "governor: Ueda"),
        ("We met people such as nurses.", "person: nurse"),
    ],
    "brackets": [
        ("Animals (such as bears and ducks) are seen.", "animal: bear, duck"),
        (
            "Mammals such as bats (order Chiroptera), whales [3] and seals swim.",
            "mammal: bat, whale, seal",
        ),
        ("We saw cats (and other pets).", "pet: cat"),
    ],
    "the next clause": [
        ("We sell metals such as tin and copper, and the price is low.", "metal: tin, copper"),
        ("We sell metals such as tin, and the price is low.", "metal: tin"),
        ("In countries such as France, wine is cheap.", "country: France"),
        ("In countries such as France and Italy, people drink wine.", "country: France, Italy"),
        ("In Europe, wolves and other predators are rare.", "predator: wolf"),
        ("States such as Peru and African states have debts.", "state: Peru"),
        ("Pets such as dogs bark.", "pet: dog"),
        ("Many animals, such as cows, graze.", "animal: cow"),
        ("Mammals, including humans, produce urea, whereas birds make acid.", "mammal: human"),
        ("Some orchids, like the bee orchid, use scent to attract wasps.", "orchid: bee orchid"),
        ("Many animals, such as cows, graze and sleep.", "animal: cow"),
        ("We know that animals, including cows, goats, graze.", "animal: cow, goat"),
        ("Many foods, such as beans, fish and rice, are cheap.", "food: bean, fish, rice"),
        (
            "Instruments such as the violin and the double bass need care.",
            "instrument: violin, double bass",
        ),
    ],
}


@pytest.mark.parametrize(
    ("sentence", "expected"), [case for kind in HARD.values() for case in kind]
)
def test_hard_noun_phrases(sentence, expected):
    hypernym, hyponyms = expected.split(": ")
    assert pairs(sentence) == {(hyponym, hypernym) for hyponym in hyponyms.split(", ")}


@pytest.mark.parametrize(
    "sentence",
    [
        "Dogs like bones.",
        "It is not a problem such as we had.",
        "The road is bad, especially in winter.",
        "We did things such as walks.",
        "such as",
        "It grows in India and other parts of the world.",
        "It grows in many parts of the world, including India.",
        "It grows in the rest of the world, including India.",
        "They eat the tail and other parts of the animal.",
        "They sell pieces of the engine such as pistons.",
        "They eat insects and other birds' eggs.",
        "China, including Tibet, is large.",
        "Including cats, there were ten.",
        "We left for many reasons, including the fact that it snowed.",
        "We know that soap acts like a solvent.",
    ],
)
def test_a_cue_that_states_nothing(sentence):
    assert pairs(sentence) == set()


def test_an_unsure_reading_carries_doubts():
    def doubts(sentence):
        return extract("test", sentence).statements[0].matches[0].doubts

    assert doubts("We saw cities such as Paris.") == 0
    assert doubts("We saw museums in cities, such as Paris.") == 1
    assert doubts("It rained all over the city, including Soho.") == 3
    assert doubts("Bats, like birds, can fly.") == 2
    assert doubts("Some mammals, like bats, can fly.") == 0
    assert doubts("We dry parts of plants, such as roots.") == 1


def test_sentences_end_where_they_should():
    text = (
        "A heading\nDr. Ames saw birds such as owls in the U.S. The rest slept.[2] "
        "They ate nuts, e.g. pecans! Nobody minded.\n\nFruit such as figs"
    )
    assert [sentence for sentence, _ in cue_sentences(text)] == [
        "Dr. Ames saw birds such as owls in the U.S.",
        "They ate nuts, e.g. pecans!",
        "Fruit such as figs",
    ]


@pytest.mark.parametrize("width", [45, 60, 79, 10_000])
def test_wrapped_lines_read_as_one(width):
    text = DEMO.read_text("utf-8") + "\nWe saw big old cities such as New York, Paris and Rome."
    paragraphs = [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]
    wrapped = "\n\n".join(textwrap.fill(p, width, break_on_hyphens=False) for p in paragraphs)
    assert extract("a", wrapped) == extract("a", "\n\n".join(paragraphs))


@pytest.mark.parametrize(
    "unit",
    ["big ", "cats, ", "birds such as ", "and other ", "a cat is ", "cats, a ", "(", '"A ', "a-"],
)
def test_the_work_for_a_cue_is_bounded(unit):
    text = unit * 5000 + " birds such as owls " + unit * 5000
    assert max(len(sentence) for sentence, _ in cue_sentences(text)) <= 2 * REACH + 2
    assert all(len(match.hyponym) <= 100 for s in extract("a", text).statements for match in s[1])


WORDS = "such as including especially and or other like e.g. , . ( ) \" 's of the in cats bears is"
WORDS += " are was a an one called known : kind example two following which not •"


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*WORDS.split(), "Paris", "\n", "big", "3", "kinds", "é", "-"])))
def test_any_words_give_sound_matches(words):
    for sentence, matches in extract("test", " ".join(words)).statements:
        for match in matches:
            assert match.hyponym.strip() == match.hyponym != ""
            assert term_key(match.hyponym) != term_key(match.hypernym) != ""
            assert "\n" not in sentence


@pytest.mark.parametrize(
    "line",
    [
        "17\t{}", "A title\t{}\tnews", '17,"{}"', 'a,"A title","{}",5', "17,{},news", "A title;{}",
        "17. {}", "17) {}", "doc17 {}", "[12:30] Ann: {}", "> {}", "| A title | {} | news |",
    ],
)  # fmt: skip
def test_a_copy_is_one_sentence_whatever_shares_its_line(line):
    sentence = "Birds such as cranes nest here."
    [(copy, _)] = extract("test", line.format(sentence)).statements
    assert wording(copy) == wording(sentence) != wording("Old birds such as cranes nest here.")


def test_a_spacy_pipeline_tags(tmp_path, require):
    require(find_spec("spacy"), "spaCy")
    import spacy
    from spacy.training import Example

    # The lexicon has "tender" as a noun; this pipeline learns that it is the verb.
    words = ["Firms", "such", "as", "Acme", "tender", "bids", "now", "."]
    tags = ["NNS", "JJ", "IN", "NNP", "VBP", "NNS", "RB", "."]
    pipeline = spacy.blank("en")
    pipeline.add_pipe("tagger")
    spacy.util.fix_random_seed(0)
    example = Example.from_dict(pipeline.make_doc(" ".join(words)), {"words": words, "tags": tags})
    optimizer = pipeline.initialize(lambda: [example])
    for _ in range(40):
        pipeline.update([example], sgd=optimizer)
    pipeline.to_disk(tmp_path)
    sentence = "Firms such as Acme tender bids now."
    assert pairs(sentence, spacy_model=str(tmp_path)) == {("Acme", "firm")} != pairs(sentence)
    with pytest.raises(CollocError, match="cannot load the spaCy pipeline no_such_model"):
        pairs(sentence, spacy_model="no_such_model")
