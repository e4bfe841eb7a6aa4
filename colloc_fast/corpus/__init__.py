"""From bytes to integer trees."""
