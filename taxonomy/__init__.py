"""An is-a hierarchy with word senses, from English text.

    harvest(["corpus.jsonl"], "taxonomy.db")
    with Store("taxonomy.db") as store:
        Taxonomy(store).senses("crane")

Data flows from `sources` through `extraction` into the `store`; `scoring` and `senses` read it.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from taxonomy.extraction import Evidence, extract
    from taxonomy.harvesting import HarvestReport, harvest
    from taxonomy.queries import Sense, Taxonomy, UnknownWordError
    from taxonomy.scoring import Relation
    from taxonomy.store import Citation, Store

__all__ = [
    "Citation",
    "Evidence",
    "HarvestReport",
    "Relation",
    "Sense",
    "Store",
    "Taxonomy",
    "UnknownWordError",
    "extract",
    "harvest",
]


def __getattr__(name: str) -> object:
    """Import on first use, so that a command loads only what it needs."""
    if name in __all__:
        for module in ("extraction", "store", "harvesting", "queries"):
            if found := getattr(import_module(f"taxonomy.{module}"), name, None):
                return found
    raise AttributeError(f"module 'taxonomy' has no attribute {name!r}")
