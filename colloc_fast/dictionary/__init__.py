"""A corpus as a dictionary: entries, with their rows, variants and examples."""
