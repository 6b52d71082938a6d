"""What the search index holds of a story, and how words become its terms."""
