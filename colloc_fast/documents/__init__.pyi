from .files import read_records as read_records
from .model import Document as Document
from .model import Kind as Kind
from .model import Record as Record
from .model import TextFields as TextFields
from .reading import read_document as read_document
