"""An is-a hierarchy with word senses, from English text.

    harvest(["corpus.jsonl"], "taxonomy.db")
    with Store("taxonomy.db") as store:
        Taxonomy(store).senses("crane")

Data flows from documents through `extraction` into the `store`; `scoring` and `senses` read it.
"""

import lazy_loader

# The names in __init__.pyi load on first use, so that a command pays only for what it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
