"""A module or package for each stage. None imports another."""
