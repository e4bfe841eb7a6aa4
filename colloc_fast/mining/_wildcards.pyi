from typing import final

@final
class WildcardCounter: ...
