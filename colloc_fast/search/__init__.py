"""From a typed query to its uses: concordances and counts."""
