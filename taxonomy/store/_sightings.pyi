from typing import final

@final
class Sighting:
    head: str
    sentence: int
    source: int
    pattern: int
    doubts: int
    hyponym: str
    hypernym: str
    is_fair: bool
    def __init__(
        self,
        head: str,
        sentence: int,
        source: int,
        pattern: int,
        doubts: int,
        hyponym: str,
        hypernym: str,
        is_fair: bool,
    ) -> None: ...
