from importlib.util import find_spec

import pytest


@pytest.fixture(scope="session")
def spacy(require):
    require(find_spec("spacy") and find_spec("ja_ginza"), "GiNZA, from the extra ja")
    import spacy

    return spacy


@pytest.fixture(scope="session")
def ginza(spacy):
    return spacy.load("ja_ginza")


@pytest.fixture(params=["builtin", "ja_ginza"])
def japanese_model(request):
    if request.param == "ja_ginza":
        request.getfixturevalue("spacy")
    return request.param


@pytest.fixture(scope="session")
def english_model(spacy, tmp_path_factory):
    """The folder of a tiny pipeline, trained on the spot, that is quick to load and to run."""
    spacy.util.fix_random_seed(0)
    pipeline = spacy.blank("en")
    pipeline.add_pipe("parser", config={"min_action_freq": 1})
    tree = {"heads": [1, 1, 1, 1, 5, 5, 5, 5], "deps": ["nsubj", "ROOT", "obj", "punct"] * 2}
    doc = pipeline.make_doc("Cats chase mice. Dogs chase cats.")
    examples = [spacy.training.Example.from_dict(doc, tree)]
    optimizer = pipeline.initialize(lambda: examples)
    for _ in range(30):
        pipeline.update(examples, sgd=optimizer)
    folder = tmp_path_factory.mktemp("model")
    pipeline.to_disk(folder)
    return folder
