"""Files to documents, for `colloc parse` and `taxonomy harvest` alike.

`read_records` tells a file's format and cuts it into records, which is quick. `read_document` does
the slow part, decoding and layout, and may run in another process.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
