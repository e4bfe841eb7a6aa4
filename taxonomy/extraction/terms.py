"""Moved: import these from `language`."""

from taxonomy.extraction.language import head, is_under, query_keys, term_key

__all__ = ["head", "is_under", "query_keys", "term_key"]
