"""Raw text to CoNLL-U, with GiNZA or another spaCy pipeline."""
