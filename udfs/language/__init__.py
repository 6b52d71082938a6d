"""Languages and scripts: which one a text is in, and what several stages know of each."""
