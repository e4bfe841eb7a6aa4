"""Moved: import these from `language`."""

from taxonomy.extraction.english.lexicon import lemmas, penn_tags, singular

__all__ = ["lemmas", "penn_tags", "singular"]
