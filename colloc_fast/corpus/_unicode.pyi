from typing import final

__pyx_capi__: dict[str, object]

def fold_word(word: str, is_turkish: bool = False) -> str: ...

@final
class Normalizer: ...
