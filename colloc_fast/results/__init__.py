"""Rows of results, as files, terminal tables and data frames."""
