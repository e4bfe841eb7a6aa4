"""The SQLite store: evidence with its sentences and sources, and finished work (schema.sql)."""

from taxonomy.store._sightings import Sighting
from taxonomy.store.reader import Citation, Store

__all__ = ["Citation", "Sighting", "Store"]
