"""Times in English. Patterns match a lower-case ASCII copy of the text."""
