"""From inputs to an index, and to that index brought up to date."""
