"""Files to documents: text, JSON Lines, HTML, WARC and WET."""
