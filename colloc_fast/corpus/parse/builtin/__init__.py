"""The built-in parser of Japanese: three small models over Sudachi's tokens.

1. The tagger reads a window of tokens. It gives each its UPOS, whether it opens a bunsetsu, and its
   role there. The token that is most like a head becomes the bunsetsu's head word.
2. From the sentence's end, each bunsetsu takes the best of the heads that cross no arc, as in Kudo
   and Matsumoto, "Japanese Dependency Parsing Using Relative Preference of Dependency" (2005).
3. The labeller names that arc's relation.

Each model is one table of 8-bit weights, in which a feature's hash picks a row. So the weights hold
no text, and parsing is integer arithmetic, which every machine does alike.

    words.py, _sentences    Sudachi's tokens as integers
    features.pxd            the rows that each decision reads
    _parser, _writer        the decisions, and their CoNLL-U
    training/               makes weights.bin
"""
