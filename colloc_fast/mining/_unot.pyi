from typing import TypeVar, final

from colloc_fast.mining._miner import Miner

_Result = TypeVar("_Result")

@final
class Unot(Miner[_Result]): ...
