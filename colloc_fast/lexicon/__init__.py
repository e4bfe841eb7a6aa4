"""What a dictionary says of a corpus: ranked collocations, and entries for words."""
