"""Moved: import these from `language`."""

from taxonomy.extraction.language import load_tagger

__all__ = ["load_tagger"]
