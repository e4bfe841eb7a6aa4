from typing import final

@final
class Interner: ...
