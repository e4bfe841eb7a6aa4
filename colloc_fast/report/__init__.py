"""From patterns to what people read: wordings, tables and the dictionary page."""
