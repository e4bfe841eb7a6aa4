"""From integer trees to frequent patterns, their scores and the selection."""
