from random import Random

import pytest

from colloc_fast import Corpus
from colloc_fast.corpus import near
from tests.cli.running import colloc


def slow_near_duplicates(sentences):
    seen = set()
    for words in sentences:
        runs = {at: tuple(words[at : at + near.RUN]) for at in range(len(words) - near.RUN + 1)}
        covered = {at + step for at in runs if runs[at] in seen for step in range(near.RUN)}
        yield len(covered) >= near.SHARE * len(words)
        seen.update(runs.values())


@pytest.mark.parametrize("seed", range(20))
def test_against_twin(seed, monkeypatch):
    monkeypatch.setattr(near, "_BATCH", 7)
    random = Random(seed)
    sentences = [random.choices("ab", k=random.randint(1, 25)) for _ in range(60)]
    words = [word for sentence in sentences for word in sentence]
    starts = [sum(map(len, sentences[:at])) for at in range(len(sentences) + 1)]
    corpus = Corpus.from_arrays(words, [-1] * len(words), starts)
    expected = list(slow_near_duplicates(sentences))
    assert 0 < sum(expected) < len(expected)
    assert near.near_duplicates(corpus).tolist() == expected


@pytest.mark.parametrize("label", ["form", "pos"])
def test_the_option_keeps_the_first_of_a_template(tmp_path, label):
    template = "you may write to us at any time if {} should wish to leave this list for good"
    texts = [template.format(name) for name in ("ann", "bo", "cy")]
    texts += ["thank you", "thank you", " ".join(reversed(template.split()))]
    rows = (
        "".join(
            f"{at + 1}\t{word}\t_\tX\t_\t_\t{min(at, 1)}\tdep\t_\t_\n"
            for at, word in enumerate(text.split())
        )
        for text in texts
    )
    (tmp_path / "mail.conllu").write_text("\n".join(rows))
    run = colloc("trees", tmp_path / "mail.conllu", "--dedupe-near", "--label", label)
    assert len(run.stdout.splitlines()) == 3
    assert "3 duplicates dropped" in run.stderr
    assert ("(ann)" in run.stdout) == (label == "form")
