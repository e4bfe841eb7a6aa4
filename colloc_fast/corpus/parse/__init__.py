"""Documents to CoNLL-U, with GiNZA or another spaCy pipeline.

`run.parse_text` drives it: texts (sentences) → checkpoint → parser (conllu) on workers.
"""
