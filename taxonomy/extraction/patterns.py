"""Moved: import these from `language`."""

from taxonomy.extraction.matches import MAX_TERM

__all__ = ["MAX_TERM"]
