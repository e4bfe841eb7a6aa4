"""Documents to CoNLL-U, with the built-in parser of Japanese or a spaCy pipeline.

texts (sentences) → batches → models (builtin/ or pipelines) on workers → `run`, which streams the
result to a file, with a checkpoint, or to the corpus reader.
"""
