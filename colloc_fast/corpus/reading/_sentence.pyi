from typing import final

@final
class Sentence: ...
