"""The score that the seed teaches: a logistic regression over the candidates that it can judge."""

from __future__ import annotations

import numpy as np

from taxonomy.growing.arrays import Flags, Floats
from taxonomy.growing.candidates import Candidates

LEAST_EXAMPLES = 200  # right ones, and as many wrong ones: about ten for each feature
RIDGE = 3.0
STEPS = 8  # of Newton's method


def taught_scores(candidates: Candidates) -> Floats | None:
    """The chance that each concept is above its word; None if the seed knows too few words."""
    verdicts = candidates.is_true[candidates.is_example]
    if min(verdicts.sum(), (~verdicts).sum()) < LEAST_EXAMPLES:
        return None
    return regressed(list(candidates.features().values()), candidates.is_example, verdicts)


def regressed(features: list[Floats], is_example: Flags, verdicts: Flags) -> Floats:
    table = np.column_stack([np.ones(len(verdicts)), *(column[is_example] for column in features)])
    weights = np.zeros(table.shape[1])
    for _ in range(STEPS):
        chance = _logistic(table @ weights)
        curvature = (table.T * chance * (1 - chance)) @ table + RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, table.T @ (verdicts - chance) - RIDGE * weights)
    # Rounded, so that the order in which a machine adds plays no part.
    weights = weights.round(4)
    return _logistic(weights[0] + sum(map(np.multiply, weights[1:], features))).round(6)


def _logistic(odds: Floats) -> Floats:
    return np.asarray((1 + np.tanh(odds / 2)) / 2)
