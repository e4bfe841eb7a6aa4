"""Where patterns occur in a corpus, and how they are worded there."""
