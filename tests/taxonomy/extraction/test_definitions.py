import pytest

from taxonomy.extraction import DocumentText, Pattern, extract, extract_all
from tests.taxonomy.helpers import pairs


def matches(text):
    return [match for _, found in extract("test", text).statements for match in found]


@pytest.mark.parametrize(
    ("sentence", "pattern"),
    [
        ("A heron is a bird.", Pattern.IS_A),
        ("A heron is one of the birds that wade.", Pattern.IS_A),
        ("A heron is considered a bird.", Pattern.IS_A),
        ("Herons are birds.", Pattern.ARE),
        ("Herons are considered to be birds.", Pattern.ARE),
        ("A heron is one example of a bird.", Pattern.KIND_OF),
        ("A heron is a kind of bird.", Pattern.KIND_OF),
        ("Herons are a family of birds.", Pattern.KIND_OF),
        ("We saw a bird called the heron.", Pattern.CALLED),
        ("We saw birds known as herons.", Pattern.CALLED),
        ("Birds that spear fish are called herons.", Pattern.CALLED),
        ("Examples of birds are herons.", Pattern.EXAMPLES_OF),
        ("Examples of birds include herons.", Pattern.EXAMPLES_OF),
        ("The heron, a bird, stood still.", Pattern.APPOSITION),
        ("We saw herons, which are birds.", Pattern.APPOSITION),
    ],
)
def test_each_pattern(sentence, pattern):
    assert matches(f"It rained. {sentence}") == [("heron", "bird", pattern, 0)]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Herons and storks are birds.", "heron: bird; stork: bird"),
        ("In fact, a newt is a small, slimy amphibian.", "newt: slimy amphibian"),
        ("Although it swims, a seal is a mammal.", "seal: mammal"),
        ("Zinc is a metal, and oak is a tree.", "zinc: metal; oak: tree"),
        ("A seal, which swims, is a mammal.", "seal: mammal"),
        ("Ann Lee is a poet, nurse and judge.", "Ann Lee: poet; Ann Lee: nurse; Ann Lee: judge"),
        ("Emma is a novel set in Surrey.", "Emma: novel"),
        ("Hamlet is a stage play by Shakespeare.", "Hamlet: stage play"),
        ("Trinidad and Tobago is a country.", "Trinidad and Tobago: country"),
        ("A bird of prey is a predator.", "bird of prey: predator"),
        ("Pectinase is an enzyme.", "pectinase: enzyme"),
        ("It has two metals: tin and zinc.", "tin: metal; zinc: metal"),
    ],
)
def test_hard_definitions(sentence, expected):
    wanted = {tuple(pair.split(": ")) for pair in expected.split("; ")}
    assert pairs(f"It rained. {sentence}") == wanted


@pytest.mark.parametrize(
    "sentence",
    [
        "A seal is not a fish.",
        "No seal is a fish.",
        "So a seal is a fish?",
        "If a seal is a fish, we lose.",
        "Some birds are divers.",
        "This bird is a diver.",
        "The main reason is a leak.",
        "The colour of the wing is a signal.",
        "A wing is a part of a bird.",
        "Rust is the result of damp.",
        "Fission, also called splitting, is common.",
        "Herons are often called cranes.",
        "In the marsh, a heron stood still.",
        "We saw a gull, a tern, and a heron.",
        "We told the visitors: herons and storks are shy.",
    ],
)
def test_what_defines_nothing(sentence):
    assert pairs(f"It rained. {sentence}") == set()


@pytest.mark.parametrize(
    "sentence",
    [
        "A seal is mistakenly considered a fish.",
        "Seals are wrongly considered to be fish.",
        "A seal is erroneously considered a fish.",
        "A seal was considered a fish by writers such as Lee.",
    ],
)
def test_a_false_or_past_belief_is_no_first_definition(sentence):
    assert ("seal", "fish") not in pairs(sentence)


def test_a_definite_subject_may_be_one_thing():
    assert matches("It rained. The film is a comedy.") == [("film", "comedy", Pattern.IS_A, 1)]


@pytest.mark.parametrize(
    ("text", "hyponym", "hypernym"),
    [
        ("The grey heron (Ardea cinerea) is a bird. It wades.", "grey heron", "bird"),
        ("Herons\n\nHerons are birds.", "heron", "bird"),
        ("Ann Lee (1901–1980) was a Welsh poet.", "Ann Lee", "Welsh poet"),
        ("A Night at the Opera is a 1935 film.", "Night at the Opera", "film"),
    ],
)
def test_a_first_sentence_is_marked(text, hyponym, hypernym):
    assert matches(text) == [(hyponym, hypernym, Pattern.FIRST_SENTENCE, 0)]


def test_a_later_piece_has_no_first_sentence():
    texts = [DocumentText("a", "A newt is an amphibian.", opens) for opens in (True, False)]
    patterns = [found.statements[0].matches[0].pattern for found in extract_all(texts)]
    assert patterns == [Pattern.FIRST_SENTENCE, Pattern.IS_A]


def test_a_pattern_of_the_paper_is_never_hidden_by_a_definition():
    [match] = matches("A heron is a bird, and birds such as herons wade.")
    assert match.pattern is Pattern.SUCH_AS
