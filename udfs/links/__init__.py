"""The time-labelled link graph: the life span of each link, and a compressed form."""
