from typing import final

@final
class Normalizer: ...
