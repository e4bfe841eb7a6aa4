"""What mining gives to users: patterns, ranked collocations, and their comparisons."""
