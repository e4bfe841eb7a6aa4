"""Trains the parser: `python -m colloc_fast.corpus.parse.builtin.training DATA`."""
