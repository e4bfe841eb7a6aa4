from typing import TypeVar, final

from colloc_fast.mining._miner import Miner

_Result = TypeVar("_Result")

@final
class Freqt(Miner[_Result]): ...
