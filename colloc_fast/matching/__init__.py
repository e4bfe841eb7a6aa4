"""Where patterns and queries occur in a corpus, and how they are worded there."""
