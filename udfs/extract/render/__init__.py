"""What a browser would show: the parsed tree, with what only style sheets convey written in."""
