from colloc_fast.corpus.columns import FIELDS as FIELDS
from colloc_fast.corpus.columns import OFFSETS as OFFSETS
from colloc_fast.corpus.columns import Column, Strings
from colloc_fast.corpus.store import Columns

def column_fault(name: str, column: Column, others: Columns) -> str | None: ...
def are_strings(strings: Strings) -> bool: ...
