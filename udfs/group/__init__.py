"""Site templates, and the copies of a story."""
