"""Word sketches: the pairs of words that stand in a grammatical relation."""
