"""Collocations of any length, with gaps and in any word order."""
