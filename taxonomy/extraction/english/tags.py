"""Word classes, each one character, so that a pattern is a regular expression over a string."""

NOUN = "N"  # in the singular
PLURAL = "S"
NAME = "P"  # one word of a name, or a quoted title
PARTICLE = "f"  # de, van, &
ADJECTIVE = "J"
PARTICIPLE = "E"  # or a past tense
ING = "G"
ADVERB = "R"
VERB = "V"
DETERMINER = "D"
QUANTIFIER = "Q"
NUMBER = "C"
PRONOUN = "M"
SUBORDINATOR = "W"  # that, which, because, but
PREPOSITION = "I"
OF = "o"
TO = "T"
AND = "&"  # or "or"
POSSESSIVE = "'"
COMMA = ","
DASH = ";"  # or a colon or semicolon
OPEN = "("
CLOSE = ")"
STOP = "."  # and anything else

# The words of cues.
SUCH_AS = "k"
SUCH = "u"
AS = "a"
INCLUDING = "i"
INCLUDE = "y"
ESPECIALLY = "e"
OTHER = "t"
LIKE = "l"
FOR_EXAMPLE = "x"

# Words that may be a noun or a verb, commonest use first, until the context decides.
NOUN_OR_VERB = "n"
PLURAL_OR_VERB = "s"
VERB_OR_NOUN = "v"
VERB_OR_PLURAL = "z"

CLASSES: dict[str, str] = {name: tag for name, tag in globals().copy().items() if name.isupper()}
