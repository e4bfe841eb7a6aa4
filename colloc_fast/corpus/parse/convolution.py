"""A faster step for spaCy's CNN encoder, where a parser spends most of its time.

Each layer multiplies a token's vector and those of its two neighbours by three matrices. Winograd's
F(4, 3) gives four tokens' results from six such products, not twelve. The sums are the same, apart
from rounding. See Lavin and Gray, "Fast Algorithms for Convolutional Neural Networks" (2016).
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from thinc.api import Model, noop

Floats = NDArray[np.float32]

MIN_WIDTH = 128  # in a narrower layer the transforms cost what the products save
_TILE = 4
_OF_INPUTS = np.array(
    [
        [4, 0, -5, 0, 1, 0],
        [0, -4, -4, 1, 1, 0],
        [0, 4, -4, -1, 1, 0],
        [0, -2, -1, 2, 1, 0],
        [0, 2, -1, -2, 1, 0],
        [0, 4, 0, -5, 0, 1],
    ],
    np.float32,
)
_OF_WEIGHTS = (
    np.array([[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]]) / 24
)
_OF_PRODUCTS = np.array(
    [[1, 1, 1, 1, 1, 0], [0, 1, -1, 2, -2, 0], [0, 1, 1, 4, 4, 0], [0, 1, -1, 8, -8, 1]], np.float32
)


def speed_up(model: Model[Any, Any]) -> None:
    """Replaces each wide `expand_window >> maxout` in the model, which then cannot be trained."""
    for node in list(model.walk()):
        if not node.name.startswith("expand_window>>maxout>>") or len(node.layers) != 2:
            continue
        window, rest = node.layers
        maxout = next(layer for layer in rest.walk() if layer.name == "maxout")
        if window.attrs["window_size"] == 1 and maxout.get_dim("nO") >= MIN_WIDTH:
            weights, biases = (np.asarray(maxout.get_param(name)) for name in "Wb")
            node.replace_node(window, noop())
            node.replace_node(maxout, _layer(weights, biases))


def _layer(weights: Floats, biases: Floats) -> Model[Floats, Floats]:
    outputs, pieces, inputs = weights.shape
    width = inputs // 3
    # For each of the three tokens, a matrix from its vector to all pieces of all outputs.
    taps = weights.transpose(2, 1, 0).reshape(3, -1)
    matrices = (_OF_WEIGHTS @ taps).astype(np.float32).reshape(-1, width, pieces * outputs)
    by_piece = biases.T.copy()

    def forward(_: Model[Floats, Floats], vectors: Floats, is_train: bool) -> tuple[Floats, None]:
        tiles = -(-len(vectors) // _TILE)
        padded = np.zeros((_TILE * tiles + 2, width), np.float32)
        padded[1 : len(vectors) + 1] = vectors
        rows = np.stack([padded[row::_TILE][:tiles] for row in range(_TILE + 2)])
        products = (_OF_INPUTS @ rows.reshape(len(rows), -1)).reshape(rows.shape) @ matrices
        sums = _OF_PRODUCTS @ products.reshape(len(rows), -1)
        sums = sums.reshape(_TILE, tiles, pieces, outputs)
        sums += by_piece
        return sums.max(axis=2).transpose(1, 0, 2).reshape(-1, outputs)[: len(vectors)], None

    return Model("winograd_maxout", forward)
