"""Other views of a corpus: documents chosen by their metadata, and words relabelled."""
