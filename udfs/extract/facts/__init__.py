"""What a page says of itself beside its text and date: who wrote it, and where it is from."""
