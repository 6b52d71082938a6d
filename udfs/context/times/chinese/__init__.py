"""Times in Chinese. Patterns match a copy of the text in simplified, half-width characters."""
