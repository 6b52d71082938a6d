"""What two texts have in common, for grouping copies and for describing them."""
