import numpy as np
import pytest


@pytest.mark.parametrize("lengths", [[1], [2, 3], [7, 1, 30], [4, 4, 4, 5]])
def test_winograd_s_convolution_gives_the_encoder_s_own_vectors(spacy, lengths):
    from colloc_fast.corpus.parse.convolution import MIN_WIDTH, speed_up

    spacy.util.fix_random_seed(0)
    encoder = spacy.registry.architectures.get("spacy.MaxoutWindowEncoder.v2")(MIN_WIDTH, 1, 3, 3)
    random = np.random.default_rng(0)
    sentences = [random.standard_normal((length, MIN_WIDTH), np.float32) for length in lengths]
    encoder.initialize(sentences)
    for layer in (layer for layer in encoder.walk() if layer.name == "maxout"):
        layer.set_param("b", random.standard_normal((MIN_WIDTH, 3), np.float32))
    expected = np.concatenate(encoder.predict(sentences))
    speed_up(encoder)
    assert [layer.name for layer in encoder.walk()].count("winograd_maxout") == 3
    np.testing.assert_allclose(np.concatenate(encoder.predict(sentences)), expected, atol=1e-3)
