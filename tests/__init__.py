"""A regular package, or the `tests` that waybackpy installs would be imported in its place."""
