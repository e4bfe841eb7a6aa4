from typing import final

COMPOUND_PARTICLES: list[str]

@final
class Sentence: ...
