"""Moved: import these from `language`."""

from taxonomy.extraction.language import wording

__all__ = ["wording"]
