from colloc_fast.corpus._block import BlockReader
from colloc_fast.corpus.model import LabelKind

def read_lattice(reader: BlockReader, label_kind: LabelKind, is_knp: bool) -> None: ...
