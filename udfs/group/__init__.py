"""Removing site templates from articles, and grouping copies into stories."""
