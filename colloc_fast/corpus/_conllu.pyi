from colloc_fast.corpus._block import BlockReader
from colloc_fast.corpus.model import LabelKind

def read_conllu(reader: BlockReader, label_kind: LabelKind, by_bunsetsu: bool) -> None: ...
