"""Parsed files to columns: a reader for each format, run on blocks in parallel."""
