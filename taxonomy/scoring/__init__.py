"""Scores and senses: `paper` is the published method, and `default` the one that works better."""

from __future__ import annotations

from typing import NamedTuple


class Relation(NamedTuple):
    """The hyponym is a hypernym. Both are spelt as they most often are in that sense."""

    hyponym: str
    hypernym: str
    score: float  # within its sense
    plain_score: float  # with all the hyponym's senses taken as one
    documents: int
    sense: str  # the name of the hyponym's sense; empty if it belongs to none


def best_first(relation: Relation) -> tuple[float, int, str, str]:
    return -round(relation.score, 9), -relation.documents, relation.hyponym, relation.hypernym
