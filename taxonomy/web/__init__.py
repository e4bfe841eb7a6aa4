"""Evidence from the Web: phrase queries to a search engine, and the pages that it names."""
