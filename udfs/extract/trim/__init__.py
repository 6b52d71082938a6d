"""Rules that take out what the classifier kept, but is no part of the story."""
